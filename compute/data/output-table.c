#include "data/output-table.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "data/calendar.h"
#include "data/output-dialect.h"
#include "engine/devices.h"
#include "engine/job.h"

#define CELLS_PER_BLOCK 65536

/* Blocks are spelled side by side, so many at a time, and then written in order. More threads
 * would only wait for the writing. */
#define BLOCKS_PER_WAVE 24
#define MOST_THREADS 12

static const AssayDialect *const dialects[] = {
  [ASSAY_TABLE_CSV] = &assay_csv_dialect,
  [ASSAY_TABLE_TSV] = &assay_tsv_dialect,
  [ASSAY_TABLE_LATEX] = &assay_latex_dialect,
};

typedef struct
{
  const AssayTable *table;
  const AssayDialect *dialect;
  GCancellable *cancellable;
  guint threads; /* 0 for all. */
} Request;

/* By hand, since printf would take longer than all the rest of a row. */
static void
append_count (GString *out, guint64 count)
{
  char digits[20];
  gsize first = sizeof digits;

  do
    digits[--first] = (char) ('0' + count % 10);
  while ((count /= 10) > 0);
  g_string_append_len (out, digits + first, (gssize) (sizeof digits - first));
}

/* `number` is the cell as a double, unless the column is text. */
static void
append_cell (GString *out, const AssayDialect *dialect, const AssayColumn *column, gsize row,
             double number)
{
  const AssayColumnType type = assay_column_get_type (column);

  if (type == ASSAY_COLUMN_TEXT)
    {
      const char *text = assay_column_get_text (column, row);

      dialect->append_text (out, text != NULL ? text : "");
    }
  else if (isnan (number))
    return;
  else if (type == ASSAY_COLUMN_COUNT)
    append_count (out, assay_column_get_count (column, row));
  else if (type == ASSAY_COLUMN_TIME)
    g_string_append (out, assay_format_time (number).text);
  else
    dialect->append_number (out, number);
}

gboolean
assay_table_is_ascii (const AssayTable *table)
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
append_rows (GString *out, const Request *request, gsize first, gsize rows, double *numbers,
             GError **error)
{
  const AssayTable *table = request->table;
  const AssayDialect *dialect = request->dialect;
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
            g_string_append (out, dialect->separator);
          append_cell (out, dialect, assay_table_get_column (table, c), first + i,
                       numbers[c * rows + i]);
        }
      /* Readers pass over a row with nothing in it. */
      if (dialect->for_spreadsheets && out->len - start == n_columns - 1)
        g_string_insert (out, (gssize) start, "NA");
      g_string_append (out, dialect->row_end);
    }
  return TRUE;
}

typedef struct
{
  const Request *request;
  gsize first, block_rows;
  GString *texts[BLOCKS_PER_WAVE];
} Wave;

