#include "shaping/row-list.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"
#include "data/file.h"
#include "data/input-private.h"

#define SEPARATORS ",; \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MOST_QUOTED 30

static guint64
take_row (const char **at)
{
  return g_ascii_isdigit (**at) ? g_ascii_strtoull (*at, (char **) at, 10) : 0;
}

static gboolean
exclude (const char *at, guint8 *kept, gsize rows, GError **error)
{
  while (*(at += strspn (at, SEPARATORS)) != '\0')
    {
      const char *item = at;
      const gsize length = strcspn (item, SEPARATORS);
      const guint64 first = take_row (&at);
      guint64 last = first;

      if (*at == ':')
        {
          at++;
          last = take_row (&at);
        }
      if (at != item + length || first == 0 || last < first)
        {
          g_autofree char *quoted = g_utf8_make_valid (item, (gssize) MIN (length, MOST_QUOTED));

          return assay_fail (error, ASSAY_ERROR_USAGE,
                             _ ("--exclude-rows takes rows from 1 and ranges, such as 3,7:12, not "
                                "“%s”."),
                             quoted);
        }
      if (last > rows)
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("--exclude-rows names row %zu, but the file has only %zu."),
                           (gsize) last, rows);
      memset (kept + first - 1, 0, last - first + 1);
    }
  return TRUE;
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

gboolean
shaping_exclude_rows (const char *list, guint8 *kept, gsize rows, AssayInput **record,
                      AssayJob *job, GError **error)
{
  if (*list != '@')
    return exclude (list, kept, rows, error);

  g_autoptr (GBytes) bytes = read_list (list + 1, job, error);
  if (bytes == NULL)
    return FALSE;

  *record = assay_input_new_for_bytes (list + 1, bytes);

  const char *text = g_bytes_get_size (bytes) > 0 ? g_bytes_get_data (bytes, NULL) : "";
  return exclude (text + (g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0),
                  kept, rows, error);
}
