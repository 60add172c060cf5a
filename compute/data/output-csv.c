#include "data/output.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "data/calendar.h"
#include "data/cells/cell.h"

#define CELLS_PER_BLOCK 65536

typedef struct
{
  const AssayTable *table;
  GCancellable *cancellable;
} Request;

/* Such as -1.5, -1,5 or --, which compute nothing. */
static gboolean
is_signed_number (const char *text)
{
  const AssaySpan span = assay_span_trim ((AssaySpan){ text, text + strlen (text) });
  const AssayCellKind kind =
      assay_cell_read (span, &(AssayCellRules){ &(AssayMarks){ 0 }, TRUE }).kind;

  return kind >= ASSAY_CELL_MISSING && kind <= ASSAY_CELL_UNSURE_COMMA;
}

static void
append_text (GString *out, const char *text)
{
  /* The apostrophe stops a spreadsheet from running the text as a formula. */
  const char first = text[strspn (text, " \t\r\n")];
  const gboolean like_formula =
      first != '\0' && strchr ("=+-@", first) != NULL && !is_signed_number (text);

  /* Whatever might be taken for a delimiter or a comment is quoted. */
  if (!like_formula && strpbrk (text, ",;|#\" \t\r\n") == NULL)
    {
      g_string_append (out, text);
      return;
    }
  g_string_append (out, like_formula ? "\"'" : "\"");
  for (; *text != '\0'; text++)
    {
      if (*text == '"')
        g_string_append_c (out, '"');
      g_string_append_c (out, *text);
    }
  g_string_append_c (out, '"');
}

/* `number` is the cell as a double, unless the column is text. */
static void
append_cell (GString *out, const AssayColumn *column, gsize row, double number)
{
  const AssayColumnType type = assay_column_get_type (column);

  if (type == ASSAY_COLUMN_TEXT)
    {
      const char *text = assay_column_get_text (column, row);

      append_text (out, text != NULL ? text : "");
    }
  else if (isnan (number))
    return;
  else if (type == ASSAY_COLUMN_COUNT)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT, assay_column_get_count (column, row));
  else if (type == ASSAY_COLUMN_TIME)
    g_string_append (out, assay_format_time (number).text);
  else
    g_string_append (out, assay_format_exact (number).text);
}

static gboolean
is_ascii (const AssayTable *table)
{
  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);

      if (!g_str_is_ascii (assay_column_get_name (column)))
        return FALSE;
      if (assay_column_get_type (column) != ASSAY_COLUMN_TEXT)
        continue;
      for (gsize row = 0; row < assay_column_get_rows (column); row++)
        {
          const char *text = assay_column_get_text (column, row);

          if (text != NULL && !g_str_is_ascii (text))
            return FALSE;
        }
    }
  return TRUE;
}

/* `numbers` has room for `rows` of every column. */
static gboolean
append_rows (GString *out, const AssayTable *table, gsize first, gsize rows, double *numbers,
             GError **error)
{
  const guint n_columns = assay_table_get_n_columns (table);

  for (guint c = 0; c < n_columns; c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);

      if (assay_column_get_type (column) != ASSAY_COLUMN_TEXT
          && !assay_column_read (column, first, rows, numbers + c * rows, error))
        return FALSE;
    }
  for (gsize i = 0; i < rows; i++)
    {
      const gsize start = out->len;

      for (guint c = 0; c < n_columns; c++)
        {
          if (c > 0)
            g_string_append_c (out, ',');
          append_cell (out, assay_table_get_column (table, c), first + i, numbers[c * rows + i]);
        }
      /* Readers pass over a row with nothing in it. */
      if (out->len - start == n_columns - 1)
        g_string_insert (out, (gssize) start, "NA");
      g_string_append_c (out, '\n');
    }
  return TRUE;
}

static gboolean
write_csv (FILE *stream, gconstpointer data, GError **error)
{
  const Request *request = data;
  const AssayTable *table = request->table;
  const guint n_columns = assay_table_get_n_columns (table);
  const gsize rows = assay_table_get_rows (table);
  const gsize block = CELLS_PER_BLOCK / MAX (n_columns, 1) + 1;
  g_autofree double *numbers = g_new0 (double, (block * n_columns));

  /* Excel takes a file for UTF-8 only if it has a byte order mark. */
  g_autoptr (GString) out = g_string_new (is_ascii (table) ? "" : "\xef\xbb\xbf");

  for (guint c = 0; c < n_columns; c++)
    {
      append_text (out, assay_column_get_name (assay_table_get_column (table, c)));
      g_string_append_c (out, c + 1 < n_columns ? ',' : '\n');
    }
  fwrite (out->str, 1, out->len, stream);

  for (gsize first = 0; first < rows && !ferror (stream); first += block)
    {
      g_string_truncate (out, 0);
      if (g_cancellable_set_error_if_cancelled (request->cancellable, error)
          || !append_rows (out, table, first, MIN (block, rows - first), numbers, error))
        return FALSE;
      fwrite (out->str, 1, out->len, stream);
    }
  return TRUE;
}

gboolean
assay_table_write_csv (const AssayTable *table, const char *path, GCancellable *cancellable,
                       GError **error)
{
  return assay_write_file (path, write_csv, &(Request){ table, cancellable }, error);
}

GBytes *
assay_table_make_csv (const AssayTable *table, GCancellable *cancellable, GError **error)
{
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream (&text, &size);
  const gboolean ok = stream == NULL || write_csv (stream, &(Request){ table, cancellable }, error);
  gboolean fits = stream != NULL && !ferror (stream);

  if (stream != NULL && fclose (stream) != 0)
    fits = FALSE;
  if (ok && fits)
    return g_bytes_new_with_free_func (text, size, free, text);
  if (ok)
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY,
                 _ ("The table does not fit in memory as text. Export it to a file."));
  free (text);
  return NULL;
}
