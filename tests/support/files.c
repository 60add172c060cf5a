#include "files.h"

#include <glib/gstdio.h>

void
enter_test_folder (void)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_data_dir (), 0700));
  g_assert_no_errno (g_chdir (g_get_user_data_dir ()));
}

void
write_file (const char *path, const char *text)
{
  g_assert_true (
      g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

char *
read_file (const char *path)
{
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

void
replace_in_file (const char *path, const char *old, const char *new)
{
  g_autofree char *text = read_file (path);
  g_autoptr (GString) changed = g_string_new (text);

  g_assert_cmpuint (g_string_replace (changed, old, new, 0), >, 0);
  write_file (path, changed->str);
}
