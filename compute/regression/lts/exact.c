#include "regression/lts/exact.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/select.h"
#include "regression/lts/lts.h"

G_STATIC_ASSERT (REGRESSION_LTS_EXACT_ROWS < LTS_PLACES);

/* A slab then has about 2 n swaps, which outweigh the work of setting it up. */
#define ROWS_PER_SLAB 4
#define SAMPLES_PER_SLAB 16

/* Pair slopes this close to a cut, relatively, may be equal to it but for rounding. */
#define CUT_MARGIN 0x1p-49

/* Each column is scaled by a power of two to have its largest value here. Then no sum of squares
 * overflows, and those of values very much smaller do not vanish. */
#define TOP_EXPONENT 400
#define STEEPEST_CUT 0x1p500

/* Values farther out than this many times the h-th, such as a fill value of 1e308, are drawn in to
 * it. They are outliers as before, and the squares of all now fit the range of a double. */
#define FARTHEST 0x1p200

#define CPU_PIECE_ROWS 16384
#define GPU_PIECE_BYTES ((gsize) 256 << 20)
#define GPU_PIECE_SLABS 65536

typedef struct
{
  gsize first_point, first_slab, n_slabs;
  int x_exponent, y_exponent;
  gboolean drawn_in; /* Whether any value is. */
} Plan;

typedef struct
{
  const RegressionBatch *batch;
  Plan *plans; /* For each problem. */
  LtsPoint *points;
  LtsSlab *slabs;
  LtsLine *lines; /* For each slab. */
  gsize n_slabs, rows, space;
} Search;

static void
search_clear (Search *self)
{
  g_free (self->plans);
  g_free (self->points);
  g_free (self->slabs);
  g_free (self->lines);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, search_clear)

static int
compare_points (const void *a, const void *b)
{
  const LtsPoint *first = a, *second = b;

  if (first->x != second->x)
    return first->x > second->x ? -1 : 1;
  return (first->y > second->y) - (first->y < second->y);
}

static int
scale_column (const double *values, gsize n, gsize h, double *scaled, gboolean *drawn_in)
{
  double largest = 0;
  int exponent;

  for (gsize i = 0; i < n; i++)
    {
      scaled[i] = fabs (values[i]);
      largest = MAX (largest, scaled[i]);
    }

  const double typical = assay_select (scaled, n, h - 1);
  if (typical > 0 && largest > FARTHEST * typical)
    {
      largest = FARTHEST * typical;
      *drawn_in = TRUE;
    }
  frexp (largest, &exponent);
  for (gsize i = 0; i < n; i++)
    scaled[i] = ldexp (CLAMP (values[i], -largest, largest), TOP_EXPONENT - exponent);
  return TOP_EXPONENT - exponent;
}

/* Sorted. There are fewer than `count` if some pairs have one x. */
static gsize
sample_slopes (const LtsPoint *points, gsize n, gsize count, double *slopes)
{
  gsize found = 0;

  for (gsize i = 0; i < count; i++)
    {
      const LtsPoint a = points[(gsize) (assay_random_uniform (1, i) * (double) n)];
      const LtsPoint b = points[(gsize) (assay_random_uniform (2, i) * (double) n)];
      const double slope = (b.y - a.y) / (b.x - a.x);

      if (fabs (slope) < STEEPEST_CUT)
        slopes[found++] = slope;
    }
  assay_sort (slopes, found);
  return found;
}

/* Plans that come in with room for `n_slabs` may use fewer. */
static gboolean
cut_slabs (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Search *self = data;

  for (gsize index = piece->first; index < piece->first + piece->count; index++)
    {
      const RegressionProblem *problem = &self->batch->problems[index];
      Plan *plan = &self->plans[index];
      LtsPoint *points = self->points + plan->first_point;
      LtsSlab *slabs = self->slabs + plan->first_slab;
      const gsize n = problem->n, samples = (plan->n_slabs - 1) * SAMPLES_PER_SLAB;
      double *x = assay_worker_get_scratch (worker, (2 * n + samples) * sizeof *x, error);

      if (x == NULL)
        return FALSE;

      double *y = x + n, *slopes = y + n;
      plan->x_exponent = scale_column (problem->x, n, problem->h, x, &plan->drawn_in);
      plan->y_exponent = scale_column (problem->y, n, problem->h, y, &plan->drawn_in);
      for (gsize i = 0; i < n; i++)
        points[i] = (LtsPoint){ x[i], y[i] };
      qsort (points, n, sizeof *points, compare_points);

      const gsize found = sample_slopes (points, n, samples, slopes);
      LtsSlab slab = { points, n, problem->h, lts_get_noise (y, n, problem->h), -INFINITY };

      plan->n_slabs = 0;
      for (gsize i = SAMPLES_PER_SLAB / 2; i < found; i += SAMPLES_PER_SLAB)
        if (i < SAMPLES_PER_SLAB || slopes[i] > slopes[i - SAMPLES_PER_SLAB])
          {
            slab.high = slopes[i] - CUT_MARGIN * fabs (slopes[i]);
            slabs[plan->n_slabs++] = slab;
            slab.low = slopes[i] + CUT_MARGIN * fabs (slopes[i]);
          }
      slab.high = INFINITY;
      slabs[plan->n_slabs] = slab;
      plan->n_slabs = lts_drop_slabs (slabs, plan->n_slabs + 1);
    }
  return TRUE;
}

