#include "data/row-numbers.h"

#include <string.h>

#include "data/column-private.h"

#define BLOCK_ROWS 1024

static gboolean
read_numbers (gpointer column, guint index, gsize first, gsize n, double *values, GError **error)
{
  for (gsize i = 0; i < n; i++)
    values[i] = (double) assay_column_get_row_number (column, first + i);
  return TRUE;
}

AssayColumn *
assay_table_new_row_numbers (const AssayTable *table)
{
  const gsize rows = assay_table_get_rows (table);
  const AssayColumn *column = rows > 0 ? assay_table_get_column (table, 0) : NULL;

  if (column == NULL || assay_column_get_uncut (column) == column)
    return assay_column_new_ordinals ("row", NULL, rows);
  return assay_column_new_streamed ("row", NULL, ASSAY_COLUMN_COUNT, rows, read_numbers,
                                    assay_column_ref (column), 0,
                                    (GDestroyNotify) assay_column_unref);
}

void
assay_row_collector_add (AssayRowCollector *self, double cell)
{
  const gsize row = assay_row_from_cell (cell);

  if (row == 0)
    return;
  if (row / 64 >= self->n_words)
    {
      const gsize n_words = 2 * (row / 64 + 1);

      self->words = g_renew (guint64, self->words, n_words);
      memset (self->words + self->n_words, 0, (n_words - self->n_words) * sizeof *self->words);
      self->n_words = n_words;
    }
  assay_row_words_add (self->words, row);
}

AssayRowSet *
assay_row_collector_finish (AssayRowCollector *self)
{
  AssayRowSet *rows = assay_row_set_new (self->words, self->n_words);

  *self = (AssayRowCollector){ 0 };
  return rows;
}

AssayRowSet *
assay_row_numbers_collect (const AssayColumn *numbers, gsize first, gsize last)
{
  AssayRowCollector collector = { 0 };
  double cells[BLOCK_ROWS];

  for (; first <= last; first += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, last + 1 - first);

      if (!assay_column_read (numbers, first, n, cells, NULL))
        break;
      for (gsize i = 0; i < n; i++)
        assay_row_collector_add (&collector, cells[i]);
    }
  return assay_row_collector_finish (&collector);
}

/* Looks through the cells from `first` to before `end`, from either side. */
static gboolean
find_between (const AssayColumn *numbers, const AssayRowSet *rows, gboolean forwards, gsize first,
              gsize end, gsize *index)
{
  gsize n_words = 0;
  const guint64 *words = assay_row_set_peek (rows, &n_words);
  double cells[BLOCK_ROWS];

  for (gsize done = 0; done < end - first; done += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, end - first - done);
      const gsize start = forwards ? first + done : end - done - n;

      if (!assay_column_read (numbers, start, n, cells, NULL))
        break;
      for (gsize k = 0; k < n; k++)
        {
          const gsize i = forwards ? k : n - 1 - k;

          if (assay_row_words_have (words, n_words, assay_row_from_cell (cells[i])))
            {
              *index = start + i;
              return TRUE;
            }
        }
    }
  return FALSE;
}

gboolean
assay_row_numbers_find (const AssayColumn *numbers, const AssayRowSet *rows, gboolean forwards,
                        gsize *index)
{
  const gsize n = assay_column_get_rows (numbers), split = MIN (*index + (forwards ? 1 : 0), n);
  const gsize firsts[] = { 0, split }, ends[] = { split, n };
  const int ahead = forwards ? 1 : 0;

  return assay_row_set_count (rows) > 0
         && (find_between (numbers, rows, forwards, firsts[ahead], ends[ahead], index)
             || find_between (numbers, rows, forwards, firsts[!ahead], ends[!ahead], index));
}
