/* A jackknife needs the pairs that touch each patch. One walk gives them if its units lie between
 * two patches, but those grow as the square of the number of patches. So many patches are instead
 * each set against the whole of the other catalogue, sorted with no regard to patches. That finds
 * every pair from both its ends, and one within a patch twice for that patch, which a last walk
 * makes good. The sums are exact, so both ways give the same bits. */
#include "correlation/count.h"

#include <glib/gi18n-lib.h>

#include "correlation/cost.h"
#include "correlation/wave.h"
#include "engine/round.h"

/* Fewer are never worth counting from both ends. */
#define MANY_PATCHES 64
#define TINY_MANY_PATCHES 4

/* The walks of all counts, in their order. */
typedef struct
{
  AssayJob *job;
  const CorrelationBins *bins;
  GPtrArray *trees;
  GArray *walks;
} Plan;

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
find_tree (Plan *self, const CorrelationCatalogue *catalogue, guint n_patches,
           CorrelationTree **tree, GError **error)
{
  for (guint i = 0; i < self->trees->len; i++)
    {
      *tree = self->trees->pdata[i];
      if ((*tree)->catalogue == catalogue && (*tree)->n_patches == n_patches)
        return TRUE;
    }

  if (catalogue->n > CORRELATION_MAX_ROWS)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("A catalogue can have at most %zu rows."),
                       CORRELATION_MAX_ROWS);
  *tree = correlation_tree_new (self->job, catalogue, self->bins, n_patches, error);
  if (*tree != NULL)
    g_ptr_array_add (self->trees, *tree);
  return *tree != NULL;
}

static CorrelationWalk *
get_walk (const Plan *self, guint index)
{
  return &g_array_index (self->walks, CorrelationWalk, index);
}

static gboolean
add_walk (Plan *self, const CorrelationCount *count, CorrelationRole role, GError **error)
{
  const gboolean inward = role == CORRELATION_INWARD,
                 to_all = inward || role == CORRELATION_OUTWARD;
  const guint n_patches = self->bins->n_patches;
  const CorrelationCatalogue *start = inward ? count->second : count->first;
  const CorrelationCatalogue *end =
      to_all && (inward || count->second == NULL) ? count->first : count->second;
  CorrelationTree *first = NULL, *second = NULL;
  CorrelationWalk walk;

  if (!find_tree (self, start, n_patches, &first, error)
      || (end != NULL && !find_tree (self, end, to_all ? 0 : n_patches, &second, error)))
    return FALSE;
  correlation_walk_init (&walk, self->bins, count, role, first, second);
  g_array_append_val (self->walks, walk);
  return TRUE;
}

static gboolean
plan_count (Plan *self, const CorrelationCount *count, GError **error)
{
  const guint index = self->walks->len, n_patches = self->bins->n_patches;

  if (!correlation_check_bins (self->bins, count->shape, error)
      || !add_walk (self, count, CORRELATION_WHOLE, error))
    return FALSE;
  if (count->shape != CORRELATION_PAIRS
      || n_patches < (assay_tiny_pieces () ? TINY_MANY_PATCHES : MANY_PATCHES)
      || !(assay_tiny_pieces ()
           || correlation_cost_has_many_patches (get_walk (self, index), self->job)))
    return TRUE;

  g_array_remove_index (self->walks, index);
  return add_walk (self, count, CORRELATION_OUTWARD, error)
         && (count->second == NULL || add_walk (self, count, CORRELATION_INWARD, error))
         && add_walk (self, count, CORRELATION_WITHIN, error);
}

static const char *
get_stage (const CorrelationCount *count)
{
  if (count->stage != NULL)
    return count->stage;
  return count->shape == CORRELATION_PAIRS ? _ ("Counting pairs") : _ ("Counting triangles");
}

/* Takes the count's walks, from `*next` on. `later` has the cost of those after each. */
static gboolean
run_count (const Plan *self, CorrelationCount *count, guint *next, const double *later,
           GError **error)
{
  g_auto (CorrelationAnswer) answer = { NULL };
  CorrelationWalk *walk = get_walk (self, *next);

  if (!correlation_answer_start (&answer, count, self->bins, walk->trees, error))
    return FALSE;
  do
    {
      walk = get_walk (self, *next);
      if (!correlation_run_waves (self->job, walk, &answer, get_stage (count), later[(*next)++],
                                  error))
        return FALSE;
      if (walk->role == CORRELATION_OUTWARD && count->second == NULL)
        {
          correlation_walk_drop_loops (walk, &answer);
          correlation_answer_halve (&answer);
        }
    }
  while (walk->role != CORRELATION_WHOLE && walk->role != CORRELATION_WITHIN);
  correlation_answer_finish (&answer);
  return TRUE;
}

gboolean
correlation_count (AssayJob *job, const CorrelationBins *bins, CorrelationCount *counts,
                   guint n_counts, GError **error)
{
  g_autoptr (GPtrArray) trees =
      g_ptr_array_new_with_free_func ((GDestroyNotify) correlation_tree_free);
  g_autoptr (GArray) walks = g_array_new (FALSE, FALSE, sizeof (CorrelationWalk));
  Plan plan = { job, bins, trees, walks };

  g_array_set_clear_func (walks, (GDestroyNotify) correlation_walk_clear);
  assay_job_rename_stage (job, _ ("Sorting the catalogues"));
  for (guint i = 0; i < n_counts; i++)
    if (!plan_count (&plan, &counts[i], error))
      return FALSE;

  g_autofree double *later = g_new0 (double, walks->len);
  for (guint i = walks->len; i-- > 1;)
    later[i - 1] = later[i] + correlation_cost_of_steps (get_walk (&plan, i), NULL);

  for (guint i = 0, next = 0; i < n_counts; i++)
    if (!run_count (&plan, &counts[i], &next, later, error))
      return FALSE;
  return TRUE;
}