static gboolean
make_slabs (Search *self, AssayJob *job, GError **error)
{
  const RegressionBatch *batch = self->batch;
  const char *what = _ ("the sweep through the slopes");
  gsize points = 0, slabs = 0;

  self->plans = g_new (Plan, batch->n);
  for (gsize i = 0; i < batch->n; i++)
    {
      const RegressionProblem *problem = &batch->problems[i];

      self->plans[i] = (Plan){ points, slabs, problem->n / ROWS_PER_SLAB + 1 };
      points += problem->n;
      slabs += self->plans[i].n_slabs;
      self->rows = MAX (self->rows, problem->n);
      self->space = MAX (self->space, lts_sweep_size (problem->n, problem->h));
    }
  self->points = assay_new (LtsPoint, points, what, error);
  self->slabs = self->points ? assay_new (LtsSlab, slabs, what, error) : NULL;
  self->lines = self->slabs ? assay_new (LtsLine, slabs, what, error) : NULL;

  const AssayRound round = { .units = batch->n,
                             .cpu_piece = REGRESSION_LTS_EXACT_ROWS / MAX (self->rows, 1),
                             .on_cpu = cut_slabs,
                             .data = self };
  if (self->lines == NULL || !assay_job_run_round (job, &round, error))
    return FALSE;

  for (Plan *plan = self->plans; plan < self->plans + batch->n; plan++)
    {
      memmove (self->slabs + self->n_slabs, self->slabs + plan->first_slab,
               plan->n_slabs * sizeof (LtsSlab));
      plan->first_slab = self->n_slabs;
      self->n_slabs += plan->n_slabs;
    }
  return TRUE;
}

static gboolean
do_on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Search *self = data;

  return lts_sweep_on_cpu (worker, self->slabs + piece->first, piece->count, self->space,
                           self->lines + piece->first, error);
}

#ifdef ASSAY_WITH_CUDA
static gboolean
do_on_gpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Search *self = data;

  return lts_sweep_on_gpu (worker, self->slabs + piece->first, piece->count, self->space,
                           self->lines + piece->first, error);
}
#endif

static void
pack (gpointer data, gsize first, gsize count, gpointer bytes)
{
  memcpy (bytes, ((const Search *) data)->lines + first, count * sizeof (LtsLine));
}

static void
unpack (gpointer data, gsize first, gsize count, gconstpointer bytes)
{
  memcpy (((const Search *) data)->lines + first, bytes, count * sizeof (LtsLine));
}

static gboolean
sweep_slabs (Search *self, AssayJob *job, GError **error)
{
  AssayRound round = { .units = self->n_slabs,
                       .work = (double) self->batch->n,
                       .cpu_piece = CPU_PIECE_ROWS / MAX (self->rows, 1),
                       .on_cpu = do_on_cpu,
                       .data = self,
                       .portable = TRUE,
                       .spread = TRUE,
                       .pack = pack,
                       .unpack = unpack,
                       .output_size = sizeof (LtsLine) };

#ifdef ASSAY_WITH_CUDA
  const gsize slab_bytes =
      self->space + self->rows * sizeof (LtsPoint) + sizeof (LtsSlab) + sizeof (LtsLine);

  round.on_gpu = do_on_gpu;
  round.gpu_piece =
      MIN (MIN (assay_job_get_gpu_budget (job), GPU_PIECE_BYTES) / slab_bytes, GPU_PIECE_SLABS);
#endif
  return assay_job_run_round (job, &round, error);
}

gboolean
lts_refit (const RegressionProblem *problem, RegressionFit *fit, double *scratch)
{
  const gsize n = problem->n;
  double *distances = scratch + n;
  LtsMoments sums = { 0 };

  for (gsize i = 0; i < n; i++)
    scratch[i] = distances[i] =
        fabs (lts_tame (problem->y[i] - fit->slopes[0] * problem->x[i] - fit->intercept));

  const double threshold = assay_select (scratch, n, problem->h - 1);
  gsize ties = 0;

  for (gsize i = 0; i < problem->h; i++)
    ties += scratch[i] == threshold;
  for (gsize i = 0; i < n; i++)
    if (distances[i] < threshold || (distances[i] == threshold && ties > 0))
      {
        ties -= distances[i] == threshold;
        lts_moments_add (&sums, problem->x[i], problem->y[i], 1);
      }

  const LtsLine line = lts_moments_fit (&sums, (double) problem->h, 0);
  if (!(fabs (line.objective - fit->objective) < 1e-6 * fit->objective))
    return FALSE;

  fit->intercept = line.coefficients[0];
  fit->slopes[0] = line.coefficients[1];
  fit->objective = line.objective;
  return TRUE;
}

gboolean
lts_fit_exactly (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  g_auto (Search) self = { batch };
  g_autofree double *scratch = g_new (double, 2 * (gsize) REGRESSION_LTS_EXACT_ROWS);

  if (!make_slabs (&self, job, error) || !sweep_slabs (&self, job, error))
    return FALSE;

  for (gsize i = 0; i < batch->n; i++)
    {
      const Plan *plan = &self.plans[i];
      const LtsLine *lines = self.lines + plan->first_slab;
      RegressionFit *fit = &batch->fits[i];
      LtsChoice choice = lts_choice_new ();

      for (gsize s = 0; s < plan->n_slabs; s++)
        choice.least = fmin (choice.least, lines[s].rank);
      for (gsize s = 0; s < plan->n_slabs; s++)
        lts_choice_offer (&choice, &lines[s]);

      fit->intercept = ldexp (choice.line.coefficients[0], -plan->y_exponent);
      fit->slopes[0] = ldexp (choice.line.coefficients[1], plan->x_exponent - plan->y_exponent);
      fit->objective = ldexp (choice.line.objective, -2 * plan->y_exponent);
      fit->exact = TRUE;

      /* A winner that rests on a value that was drawn in is no fit of the real rows. */
      if (!lts_refit (&batch->problems[i], fit, scratch) && plan->drawn_in && fit->objective > 0)
        fit->objective = INFINITY;
    }
  return TRUE;
}
