/* The FFT and its peaks against the plain DFT, and bit for bit between the backends. */
#include "base/random.h"
#include "beat/peaks.h"
#include "beat/picture.h"
#include "beat/reference.h"
#include "data/column-private.h"
#include "engine/round.h"
#include "support/backends.h"

typedef enum
{
  NOISE,   /* Every bin gets its turn as the peak. */
  REAL,    /* Each peak ties with its mirror image. */
  IMPULSES /* Flat spectra, and windows with nothing in them. */
} Kind;

typedef struct
{
  BeatMethod method;
  BeatSweeps sweeps;
  double *i, *q;
  AssayColumn *i_column, *q_column;
} Problem;

static gboolean
read_values (gpointer source, guint index, gsize first, gsize rows, double *values, GError **error)
{
  for (gsize k = 0; k < rows; k++)
    values[k] = ((const double *) source)[first + k];
  return TRUE;
}

/* Three sweeps. I is in memory, and Q is read as if from a file. */
static Problem
make_problem (BeatMethod method, gsize step, gsize windows, Kind kind)
{
  const gsize lengths[] = { method.window + step / 2, method.window + windows * step - 1,
                            method.window + step };
  const gsize rows = lengths[0] + lengths[1] + lengths[2];
  Problem self = { method, .i = g_new (double, rows), .q = g_new (double, rows) };

  for (gsize t = 0; t < rows; t++)
    {
      self.i[t] = kind == IMPULSES ? t % 50 == 7 : 0.3 + assay_random_normal (method.bins, t);
      self.q[t] = kind == NOISE ? assay_random_normal (method.window + 1000, t) : 0;
    }
  self.i_column = assay_column_new_numbers ("I", NULL, self.i, rows);
  self.q_column = assay_column_new_streamed ("Q", NULL, ASSAY_COLUMN_NUMBER, rows, read_values,
                                             self.q, 0, g_free);
  g_assert_true (beat_sweeps_init (&self.sweeps, lengths, 3, method.window, step, NULL));
  g_assert_cmpuint (self.sweeps.windows, ==, windows + 3);
  return self;
}

static void
problem_clear (Problem *self)
{
  assay_column_unref (self->i_column);
  assay_column_unref (self->q_column);
  beat_sweeps_clear (&self->sweeps);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Problem, problem_clear)

/* The beats, and then the powers. */
static double *
solve (const Problem *self, AssayJob *job)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BeatPlan) plan = beat_plan_new (&self->method, job, &error);
  double *found = g_new (double, 2 * self->sweeps.windows);
  const BeatPeaks peaks = { { plan, &self->sweeps, self->i_column, self->q_column },
                            found,
                            found + self->sweeps.windows };

  g_assert_no_error (error);
  beat_peaks_find (&peaks, job, &error);
  g_assert_no_error (error);
  return found;
}

static void
assert_same_as_portable (const Problem *self, const double *found)
{
  const gboolean was_portable = g_getenv ("ASSAY_SIMD") != NULL;
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);

  g_setenv ("ASSAY_SIMD", "portable", TRUE);
  g_autofree double *expected = solve (self, job);
  if (!was_portable)
    g_unsetenv ("ASSAY_SIMD");

  for (gsize k = 0; k < 2 * self->sweeps.windows; k++)
    if (!isnan (found[k]) || !isnan (expected[k]))
      g_assert_cmpfloat (found[k], ==, expected[k]);
}

static void
assert_near_reference (const Problem *self, const double *found)
{
  const BeatMethod *method = &self->method;
  g_autofree double *powers = g_new (double, method->bins);
  gsize w = 0;

  for (const BeatSweep *sweep = self->sweeps.items; sweep < self->sweeps.items + 3; sweep++)
    for (gsize start = 0; start + method->window <= sweep->rows; start += self->sweeps.step, w++)
      {
        const gsize row = sweep->first_row + start;
        double power;

        beat_powers_reference (method, self->i + row, self->q + row, powers);

        const double beat = beat_peak_reference (method, powers, &power);
        g_assert_cmpfloat (fabs (found[self->sweeps.windows + w] - power), <=, 1e-12 * power);
        g_assert_cmpint (isnan (found[w]) != 0, ==, isnan (beat) != 0);
        if (isnan (beat))
          continue;
        g_assert_cmpfloat (fabs (remainder (found[w] - beat, method->rate)), <,
                           1e-7 * method->rate / method->bins);
        g_assert_true (found[w] >= -method->rate / 2 && found[w] < method->rate / 2);
      }
}

