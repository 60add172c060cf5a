/* A step is three passes over slices of the rows: the residuals and their histogram, the few in the
 * bin of the h-th, and the sums. */
#include "regression/lts/fast-rows.h"

#include <string.h>

#include "base/select.h"
#include "base/shared.h"

/* 32 bins to an octave, over 16 octaves about a guess. The end bins take the rest. */
#define BIN_SHIFT 47
#define LEAST_GUESS_SAMPLE 9
#define MOST_GUESS_SAMPLE 256

ASSAY_SHARED_BODY gint64
get_bits (double residual)
{
  gint64 bits;

  memcpy (&bits, &residual, sizeof bits);
  return bits & G_MAXINT64;
}

ASSAY_SHARED_BODY void
measure_chunk (const LtsStep *self, gsize first, gsize n, guint32 *counts)
{
  const double *y = self->set->y + first, intercept = self->coefficients[0];
  const gint32 first_bin = (gint32) self->first_bin;
  double *restrict residuals = self->residuals + first;
  gint32 bins[LTS_CHUNK];

  for (gsize i = 0; i < n; i++)
    residuals[i] = y[i] - intercept;
  for (gsize c = 1; c < self->p; c++)
    {
      const double *x = self->set->x + (c - 1) * self->set->n + first;
      const double slope = self->coefficients[c];

      for (gsize i = 0; i < n; i++)
        residuals[i] -= slope * x[i];
    }
  for (gsize i = 0; i < n; i++)
    {
      residuals[i] = lts_tame (residuals[i]);

      const gint32 bin = (gint32) ((guint64) get_bits (residuals[i]) >> BIN_SHIFT) - first_bin;
      const gint32 raised = MAX (bin, 0);
      bins[i] = MIN (raised, LTS_BINS - 1);
    }
  for (gsize i = 0; i < n; i++)
    counts[bins[i]]++;
}

ASSAY_SHARED_BODY double
fold (double *lanes)
{
#pragma GCC unroll 5
  for (gsize half = LTS_LANES / 2; half > 0; half /= 2)
    for (gsize i = 0; i < half; i++)
      lanes[i] += lanes[i + half];
  return lanes[0];
}

typedef double Quad __attribute__ ((vector_size (32), aligned (8), may_alias));

/* `n` is a multiple of the lanes, which stay in registers and are folded as by fold(). */
ASSAY_SHARED_BODY double
dot (const double *a, const double *b, gsize n)
{
  Quad lanes[LTS_LANES / 4] = { 0 };

  for (gsize i = 0; i < n; i += LTS_LANES)
#pragma GCC unroll 8
    for (gsize q = 0; q < LTS_LANES / 4; q++)
      lanes[q] += *(const Quad *) (a + i + 4 * q) * *(const Quad *) (b + i + 4 * q);

  const Quad last = ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6]))
                    + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
  return (last[0] + last[2]) + (last[1] + last[3]);
}

ASSAY_SHARED_BODY void
sum_chunk (const LtsStep *self, gsize first, gsize n, double *columns)
{
  const gsize p = self->p, padded = assay_round_up (n, LTS_LANES);
  const gint64 threshold = get_bits (self->threshold);
  const gint64 tied = (gint64) self->tied_rows - (gint64) first;
  const double *residuals = self->residuals + first;
  double *ones = columns, *kept = columns + p * padded;
  double *sums = self->chunk_sums + first / LTS_CHUNK * lts_count_entries (p);

  for (gint64 i = 0; i < (gint64) n; i++)
    {
      const double residual = residuals[i];
      const gboolean inside = get_bits (residual) < threshold + (i < tied);

      ones[i] = inside ? 1 : 0;
      kept[i] = inside ? residual : 0;
    }
  for (gsize c = 1; c < p; c++)
    {
      const double *x = self->set->x + (c - 1) * self->set->n + first;
      double *column = columns + c * padded;

      for (gsize i = 0; i < n; i++)
        column[i] = ones[i] * x[i];
    }
  for (gsize c = 0; n < padded && c <= p; c++)
    memset (columns + c * padded + n, 0, (padded - n) * sizeof (double));

  for (gsize a = 0; a <= p; a++)
    for (gsize b = 0; b <= a; b++)
      *sums++ = dot (columns + a * padded, columns + b * padded, padded);
}

ASSAY_SHARED_BODY void
gather_rows (const LtsStep *self, gsize first, gsize end, double *nearby)
{
  const gint64 bin = self->first_bin + self->bin;
  const guint64 low = self->bin == 0 ? 0 : (guint64) bin << BIN_SHIFT;
  const guint64 high = self->bin == LTS_BINS - 1 ? G_MAXINT64 : (guint64) (bin + 1) << BIN_SHIFT;
  const double *residuals = self->residuals;

  for (gsize i = first; i < end; i++)
    if ((guint64) get_bits (residuals[i]) - low < high - low)
      *nearby++ = fabs (residuals[i]);
}

typedef enum
{
  MEASURE,
  GATHER,
  SUM,
} Pass;

