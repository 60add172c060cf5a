#include "shaping/row-list.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"
#include "data/file.h"
#include "data/input-private.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static AssayRowSet *
parse (const char *text, gsize rows, GError **error)
{
  AssayRowSet *set = assay_row_set_parse (text, rows, error);

  if (set == NULL)
    g_prefix_error (error, "--exclude-rows: ");
  return set;
}

static GBytes *
read_list (const char *path, AssayJob *job, GError **error)
{
  g_autoptr (AssayFile) file = assay_file_open (path, job, error);
  g_autoptr (GBytes) bytes = file != NULL ? assay_file_read_all (file, job, error) : NULL;
  g_autofree char *name = g_filename_display_name (path);

  if (bytes != NULL && g_bytes_get_size (bytes) > 0
      && strlen (g_bytes_get_data (bytes, NULL)) < g_bytes_get_size (bytes))
    g_set_error_literal (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                         _ ("This is not plain text. Save it as ASCII or UTF-8."));
  else if (bytes != NULL)
    return g_steal_pointer (&bytes);
  g_prefix_error (error, "--exclude-rows: %s: ", name);
  return NULL;
}

AssayRowSet *
shaping_read_rows (const char *list, gsize rows, AssayInput **record, AssayJob *job, GError **error)
{
  if (*list != '@')
    return parse (list, rows, error);

  g_autoptr (GBytes) bytes = read_list (list + 1, job, error);
  if (bytes == NULL)
    return NULL;

  *record = assay_input_new_for_bytes (list + 1, bytes);

  const char *text = g_bytes_get_size (bytes) > 0 ? g_bytes_get_data (bytes, NULL) : "";
  return parse (text + (g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0),
                rows, error);
}
