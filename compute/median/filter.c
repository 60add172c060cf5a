#include "median/filter.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "median/sweep.h"

/* Above 64 times any distance, so that all weights are equal. */
#define WIDEST_SPREAD 0x1p39

guint
median_window_size (guint radius, gboolean disc)
{
  guint size = 0;

  for (int row = -(int) radius; row <= (int) radius; row++)
    size += 2 * median_reach ((int) radius, disc, row) + 1;
  return size;
}

static void
plan_boxes (MedianPlan *plan)
{
  MedianBox *box = NULL;

  for (int row = -plan->radius; row <= plan->radius; row++)
    {
      const int reach = median_reach (plan->radius, plan->disc, row);

      if (box == NULL || box->reach != reach
          || (row - box->top + 1) * (2 * reach + 1) > MEDIAN_NARROW_TERMS)
        {
          box = &plan->boxes[plan->n_boxes++];
          *box = (MedianBox){ .top = row, .reach = reach };
        }
      box->bottom = row;
    }
}

static void
plan_weights (MedianPlan *plan, double sigma)
{
  const double spread = CLAMP (rint (sigma * MEDIAN_UNIT), 1, WIDEST_SPREAD);

  plan->spread = (guint64) spread;
  /* Lowered by more than the roundings of a float product can raise it. */
  plan->steps = (float) (64 / spread * (1 - 0x1p-20));
  for (int q = 0; q < MEDIAN_FUZZY_END; q++)
    plan->weights[q] = (guint16) rint (4096 * exp (-q * q / 8192.0));
}

static MedianPlan
make_plan (const MedianFilter *filter, const AssayImageShape *shape)
{
  MedianPlan plan = {
    .shape = *shape,
    .method = filter->method,
    .norm = filter->norm,
    .border = filter->border,
    .radius = (int) filter->radius,
    .disc = filter->disc,
    .components = (int) (filter->keep_alpha ? assay_shape_colours (shape) : shape->channels),
    .size = (int) median_window_size (filter->radius, filter->disc),
  };

  if (filter->method == MEDIAN_WEIGHTED)
    plan.extra = (int) filter->centre_weight - 1;
  else if (filter->method == MEDIAN_FUZZY)
    plan_weights (&plan, filter->sigma * filter->level);
  else if (filter->method == MEDIAN_SWITCHING)
    {
      const double distance = rint (filter->threshold * filter->level * MEDIAN_UNIT);

      plan.peer_distance = (guint32) MIN (distance, G_MAXUINT32);
      plan.peers = (int) filter->peers;
    }

  /* With one component the norms are equal: a rounded square has the number itself as its root. */
  if (plan.components == 1)
    plan.norm = MEDIAN_MANHATTAN;
  plan.by_channel = filter->method == MEDIAN_MARGINAL || (plan.components == 1 && plan.extra == 0);
  plan_boxes (&plan);
  return plan;
}

/* The estimates' factors are measured. Sums of distances are needed for the border's copies too. */
static double
count_summed_pixels (const MedianPlan *plan, guint lanes)
{
  const double columns = ceil ((plan->shape.width + 2.0 * plan->radius) / lanes) * lanes;

  return columns * (plan->shape.height + 2.0 * plan->radius) * (plan->shape.depth == 8 ? 1 : 2.5);
}

static double
estimate_cpu_pass (const MedianPlan *plan)
{
  const double pixels = (double) assay_shape_pixels (&plan->shape), side = 4 * plan->radius + 1;
  const double bytes = (double) assay_shape_pixel_bytes (&plan->shape);
  const double distance = plan->norm == MEDIAN_EUCLIDEAN ? 4.2e-10 : 2.8e-10;
  const double blending = (1e-8 + 1e-9 * plan->size) * plan->shape.depth / 8;
  const double medians =
      plan->by_channel ? pixels * bytes * (6e-10 + 9e-12 * plan->size * plan->shape.depth)
                       : count_summed_pixels (plan, 8)
                             * (distance * side * side + 2.5e-10 * plan->size * plan->n_boxes);

  return medians + pixels * (plan->method == MEDIAN_FUZZY ? blending : 5e-10);
}