ASSAY_SHARED_BODY void
pass_slice (const LtsStep *self, Pass pass, gsize index, guint thread)
{
  const gsize first = index * self->slice_rows, end = MIN (first + self->slice_rows, self->set->n);
  double *columns = self->columns + thread * (self->p + 1) * LTS_CHUNK;
  LtsSlice *slice = &self->slices[index];

  if (pass == GATHER)
    gather_rows (self, first, end, self->nearby + slice->first_nearby);
  if (pass == MEASURE)
    memset (slice->counts, 0, sizeof slice->counts);
  for (gsize row = first; pass != GATHER && row < end; row += LTS_CHUNK)
    if (pass == MEASURE)
      measure_chunk (self, row, MIN (LTS_CHUNK, end - row), slice->counts);
    else
      sum_chunk (self, row, MIN (LTS_CHUNK, end - row), columns);
}

ASSAY_AVX2 static void
pass_slice_avx2 (const LtsStep *self, Pass pass, gsize index, guint thread)
{
  pass_slice (self, pass, index, thread);
}

typedef struct
{
  const LtsStep *step;
  Pass pass;
} Task;

static gboolean
do_slice (gpointer data, gsize index, guint thread, GError **error)
{
  const Task *task = data;

  if (task->step->avx2)
    pass_slice_avx2 (task->step, task->pass, index, thread);
  else
    pass_slice (task->step, task->pass, index, thread);
  return TRUE;
}

static gboolean
run_pass (const LtsStep *self, Pass pass, AssayJob *job, gboolean shared, GError **error)
{
  Task task = { self, pass };

  if (shared)
    return assay_job_for_each (job, self->n_slices, 0, do_slice, &task, error);
  for (gsize index = 0; index < self->n_slices; index++)
    if ((index > 0 && !assay_job_check (job, error)) || !do_slice (&task, index, 0, error))
      return FALSE;
  return TRUE;
}

static void
place_bins (LtsStep *self)
{
  const gsize n = self->set->n;
  const gsize count = CLAMP (n / LTS_CHUNK, LEAST_GUESS_SAMPLE, MOST_GUESS_SAMPLE);
  double distances[MOST_GUESS_SAMPLE];

  for (gsize i = 0; i < count; i++)
    distances[i] = fabs (lts_get_residual (self->set, self->p, self->coefficients, i * n / count));

  const double guess = assay_select (distances, count, (self->set->h - 1) * count / n);
  self->first_bin = MAX ((get_bits (guess) >> BIN_SHIFT) - LTS_BINS / 2, 0);
}

/* Gives the number of rows in the bin of the h-th, and how many of them are wanted. */
static gsize
find_bin (LtsStep *self, gsize *wanted)
{
  guint32 totals[LTS_BINS];
  const guint32 *counts = self->slices[0].counts;
  gsize nearby = 0, bin = 0, left = self->set->h;

  if (self->n_slices > 1)
    {
      counts = memcpy (totals, counts, sizeof totals);
      for (gsize s = 1; s < self->n_slices; s++)
        for (gsize b = 0; b < LTS_BINS; b++)
          totals[b] += self->slices[s].counts[b];
    }
  for (; counts[bin] < left; bin++)
    left -= counts[bin];

  for (LtsSlice *slice = self->slices; slice < self->slices + self->n_slices; slice++)
    {
      slice->first_nearby = nearby;
      nearby += slice->counts[bin];
    }
  self->bin = (gint64) bin;
  *wanted = left;
  return nearby;
}

static void
find_threshold (LtsStep *self, gsize nearby, gsize wanted)
{
  const double threshold = assay_select (self->nearby, nearby, wanted - 1);
  gsize ties_kept = 0, ties_left_out = 0, row = 0;

  for (gsize i = 0; i < wanted; i++)
    ties_kept += self->nearby[i] == threshold;
  for (gsize i = wanted; i < nearby; i++)
    ties_left_out += self->nearby[i] == threshold;
  for (; ties_left_out > 0 && ties_kept > 0; row++)
    ties_kept -= fabs (self->residuals[row]) == threshold;

  self->threshold = threshold;
  self->tied_rows = ties_left_out > 0 ? row : self->set->n;
}

static void
add_chunks (const LtsStep *self)
{
  const gsize entries = lts_count_entries (self->p), chunks = lts_count_chunks (self->set->n);

  if (chunks == 1)
    memcpy (self->algebra, self->chunk_sums, entries * sizeof (double));
  for (gsize entry = 0; chunks > 1 && entry < entries; entry++)
    {
      double lanes[LTS_LANES] = { 0 };

      for (gsize chunk = 0; chunk < chunks; chunk++)
        lanes[chunk % LTS_LANES] += self->chunk_sums[chunk * entries + entry];
      self->algebra[entry] = fold (lanes);
    }
}

gboolean
lts_sum_nearest (LtsStep *self, AssayJob *job, gboolean shared, GError **error)
{
  gsize wanted;

  place_bins (self);
  if (!run_pass (self, MEASURE, job, shared, error))
    return FALSE;

  const gsize nearby = find_bin (self, &wanted);
  if (!run_pass (self, GATHER, job, shared, error))
    return FALSE;
  find_threshold (self, nearby, wanted);
  if (!run_pass (self, SUM, job, shared, error))
    return FALSE;
  add_chunks (self);
  return TRUE;
}
