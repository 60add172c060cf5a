#include "data/sentinels.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define BLOCK_ROWS ((gsize) 1 << 20)
#define LANES 8

typedef struct
{
  double least, greatest;
} Extremes;

typedef struct
{
  const AssayTable *table;
  gsize blocks; /* To a column. */
  Extremes *extremes;
} Search;

/* Passes over NaN. */
static void
widen (Extremes *extremes, double least, double greatest)
{
  extremes->least = least < extremes->least ? least : extremes->least;
  extremes->greatest = greatest > extremes->greatest ? greatest : extremes->greatest;
}

static gboolean
search_block (gpointer data, gsize index, guint thread, GError **error)
{
  const Search *search = data;
  const AssayColumn *column = assay_table_get_column (search->table, index / search->blocks);
  const double *values = assay_column_peek (column);
  const gsize end = MIN ((index % search->blocks + 1) * BLOCK_ROWS, assay_column_get_rows (column));
  Extremes lanes[LANES]; /* So that no comparison waits for the one before. */

  for (int lane = 0; lane < LANES; lane++)
    lanes[lane] = (Extremes){ INFINITY, -INFINITY };
  if (values != NULL && assay_column_get_type (column) == ASSAY_COLUMN_NUMBER)
    {
      gsize row = index % search->blocks * BLOCK_ROWS;

      for (; row + LANES <= end; row += LANES)
        for (int lane = 0; lane < LANES; lane++)
          widen (&lanes[lane], values[row + lane], values[row + lane]);
      for (; row < end; row++)
        widen (&lanes[0], values[row], values[row]);
    }
  for (int lane = 1; lane < LANES; lane++)
    widen (&lanes[0], lanes[lane].least, lanes[lane].greatest);
  search->extremes[index] = lanes[0];
  return TRUE;
}

static void
warn_if_sentinel (AssayReading *reading, const AssayColumn *column, double value)
{
  if (!(fabs (value) > 9 && fabs (value) < 1e15))
    return;

  /* In single precision, -99.99 is -99.98999786. */
  const AssayText shown =
      value == (float) value ? assay_format_rounded (value, 7) : assay_format_exact (value);
  const gsize length = strlen (shown.text);
  const gsize digits = length - (value < 0) - (strchr (shown.text, '.') != NULL);

  if (strspn (shown.text, "-.9") != length || (digits < 3 && value != -99))
    return;
  if (!assay_reading_admit (reading, ASSAY_TOPIC_SENTINEL))
    return;

  const char *given = reading->options->missing_text;
  g_autofree char *marks =
      given != NULL ? g_strjoin (",", given, shown.text, NULL) : g_strdup (shown.text);

  assay_reading_warn (
      reading,
      _ ("Column “%s” reaches %s, which often marks a gap. If it does here, add %s to "
         "--missing."),
      assay_column_get_name (column), shown.text, shown.text);
  assay_reading_suggest (reading, "missing", marks);

  /* Many an honest count ends at 999. */
  reading->in_doubt |= value < 0;
}

/* Widens the extremes of a share's columns to those of the whole. */
static gboolean
join_shares (AssayRanks *ranks, Extremes *extremes, guint n, GError **error)
{
  g_autofree Extremes *all = g_new (Extremes, ((gsize) ranks->count * n));
  g_autofree gsize *sizes = g_new (gsize, ranks->count);

  for (guint rank = 0; rank < ranks->count; rank++)
    sizes[rank] = n * sizeof *all;
  memcpy (all + (gsize) ranks->rank * n, extremes, n * sizeof *all);
  if (!ranks->gather (ranks, all, sizes, error))
    return FALSE;
  for (guint rank = 0; rank < ranks->count; rank++)
    for (guint c = 0; c < n; c++)
      widen (&extremes[c], all[(gsize) rank * n + c].least, all[(gsize) rank * n + c].greatest);
  return TRUE;
}

gboolean
assay_warn_of_sentinels (AssayReading *reading, GError **error)
{
  const guint n_columns = assay_table_get_n_columns (reading->table);
  gboolean in_memory = FALSE;

  for (guint c = 0; c < n_columns; c++)
    in_memory |= assay_column_peek (assay_table_get_column (reading->table, c)) != NULL;
  if (!in_memory)
    return TRUE;

  const gsize blocks = assay_table_get_rows (reading->table) / BLOCK_ROWS + 1;
  g_autofree Extremes *extremes = g_new (Extremes, (n_columns * blocks));

  if (!assay_job_for_each (reading->job, n_columns * blocks, 0, search_block,
                           &(Search){ reading->table, blocks, extremes }, error))
    return FALSE;

  for (guint c = 0; c < n_columns; c++)
    {
      Extremes *all = &extremes[c * blocks];

      for (gsize block = 1; block < blocks; block++)
        widen (all, all[block].least, all[block].greatest);
      extremes[c] = *all;
    }
  if (reading->share != NULL && !join_shares (reading->share->ranks, extremes, n_columns, error))
    return FALSE;

  for (guint c = 0; c < n_columns; c++)
    {
      const AssayColumn *column = assay_table_get_column (reading->table, c);
      const Extremes *all = &extremes[c];

      warn_if_sentinel (reading, column, all->least);
      if (all->greatest != all->least)
        warn_if_sentinel (reading, column, all->greatest);
    }
  return TRUE;
}
