#include "classes.h"

#include <string.h>

#include "columns.h"
#include "guesses.h"
#include "mining/rows-shared.h"

/* A column of the cells of all ranks, in their order. */
static AssayColumn *
gather_texts (AssayJob *job, const char *name, const GPtrArray *cells, GError **error)
{
  const guint rank = assay_job_get_rank (job), ranks = assay_job_count_ranks (job);
  g_autoptr (GString) own = g_string_new (NULL);

  /* A mark before each cell tells a text from a gap. */
  for (guint i = 0; i < cells->len; i++)
    {
      if (cells->pdata[i] != NULL)
        g_string_append (g_string_append_c (own, '='), cells->pdata[i]);
      g_string_append_c (own, '\0');
    }

  g_autofree gsize *starts = mining_find_starts (job, own->len, error);
  if (starts == NULL)
    return NULL;

  g_autofree gsize *sizes = g_new (gsize, ranks);
  g_autofree char *bytes = g_malloc0 (starts[ranks] + 1);
  g_autoptr (GPtrArray) all = g_ptr_array_new ();

  for (guint r = 0; r < ranks; r++)
    sizes[r] = starts[r + 1] - starts[r];
  memcpy (bytes + starts[rank], own->str, own->len);
  if (!assay_job_gather_spans (job, bytes, sizes, error))
    return NULL;
  for (char *at = bytes; at < bytes + starts[ranks]; at += strlen (at) + 1)
    g_ptr_array_add (all, *at != '\0' ? at + 1 : NULL);
  return assay_column_new_texts (name, (const char *const *) all->pdata, all->len);
}

/* The cells that a guess looks at in the whole table. */
static AssayColumn *
gather_seen (AssayJob *job, const AssayColumn *column, const gsize *starts, GError **error)
{
  const gsize *own = starts + assay_job_get_rank (job), rows = starts[assay_job_count_ranks (job)];
  const gsize seen = MIN (rows, MINING_ROWS_SEEN);
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();

  for (gsize i = 0; i < seen; i++)
    {
      const gsize row = i * rows / seen;

      if (row >= own[0] && row < own[1])
        g_ptr_array_add (cells, (gpointer) assay_column_get_text (column, row - own[0]));
    }
  return gather_texts (job, assay_column_get_name (column), cells, error);
}

gboolean
classes_guess (AssayJob *job, const AssayTable *table, const AssayColumn **chosen, GError **error)
{
  if (!assay_job_has_share (job))
    {
      *chosen = mining_guess_classes (table);
      return TRUE;
    }

  g_autoptr (AssayTable) seen = assay_table_new ();
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  g_autofree gsize *starts = mining_find_starts (job, assay_table_get_rows (table), error);

  if (starts == NULL)
    return FALSE;
  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    {
      const AssayColumn *column = assay_table_get_column (table, c);

      if (assay_column_get_type (column) != ASSAY_COLUMN_TEXT)
        continue;

      AssayColumn *cells = gather_seen (job, column, starts, error);
      if (cells == NULL)
        return FALSE;
      assay_table_add (seen, cells);
      g_ptr_array_add (sources, (gpointer) column);
    }

  const AssayColumn *guess = mining_guess_classes (seen);

  *chosen = NULL;
  for (guint c = 0; c < sources->len; c++)
    if (assay_table_get_column (seen, c) == guess)
      *chosen = sources->pdata[c];
  return TRUE;
}

/* Grouping the names of all ranks' groups, in the ranks' order, numbers them as in the whole. */
AssayGroups *
classes_find (AssayJob *job, const AssayColumn *column, GError **error)
{
  g_autoptr (AssayGroups) own = assay_groups_new (column, job, error);

  if (own == NULL || !assay_job_has_share (job))
    return g_steal_pointer (&own);

  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint32 i = 0; i < MIN (own->n, MOST_CLASSES + 1); i++)
    g_ptr_array_add (names, own->names[i]);

  g_autofree gsize *starts = mining_find_starts (job, names->len, error);
  g_autoptr (AssayColumn) listed =
      starts != NULL ? gather_texts (job, assay_column_get_name (column), names, error) : NULL;
  AssayGroups *all = listed != NULL ? assay_groups_new (listed, job, error) : NULL;

  if (all == NULL || all->n > MOST_CLASSES)
    return all;
  for (gsize row = 0; row < assay_column_get_rows (column); row++)
    if (own->of_row[row] != ASSAY_NO_GROUP)
      own->of_row[row] = all->of_row[starts[assay_job_get_rank (job)] + own->of_row[row]];
  g_free (all->of_row);
  all->of_row = g_steal_pointer (&own->of_row);
  g_clear_pointer (&all->sizes, g_free);
  return all;
}