static void
check (AssayJob *job, BeatMethod method, gsize step, gsize windows, Kind kind)
{
  g_auto (Problem) problem = make_problem (method, step, windows, kind);

  g_test_message ("window %u, nfft %u, step %zu", method.window, method.bins, step);

  g_autofree double *found = solve (&problem, job);
  assert_near_reference (&problem, found);
  assert_same_as_portable (&problem, found);
}

static void
test_every_length (AssayJob *job)
{
  for (guint bins = 2; bins <= 130; bins++)
    {
      const guint window = bins % 3 == 0 ? bins : 2 + assay_random (1, bins) % (bins - 1);
      const BeatMethod method = { window, bins, 1000, bins % 4 > 0, bins % 5 > 0, bins % 7 > 0 };

      check (job, method, 1 + bins % 11, 3, NOISE);
    }
}

static void
test_shapes (AssayJob *job)
{
  static const struct
  {
    guint window, bins;
    gsize step, windows;
  } shapes[] = {
    { 64, 512, 8, 70 },  { 100, 800, 12, 9 },  { 64, 509, 64, 9 },   { 33, 1001, 40, 6 },
    { 16, 16, 33, 20 },  { 16, 64, 1000, 9 },  { 5, 4099, 1, 6 },    { 3, 20480, 2, 2 },
    { 343, 343, 50, 2 }, { 600, 625, 100, 1 }, { 729, 1458, 90, 1 },
  };

  for (gsize s = 0; s < G_N_ELEMENTS (shapes); s++)
    {
      const gboolean is_padded_far = shapes[s].bins > 100 * shapes[s].window;

      /* There the parabola's three points differ by little more than their rounding. */
      check (job, (BeatMethod){ shapes[s].window, shapes[s].bins, 2e8, TRUE, TRUE, !is_padded_far },
             shapes[s].step, shapes[s].windows, NOISE);
    }
}

static void
test_ties (AssayJob *job)
{
  static const guint lengths[] = { 32, 35, 37, 256 };

  for (gsize k = 0; k < G_N_ELEMENTS (lengths); k++)
    {
      check (job, (BeatMethod){ 32, lengths[k], 1, TRUE, TRUE, TRUE }, 9, 12, REAL);
      check (job, (BeatMethod){ 32, lengths[k], 1, FALSE, FALSE, TRUE }, 9, 12, IMPULSES);
    }
}

/* Too long for the reference, and for a GPU's shared memory; but a tone's answer is known. */
static void
test_long_windows (AssayJob *job)
{
  static const guint shapes[][2] = {
    { 2048, 4096 }, { 4096, 8192 }, { 2100, 6300 }, { 3000, 5003 }
  };

  for (gsize s = 0; s < G_N_ELEMENTS (shapes); s++)
    {
      const gsize bins = shapes[s][1], bin = bins / 3;
      g_auto (Problem) problem =
          make_problem ((BeatMethod){ shapes[s][0], bins, bins, TRUE, TRUE, TRUE }, 5, 3, NOISE);

      for (gsize t = 0; t < assay_column_get_rows (problem.i_column); t++)
        {
          problem.i[t] = 40 + 3 * cos (2 * G_PI * (t * bin % bins) / bins);
          problem.q[t] = 10 - 3 * sin (2 * G_PI * (t * bin % bins) / bins);
        }

      g_autofree double *found = solve (&problem, job);
      for (gsize w = 0; w < problem.sweeps.windows; w++)
        {
          g_assert_cmpfloat_with_epsilon (found[w], -(double) bin, 1e-7);
          g_assert_cmpfloat_with_epsilon (found[problem.sweeps.windows + w], 9, 1e-9);
        }
      assert_same_as_portable (&problem, found);
    }
}

