/* The threshold for a given rate: an exact order statistic of distances that are never stored.
 *
 * A sample of cells brackets it. Each pass then counts the cells below the bracket, and bins those
 * inside with their least and greatest. The bin that holds the rank is the next bracket, until it
 * holds one value only; so ties, however many, end the search early. The sample only affects speed.
 */
#include <string.h>

#include "base/random.h"
#include "base/select.h"
#include "recurrence/tiling.h"

/* The bracket reaches this many standard errors to each side of the sample's quantile. */
#define BRACKET_ERRORS 4

/* A pass finds no lines, and two passes are usual. */
#define WORK_OF_PASS 0.5
#define USUAL_PASSES 2

typedef struct
{
  gsize plot;
  guint64 rank; /* From 1; 0 once it is settled. */
} Goal;

typedef struct
{
  const RecurrenceShape *shape;
  double rate;
  double *thresholds;

  /* Of the plots that are still open. */
  RecurrenceQuery *queries;
  Goal *goals;

  RecurrenceBin *bins; /* Of the plot in hand. */
  guint n_bins;
  gsize sample_size;
} Search;

static double
get_measure (guint64 key)
{
  double measure;

  memcpy (&measure, &key, sizeof measure);
  return measure;
}

static gsize
get_band (const RecurrenceShape *shape)
{
  return shape->band_everywhere ? shape->theiler : 0;
}

static guint64
count_cells (const RecurrenceShape *shape, const RecurrenceTest *test)
{
  const gsize band = get_band (shape);
  gsize present = 0, in_band = 0, band_start = 0, band_end = 0;
  guint64 cells = 0;

  for (gsize j = 0; j < shape->height; j++)
    present += test->y.kinds[j] != RECURRENCE_VECTOR_MISSING;

  for (gsize i = 0; i < shape->width; i++)
    {
      for (; band > 0 && band_end < MIN (i + band, shape->height); band_end++)
        in_band += test->y.kinds[band_end] != RECURRENCE_VECTOR_MISSING;
      for (; band_start < band_end && band_start + band <= i; band_start++)
        in_band -= test->y.kinds[band_start] != RECURRENCE_VECTOR_MISSING;
      if (test->x.kinds[i] != RECURRENCE_VECTOR_MISSING)
        cells += present - in_band;
    }
  return cells;
}

/* Balances the cost of sampling against that of the cells left inside the bracket, which are far
 * cheaper for a GPU than for the one thread that samples a plot. */
static gsize
get_sample_size (const RecurrenceShape *shape, gboolean alone_for_gpu)
{
  const double most = 0x1p22 / MAX (recurrence_components (&shape->space->embedding), 8);
  const double size = pow (recurrence_count_work (shape), 2.0 / 3) / 8;

  return (gsize) CLAMP (alone_for_gpu ? MAX (size / 16, MIN (size, 4096)) : size, 16, most);
}

/* The measures of some counted cells, taken at random. */
static double *
take_sample (const RecurrenceShape *shape, const RecurrenceTest *test, guint64 seed, gsize tries,
             gsize *n)
{
  double *sample = g_new (double, tries);

  *n = 0;
  for (gsize t = 0; t < tries; t++)
    {
      const guint64 random = assay_random (seed, t);
      const gsize i = (random >> 32) * shape->width >> 32;
      const gsize j = (random & G_MAXUINT32) * shape->height >> 32;

      if (test->x.kinds[i] != RECURRENCE_VECTOR_MISSING
          && test->y.kinds[j] != RECURRENCE_VECTOR_MISSING
          && MAX (i, j) - MIN (i, j) >= get_band (shape))
        sample[(*n)++] = recurrence_test_measure (&shape->space->embedding, test, i, j);
    }
  return sample;
}

double
recurrence_estimate_threshold (const RecurrenceShape *shape, double rate)
{
  const RecurrenceTest test = recurrence_space_make_test (shape->space, 0, 0, 0, 0);
  gsize n;
  g_autofree double *sample = take_sample (shape, &test, 0, get_sample_size (shape, FALSE), &n);

  if (n == 0)
    return NAN;
  return recurrence_space_get_distance (
      shape->space, assay_select (sample, n, (gsize) (rate * (double) (n - 1))));
}

static gboolean
bracket_plot (gpointer data, gsize plot, guint thread, GError **error)
{
  const Search *self = data;
  RecurrenceQuery *query = &self->queries[plot];
  const RecurrenceTest test =
      recurrence_space_make_test (self->shape->space, query->x_first, query->y_first, 0, 0);
  const guint64 cells = count_cells (self->shape, &test);
  gsize n;
  g_autofree double *sample = take_sample (self->shape, &test, plot, self->sample_size, &n);

  self->goals[plot] = (Goal){ plot, (guint64) ceil (self->rate * (double) cells) };
  self->thresholds[plot] = NAN;

  const double middle = self->rate * (double) n;
  /* Tests take a bracket so narrow that it often misses. */
  const double margin =
      assay_tiny_pieces () ? 1 : BRACKET_ERRORS * sqrt (middle * (1 - self->rate)) + 2;

  query->low[0] = middle < margin ? 0 : assay_select (sample, n, (gsize) (middle - margin));
  query->high[0] = middle + margin >= (double) n
                       ? INFINITY
                       : assay_select (sample, n, (gsize) (middle + margin));

  /* To learn that the threshold is 0, it is enough to count the cells below the next measure. */
  if (query->high[0] == 0)
    query->low[0] = query->high[0] = self->shape->space->least_measure / 2;
  return TRUE;
}

