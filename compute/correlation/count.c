#include "correlation/count.h"

#include <glib/gi18n-lib.h>

#include "correlation/cost.h"
#include "correlation/wave.h"

gboolean
correlation_check_bins (const CorrelationBins *bins, CorrelationShape shape, GError **error)
{
  if (shape == CORRELATION_TRIANGLES && bins->n > CORRELATION_MAX_TRIANGLE_BINS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--bins can be at most %d for triangles."),
                       CORRELATION_MAX_TRIANGLE_BINS);
  if (bins->n > CORRELATION_MAX_BINS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--bins can be at most %d."),
                       CORRELATION_MAX_BINS);
  if (bins->n_dz > CORRELATION_MAX_DZ_BINS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--dz-bins can be at most %d."),
                       CORRELATION_MAX_DZ_BINS);
  if (correlation_pair_cells (bins) > CORRELATION_MAX_PAIR_CELLS)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--bins times --dz-bins can be at most %d."),
                       CORRELATION_MAX_PAIR_CELLS);
  if (bins->n_patches > CORRELATION_MAX_PATCHES)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--patches or --patch-column can give at most %d patches."),
                       CORRELATION_MAX_PATCHES);
  return TRUE;
}

static gboolean
find_tree (AssayJob *job, const CorrelationBins *bins, GPtrArray *trees,
           const CorrelationCatalogue *catalogue, CorrelationTree **tree, GError **error)
{
  for (guint i = 0; i < trees->len; i++)
    {
      *tree = trees->pdata[i];
      if ((*tree)->catalogue == catalogue)
        return TRUE;
    }

  if (catalogue->n > CORRELATION_MAX_ROWS)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("A catalogue can have at most %zu rows."),
                       CORRELATION_MAX_ROWS);
  *tree = correlation_tree_new (job, catalogue, bins, error);
  if (*tree != NULL)
    g_ptr_array_add (trees, *tree);
  return *tree != NULL;
}

static gboolean
add_walk (AssayJob *job, const CorrelationBins *bins, const CorrelationCount *count,
          GPtrArray *trees, GArray *walks, GError **error)
{
  CorrelationTree *first = NULL, *second = NULL;
  CorrelationWalk walk;

  if (!correlation_check_bins (bins, count->shape, error)
      || !find_tree (job, bins, trees, count->first, &first, error)
      || (count->second != NULL && !find_tree (job, bins, trees, count->second, &second, error)))
    return FALSE;
  correlation_walk_init (&walk, bins, count, first, second);
  g_array_append_val (walks, walk);
  return TRUE;
}

static const char *
get_stage (const CorrelationCount *count)
{
  if (count->stage != NULL)
    return count->stage;
  return count->shape == CORRELATION_PAIRS ? _ ("Counting pairs") : _ ("Counting triangles");
}

gboolean
correlation_count (AssayJob *job, const CorrelationBins *bins, CorrelationCount *counts,
                   guint n_counts, GError **error)
{
  g_autoptr (GPtrArray) trees =
      g_ptr_array_new_with_free_func ((GDestroyNotify) correlation_tree_free);
  g_autoptr (GArray) walks = g_array_new (FALSE, FALSE, sizeof (CorrelationWalk));
  g_autofree double *later = g_new0 (double, n_counts);

  g_array_set_clear_func (walks, (GDestroyNotify) correlation_walk_clear);
  assay_job_rename_stage (job, _ ("Sorting the catalogues"));
  for (guint i = 0; i < n_counts; i++)
    if (!add_walk (job, bins, &counts[i], trees, walks, error))
      return FALSE;
  for (guint i = n_counts; i-- > 1;)
    later[i - 1] =
        later[i] + correlation_cost_of_steps (&g_array_index (walks, CorrelationWalk, i));

  for (guint i = 0; i < n_counts; i++)
    {
      g_auto (CorrelationAnswer) answer = { NULL };

      if (!correlation_answer_start (&answer, &counts[i], bins, error)
          || !correlation_run_waves (job, &g_array_index (walks, CorrelationWalk, i), &answer,
                                     get_stage (&counts[i]), later[i], error))
        return FALSE;
      correlation_answer_finish (&answer);
    }
  return TRUE;
}