/* Tones on bins, or a tone between two, whose powers differ by 1e-3 down to nothing. Floats cannot
 * tell most of them apart, nor hold most of the scales. */
static void
test_near_ties (AssayJob *job)
{
  static const guint shapes[][2] = { { 64, 512 }, { 105, 420 }, { 30, 9000 }, { 4096, 16384 } };
  static const double scales[] = { 1, 1e140, 1e-110, 1e-158, 1e-200 };

  for (gsize trial = 0; trial < 60; trial++)
    {
      const guint window = shapes[trial % 4][0], bins = shapes[trial % 4][1];
      const gsize tones = 1 + trial / 4 % 3 * (trial % 7);
      const BeatMethod method = { window, bins, 1, trial % 3 == 0, trial % 8 < 4, TRUE };
      g_auto (Problem) problem = make_problem (method, window, 12, IMPULSES);

      for (gsize t = 0; t < assay_column_get_rows (problem.i_column); t++)
        {
          const gsize stretch = (t + window / 2) / window;
          const double gap = pow (0.1, 3 + (double) stretch) * assay_random_normal (trial, stretch);

          problem.i[t] = problem.q[t] = method.detrend ? 1e3 * scales[trial % 5] : 0;
          for (gsize tone = 1; tone <= tones; tone++)
            {
              const double cycles =
                  2.0 * (double) tone / window + (tones > 1 ? 0 : (0.5 + gap) / bins);
              const double size = scales[trial % 5] * (1 + gap * (double) tone);

              problem.i[t] += size * cos (2 * G_PI * cycles * (double) t);
              problem.q[t] += size * sin (2 * G_PI * cycles * (double) t);
            }
        }

      g_autofree double *found = solve (&problem, job);
      assert_same_as_portable (&problem, found);
    }
}

/* Several batches in a GPU's piece, and several pieces. */
static void
test_many_windows (AssayJob *job)
{
  const gsize windows = assay_tiny_pieces () ? 40 : assay_job_uses_gpu (job) ? 300000 : 20000;
  g_auto (Problem) problem =
      make_problem ((BeatMethod){ 64, 512, 2e8, TRUE, TRUE, TRUE }, 8, windows, NOISE);
  g_autofree double *found = solve (&problem, job);

  assert_same_as_portable (&problem, found);
}

static double
get_reference_decibels (const Problem *self, gsize window, gsize first_bin, gsize bins)
{
  const gsize row = self->sweeps.items[1].first_row + window * self->sweeps.step;
  g_autofree double *powers = g_new (double, self->method.bins);
  double highest = 0;

  beat_powers_reference (&self->method, self->i + row, self->q + row, powers);
  for (gsize k = first_bin; k < first_bin + bins; k++)
    highest = fmax (highest, powers[k % self->method.bins]);
  return 10 * log10 (highest);
}

static AssayRaster *
make_raster (const Problem *self, double (*place) (double))
{
  const BeatSweep *sweep = &self->sweeps.items[1];
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);
  g_autoptr (BeatPlan) plan = beat_plan_new (&self->method, job, NULL);
  const BeatSignal signal = { plan, &self->sweeps, self->i_column, self->q_column };
  double *x = g_new (double, sweep->windows);

  for (gsize w = 0; w < sweep->windows; w++)
    x[w] = place (w);

  g_autoptr (AssayColumn) positions = assay_column_new_numbers ("x", NULL, x, sweep->windows);
  return beat_raster_new ((AssayRasterInfo){ 0 }, job, &signal, sweep, positions, 1);
}

static double
negate (double x)
{
  return -x;
}