static void
narrow (Search *self, gsize index, guint n_bins)
{
  RecurrenceQuery *query = &self->queries[index];
  guint64 passed = 0;
  guint b = 0;

  while (b <= n_bins && passed + self->bins[b].count < self->goals[index].rank)
    passed += self->bins[b++].count;

  /* The first two cases are a sample that missed. */
  if (b == 0)
    {
      query->high[0] =
          query->low[0] <= self->shape->space->least_measure ? 0 : nextafter (query->low[0], 0);
      query->low[0] = 0;
    }
  else if (b > n_bins)
    {
      query->low[0] = nextafter (query->high[0], INFINITY);
      query->high[0] = INFINITY;
    }
  else
    {
      query->low[0] = get_measure (~self->bins[b].not_least);
      query->high[0] = get_measure (self->bins[b].greatest);
    }

  if (query->low[0] == query->high[0])
    {
      self->thresholds[self->goals[index].plot] =
          recurrence_space_get_distance (self->shape->space, query->low[0]);
      self->goals[index].rank = 0;
    }
}

static gboolean
begin_plot (gpointer data, GError **error)
{
  Search *self = data;

  memset (self->bins, 0, sizeof (RecurrenceBin) * (self->n_bins + 1));
  return TRUE;
}

static void
add_bins (Search *self, const RecurrenceBin *bins, guint weight)
{
  for (gsize b = 0; b <= self->n_bins; b++)
    {
      self->bins[b].count += bins[b].count * weight;
      self->bins[b].not_least = MAX (self->bins[b].not_least, bins[b].not_least);
      self->bins[b].greatest = MAX (self->bins[b].greatest, bins[b].greatest);
    }
}

static void
add_tile (gpointer data, const RecurrenceTask *task, const RecurrencePlace *place,
          const char *partial)
{
  add_bins (data, (const RecurrenceBin *) (partial + task->bins_at), place->mirrored ? 2 : 1);
}

static gboolean
add_up_bins (Search *self, AssayJob *job, GError **error)
{
  const gsize n = self->n_bins + 1;
  g_autofree RecurrenceBin *all = g_new (RecurrenceBin, n * assay_job_count_ranks (job));

  if (!assay_job_gather (job, self->bins, n * sizeof *all, all, error))
    return FALSE;
  for (guint rank = 0; rank < assay_job_count_ranks (job); rank++)
    if (rank != assay_job_get_rank (job))
      add_bins (self, all + rank * n, 1);
  return TRUE;
}

static gboolean
end_plot (gpointer data, gsize plot, AssayJob *ranks, GError **error)
{
  Search *self = data;

  if (ranks != NULL && !add_up_bins (self, ranks, error))
    return FALSE;
  narrow (self, plot, self->n_bins);
  return TRUE;
}

static gsize
drop_settled (Search *self, gsize n)
{
  gsize open = 0;

  for (gsize i = 0; i < n; i++)
    if (self->goals[i].rank > 0)
      {
        self->queries[open] = self->queries[i];
        self->goals[open++] = self->goals[i];
      }
  return open;
}

double
recurrence_select_work (const RecurrenceShape *shape)
{
  return USUAL_PASSES * WORK_OF_PASS * recurrence_count_work (shape);
}

gboolean
recurrence_select (AssayJob *job, const RecurrenceShape *shape, const RecurrencePlot *plots,
                   gsize n, double rate, double *thresholds, GError **error)
{
  /* More bins save passes, but every tile must clear and return them. */
  const double side = sqrt (recurrence_count_work (shape));
  const gboolean for_gpus = assay_job_get_audience (job) == ASSAY_FOR_GPUS;
  const double most_bins = for_gpus ? 65536 : 16384;
  const guint n_bins = assay_tiny_pieces () ? 16 : (guint) CLAMP (side / 4, 256, most_bins);

  g_autofree RecurrenceBin *bins = g_new (RecurrenceBin, n_bins + 1);
  g_autofree RecurrenceQuery *queries = g_new0 (RecurrenceQuery, n);
  g_autofree Goal *goals = g_new0 (Goal, n);
  Search search = { shape, rate, thresholds, queries,
                    goals, bins, n_bins,     get_sample_size (shape, for_gpus && n == 1) };
  double work_left = recurrence_select_work (shape) * (double) n;

  for (gsize p = 0; p < n; p++)
    queries[p] = (RecurrenceQuery){ plots[p].x_first, plots[p].y_first };
  if (!assay_job_for_each (job, n, 0, bracket_plot, &search, error))
    return FALSE;

  for (gsize open = drop_settled (&search, n); open > 0; open = drop_settled (&search, open))
    {
      const double work = WORK_OF_PASS * recurrence_count_work (shape) * (double) open;
      RecurrenceTiling tiling = { shape,
                                  queries,
                                  open,
                                  .task = { .bins = n_bins },
                                  .work = MIN (work, work_left),
                                  .merger =
                                      &(RecurrenceMerger){ begin_plot, add_tile, NULL, end_plot },
                                  .data = &search };

      work_left -= tiling.work;
      if (!recurrence_tiling_run (&tiling, job, error))
        return FALSE;
    }
  assay_job_advance (job, work_left);
  return TRUE;
}