static double
estimate_gpu_pass (const MedianPlan *plan)
{
  const double pixels = (double) assay_shape_pixels (&plan->shape), side = 4 * plan->radius + 1;
  const double blending =
      plan->method == MEDIAN_FUZZY ? 2.5e-13 * plan->size * plan->shape.depth : 0;
  const double around = 1e-5 + pixels * (2e-11 + blending);

  if (plan->by_channel)
    return around + pixels * 2e-13 * side * plan->components * plan->shape.depth;
  if (median_fits_registers (plan))
    return around + count_summed_pixels (plan, 1) * 1e-12 * side * side;
  return around + 2e-6 * side
         + count_summed_pixels (plan, 1)
               * (5e-11 + 1.45e-12 * side * side + 4e-13 * plan->size * plan->n_boxes * plan->disc);
}

AssayCost
median_estimate (const MedianFilter *filter, const AssayImageShape *shape)
{
  const MedianPlan plan = make_plan (filter, shape);
  const double bytes = (double) assay_shape_row_bytes (shape) * shape->height;

  /* The kernels overlap the copies, but for the first and the last. */
  const double ends = 3.5e-5 + fmin (7e-11 * bytes, 1.6e-4);

  return (AssayCost){
    .cpu_seconds = estimate_cpu_pass (&plan) * filter->passes,
    .gpu_seconds = ends + fmax (3e-11 * bytes, estimate_gpu_pass (&plan) * filter->passes),
  };
}

static void
cut (MedianSweep *sweep, AssayJob *job)
{
#ifdef ASSAY_WITH_CUDA
  const AssayAudience audience = assay_job_get_audience (job);

  if (audience == ASSAY_FOR_BOTH)
    sweep->passes = 1;
  if (audience != ASSAY_FOR_CPUS)
    {
      median_gpu_cut (sweep, assay_job_get_gpu_budget (job),
                      audience == ASSAY_FOR_BOTH || assay_job_count_ranks (job) > 1
                          || assay_job_count_gpus (job) > 1 || assay_job_is_hybrid (job));
      return;
    }
#endif
  median_cpu_cut (sweep, assay_job_count_all_threads (job));
}

static gboolean
run_sweep (MedianSweep *sweep, AssayJob *job, GError **error)
{
  cut (sweep, job);

  AssayRound round = median_sweep_make_round (sweep);
#ifdef ASSAY_WITH_CUDA
  round.on_gpu = median_gpu_do_piece;
#endif
  return assay_job_run_round (job, &round, error);
}

gboolean
median_filter (const MedianFilter *filter, const AssayImageShape *shape, gconstpointer input,
               gpointer output, MedianCounts *counts, AssayJob *job, GError **error)
{
  const MedianPlan plan = make_plan (filter, shape);
  MedianSweep sweep = { &plan, filter->passes, input, .counts = counts };
  g_autofree guchar *spare = NULL;

  *counts = (MedianCounts){ 0 };
  cut (&sweep, job);

  const guint each = sweep.passes, sweeps = (filter->passes - 1) / each + 1;
  if (sweeps > 1)
    {
      spare = assay_alloc (shape->height, assay_shape_row_bytes (shape),
                           _ ("the image between passes"), error);
      if (spare == NULL)
        return FALSE;
    }

  for (guint i = 0; i < sweeps; i++)
    {
      sweep.passes = MIN (each, filter->passes - i * each);
      sweep.target = (sweeps - i) % 2 == 1 ? output : spare;
      sweep.original = i + 1 == sweeps ? input : NULL;
      if (!run_sweep (&sweep, job, error))
        return FALSE;
      sweep.source = sweep.target;
    }
  return TRUE;
}