static void
test_picture (void)
{
  static const AssayRegion regions[] = { { 0, 0, 30, 45, 30, 45 }, { 3, 5, 21, 36, 7, 9 } };
  static const BeatMethod methods[] = { { 15, 45, 90, TRUE, TRUE }, { 15, 47, 94, TRUE, TRUE } };

  for (int variant = 0; variant < 8; variant++)
    {
      const gboolean falling = variant / 4;
      const AssayRegion *region = &regions[variant % 2];
      const gsize across = region->columns / region->width, up = region->rows / region->height;
      g_auto (Problem) problem = make_problem (methods[variant / 2 % 2], 4, 30, NOISE);
      g_autoptr (AssayRaster) raster = make_raster (&problem, falling ? negate : fabs);
      float values[30 * 45];

      g_assert_cmpuint (assay_raster_get_info (raster)->columns, ==, 30);
      g_assert_cmpfloat (assay_raster_get_info (raster)->y_min, ==, -problem.method.rate / 2);
      g_assert_true (assay_raster_render (raster, region, values, NULL, NULL));

      for (gsize k = 0; k < (gsize) region->width * region->height; k++)
        {
          const gsize first = region->column + k % region->width * across;
          const gsize bin = region->row + k / region->width * up;
          double expected = -INFINITY;

          for (gsize cell = first; cell < first + across; cell++)
            expected = fmax (
                expected, get_reference_decibels (&problem, falling ? 29 - cell : cell, bin, up));
          g_assert_cmpfloat_with_epsilon (values[k], expected, 1e-4);
        }
    }
}

static void
test_uneven_picture (void)
{
  g_auto (Problem) problem = make_problem ((BeatMethod){ 16, 32, 1, TRUE, TRUE }, 4, 20, NOISE);
  g_autoptr (AssayRaster) raster = make_raster (&problem, sqrt);
  const AssayRasterInfo *info = assay_raster_get_info (raster);

  g_assert_cmpuint (info->rows, ==, 33);

  /* The top row repeats the bottom one. The cell under a window's position shows that window. */
  for (gsize w = 0; w < 20; w++)
    {
      const gsize cell = (sqrt (w) - info->x_min) / (info->x_max - info->x_min) * info->columns;
      float value;

      g_assert_true (
          assay_raster_render (raster, &(AssayRegion){ cell, 32, 1, 1, 1, 1 }, &value, NULL, NULL));
      g_assert_cmpfloat_with_epsilon (value, get_reference_decibels (&problem, w, 32, 1), 1e-4);
    }
}

static void
test_logarithm (void)
{
  for (guint64 k = 0; k < 10000; k++)
    {
      const double x = exp (-pow (10, 15 * assay_random_uniform (3, k) - 13));

      g_assert_cmpfloat (fabs (beat_log (x) - log (x)), <=, 1e-15 * fabs (log (x)));
    }
}

/* The passes fit their array whatever the sizes. */
static void
test_largest_outlines (void)
{
  static const guint lengths[] = { BEAT_MAX_BINS, 8388593, 4782969, 5764801, 1953125, 7971615 };

  for (gsize k = 0; k < G_N_ELEMENTS (lengths); k++)
    for (guint window = 2; window <= BEAT_MAX_WINDOW; window *= 2)
      {
        const BeatTransform outline = beat_plan_outline (&(BeatMethod){ window, lengths[k], 1 });

        g_assert_cmpuint (outline.n_passes, <=, BEAT_MAX_PASSES);
        g_assert_cmpuint (outline.length, >=, window);
        g_assert_cmpuint ((gsize) outline.slices * outline.slice_bins, >=, lengths[k]);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_backend_tests ("/beat/peaks/every-length", test_every_length);
  add_backend_tests ("/beat/peaks/shapes", test_shapes);
  add_backend_tests ("/beat/peaks/ties", test_ties);
  add_backend_tests ("/beat/peaks/near-ties", test_near_ties);
  add_backend_tests ("/beat/peaks/long-windows", test_long_windows);
  add_backend_tests ("/beat/peaks/many-windows", test_many_windows);
  g_test_add_func ("/beat/peaks/logarithm", test_logarithm);
  g_test_add_func ("/beat/peaks/largest-outlines", test_largest_outlines);
  g_test_add_func ("/beat/picture/even", test_picture);
  g_test_add_func ("/beat/picture/uneven", test_uneven_picture);
  return g_test_run ();
}