static void
wave_clear (Wave *self)
{
  for (gsize i = 0; i < BLOCKS_PER_WAVE; i++)
    if (self->texts[i] != NULL)
      g_string_free (self->texts[i], TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Wave, wave_clear)

static gboolean
spell_block (gpointer data, gsize index, guint thread, GError **error)
{
  Wave *wave = data;
  const AssayTable *table = wave->request->table;
  const gsize first = wave->first + index * wave->block_rows;
  const gsize rows = MIN (wave->block_rows, assay_table_get_rows (table) - first);
  g_autofree double *numbers = g_new0 (double, (rows * assay_table_get_n_columns (table)));

  /* Made here, since those of one thread would share cache lines. */
  if (wave->texts[index] == NULL)
    wave->texts[index] = g_string_new (NULL);
  return append_rows (wave->texts[index], wave->request, first, rows, numbers, error);
}

static void
flush_text (GString *text, FILE *stream)
{
  fwrite (text->str, 1, text->len, stream);
  g_string_truncate (text, 0);
}

static gboolean
write_rows (FILE *stream, const Request *request, gboolean has_head, gboolean is_ascii,
            GError **error)
{
  const AssayTable *table = request->table;
  const AssayDialect *dialect = request->dialect;
  const gsize rows = assay_table_get_rows (table);
  g_autoptr (AssayProgress) progress = assay_progress_new (request->cancellable);
  const guint threads = request->threads > 0 ? request->threads : assay_devices_get_cpu ()->threads;
  g_autoptr (AssayJob) job = assay_job_new (MIN (threads, MOST_THREADS), progress);
  g_auto (Wave) wave = { request, 0,
                         CELLS_PER_BLOCK / MAX (assay_table_get_n_columns (table), 1) + 1 };
  g_autoptr (GString) edge = g_string_new (NULL);

  /* Excel takes a file for UTF-8 only if it has a byte order mark. */
  if (has_head && dialect->for_spreadsheets && !is_ascii)
    fputs (ASSAY_BYTE_ORDER_MARK, stream);
  if (has_head)
    dialect->append_head (edge, table);
  flush_text (edge, stream);

  for (; wave.first < rows && !ferror (stream); wave.first += BLOCKS_PER_WAVE * wave.block_rows)
    {
      const gsize blocks = MIN (BLOCKS_PER_WAVE, (rows - wave.first - 1) / wave.block_rows + 1);

      if (!assay_job_for_each (job, blocks, 0, spell_block, &wave, error))
        return FALSE;
      for (gsize i = 0; i < blocks; i++)
        flush_text (wave.texts[i], stream);
    }
  if (dialect->append_foot != NULL)
    dialect->append_foot (edge, table);
  flush_text (edge, stream);
  return TRUE;
}

static gboolean
write_table (FILE *stream, gconstpointer data, GError **error)
{
  const Request *request = data;

  return write_rows (stream, request, TRUE, assay_table_is_ascii (request->table), error);
}

gboolean
assay_table_write_part (const AssayTable *table, FILE *stream, AssayTableFormat format,
                        gboolean has_head, gboolean whole_is_ascii, GCancellable *cancellable,
                        GError **error)
{
  return write_rows (stream, &(Request){ table, dialects[format], cancellable, 1 }, has_head,
                     whole_is_ascii, error);
}

const char *
assay_table_format_get_suffix (AssayTableFormat format)
{
  return dialects[format]->suffix;
}

gboolean
assay_table_check_format (const AssayTable *table, AssayTableFormat format, GError **error)
{
  const gsize rows = assay_table_get_rows (table);

  return format != ASSAY_TABLE_LATEX || rows <= ASSAY_MOST_LATEX_ROWS
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("A table for LaTeX may have at most %s rows, and this one has %s. "
                           "Use CSV or TSV for it."),
                        assay_format_count (ASSAY_MOST_LATEX_ROWS).text,
                        assay_format_count (rows).text);
}

gboolean
assay_table_write_pending (const AssayTable *table, AssayPendingFile *file, AssayTableFormat format,
                           guint threads, GCancellable *cancellable, GError **error)
{
  const Request request = { table, dialects[format], cancellable, threads };

  return assay_table_check_format (table, format, error)
         && assay_pending_file_write (file, write_table, &request, error);
}

gboolean
assay_table_write (const AssayTable *table, const char *path, AssayTableFormat format,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (AssayPendingFile) file = assay_pending_file_new (path);

  return assay_table_write_pending (table, file, format, 0, cancellable, error)
         && assay_pending_file_publish (file, error);
}

gboolean
assay_table_write_csv (const AssayTable *table, const char *path, GCancellable *cancellable,
                       GError **error)
{
  return assay_table_write (table, path, ASSAY_TABLE_CSV, cancellable, error);
}

GBytes *
assay_table_make_text (const AssayTable *table, AssayTableFormat format, GCancellable *cancellable,
                       GError **error)
{
  if (!assay_table_check_format (table, format, error))
    return NULL;

  char *text = NULL;
  size_t size = 0;
  const Request request = { table, dialects[format], cancellable };
  FILE *stream = open_memstream (&text, &size);
  const gboolean ok = stream == NULL || write_table (stream, &request, error);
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

GBytes *
assay_table_make_csv (const AssayTable *table, GCancellable *cancellable, GError **error)
{
  return assay_table_make_text (table, ASSAY_TABLE_CSV, cancellable, error);
}
