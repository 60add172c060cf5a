/* The scores against their definitions, on labels that no fit need have made. */
#include <math.h>

#include "base/random.h"
#include "mining/scores.h"

#define N_FITS 3

typedef struct
{
  gsize n, d;
  double *values; /* Row after row. */
  MiningRows *rows;
  ClusterFit fits[N_FITS];
} Sample;

static void
add_up (ClusterFit *fit, const Sample *sample)
{
  const gsize d = sample->d;

  for (gsize i = 0; i < sample->n; i++)
    fit->sizes[fit->labels[i]]++;
  for (gsize i = 0; i < sample->n; i++)
    for (gsize j = 0; j < d; j++)
      fit->means[fit->labels[i] * d + j] +=
          sample->values[i * d + j] / (double) fit->sizes[fit->labels[i]];
  for (gsize i = 0; i < sample->n; i++)
    {
      double square = 0;

      for (gsize j = 0; j < d; j++)
        square += pow (sample->values[i * d + j] - fit->means[fit->labels[i] * d + j], 2);
      fit->scatters[fit->labels[i]] += square;
      fit->spreads[fit->labels[i]] += sqrt (square);
    }
}

/* The fits have one cluster, three, and nine of which some are small or empty. */
static void
sample_init (Sample *self, AssayJob *job, gsize n, gsize d)
{
  static const gsize ks[N_FITS] = { 1, 3, 9 };
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);

  *self = (Sample){ n, d, g_new0 (double, n *d) };
  for (gsize j = 0; j < d; j++)
    {
      double *cells = g_new (double, n);

      for (gsize i = 0; i < n; i++)
        cells[i] = self->values[i * d + j] = assay_random_normal (j, i) + 2.0 * (double) (i % 3);
      g_ptr_array_add (columns, assay_column_new_numbers ("x", NULL, cells, n));
    }
  self->rows = mining_rows_new (job, (const AssayColumn *const *) columns->pdata, d, FALSE, NULL);

  for (gsize f = 0; f < N_FITS; f++)
    {
      const gsize k = ks[f];
      ClusterFit *fit = &self->fits[f];

      *fit = (ClusterFit){ k,
                           .labels = g_new0 (guint32, n),
                           .sizes = g_new0 (guint64, k),
                           .means = g_new0 (double, k *d),
                           .scatters = g_new0 (double, k),
                           .spreads = g_new0 (double, k) };
      for (gsize i = 0; i < n; i++)
        fit->labels[i] = k < 9 ? i % k : (guint32) __builtin_ctzll (assay_random (99, i) | 256);
      add_up (fit, self);
    }
}

static void
sample_clear (Sample *self)
{
  for (ClusterFit *fit = self->fits; fit < self->fits + N_FITS; fit++)
    {
      g_free (fit->labels);
      g_free (fit->sizes);
      g_free (fit->means);
      g_free (fit->scatters);
      g_free (fit->spreads);
    }
  mining_rows_free (self->rows);
  g_free (self->values);
}

static void
assert_close (double actual, double expected)
{
  g_assert_cmpint (!isnan (actual), ==, !isnan (expected));
  if (!isnan (expected))
    g_assert_cmpfloat_with_epsilon (actual, expected, 1e-11 * MAX (fabs (expected), 1));
}

static void
test_reference (void)
{
  g_autoptr (AssayJob) job = assay_job_new (3, NULL);
  static const gsize shapes[][2] = { { 1, 1 },  { 3, 2 },   { 31, 1 },
                                     { 32, 3 }, { 33, 17 }, { 300, 4 } };

  for (gsize s = 0; s < G_N_ELEMENTS (shapes); s++)
    {
      Sample sample;

      sample_init (&sample, job, shapes[s][0], shapes[s][1]);

      g_autoptr (ScoresSilhouettes) silhouettes = scores_measure_silhouettes (
          job, sample.rows, &(ClusterFits){ sample.fits, N_FITS }, 1000, NULL);

      for (gsize f = 0; f < N_FITS; f++)
        {
          const ClusterFit *fit = &sample.fits[f];
          const ScoresReference expected =
              scores_reference (sample.values, sample.n, sample.d, fit->labels, fit->k);
          double davies_bouldin = 0;

          g_assert_true (scores_davies_bouldin (job, sample.rows, fit, &davies_bouldin, NULL));
          assert_close (silhouettes->means[f], expected.silhouette);
          assert_close (scores_calinski_harabasz (sample.rows, fit), expected.calinski_harabasz);
          assert_close (davies_bouldin, expected.davies_bouldin);
        }
      sample_clear (&sample);
    }
}

/* A sample's score is that of its rows alone, and has the same bits on one thread. */
static void
test_sample (void)
{
  g_autoptr (AssayJob) job = assay_job_new (3, NULL);
  enum
  {
    ROWS = 200,
    DRAWN = 150
  };
  g_autoptr (AssayJob) lone = assay_job_new (1, NULL);
  double values[DRAWN];
  guint32 labels[DRAWN];
  Sample sample;

  sample_init (&sample, job, ROWS, 1);

  const ClusterFits fits = { sample.fits, N_FITS };
  g_autoptr (ScoresSilhouettes) drawn =
      scores_measure_silhouettes (job, sample.rows, &fits, DRAWN, NULL);

  g_autoptr (ScoresSilhouettes) again =
      scores_measure_silhouettes (lone, sample.rows, &fits, DRAWN, NULL);

  g_assert_cmpuint (drawn->n, ==, DRAWN);
  g_assert_cmpuint (drawn->rows[DRAWN - 1], >, DRAWN);
  for (gsize i = 0; i < DRAWN; i++)
    {
      g_assert_cmpuint (drawn->rows[i], <, i + 1 < DRAWN ? drawn->rows[i + 1] : ROWS);
      values[i] = sample.values[drawn->rows[i]];
      labels[i] = sample.fits[2].labels[drawn->rows[i]];
    }
  assert_close (drawn->means[2], scores_reference (values, DRAWN, 1, labels, 9).silhouette);
  g_assert_cmpfloat (drawn->means[2], ==, again->means[2]);
  sample_clear (&sample);
}

/* Cells are then cut short, as long ones are. */
static void
test_tiny_pieces (void)
{
  g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);
  test_reference ();
  g_unsetenv ("ASSAY_TINY_PIECES");
}

static void
test_portable (void)
{
  g_setenv ("ASSAY_SIMD", "portable", TRUE);
  test_reference ();
  g_unsetenv ("ASSAY_SIMD");
}

static void
test_choice (void)
{
  ClusterFit fits[] = {
    { .inertia = 100 }, { .inertia = 50 }, { .inertia = 30 }, { .inertia = 25 }, { .inertia = 20 }
  };
  double depths[G_N_ELEMENTS (fits)];

  scores_measure_elbows (&(ClusterFits){ fits, 5 }, depths);
  g_assert_cmpfloat (depths[1], ==, 30);
  g_assert_cmpfloat (depths[2], ==, 30);
  g_assert_cmpint (scores_find_best (depths, 5, FALSE), ==, 1);
  g_assert_cmpint (scores_find_best (depths, 5, TRUE), ==, 3);

  scores_measure_elbows (&(ClusterFits){ fits, 2 }, depths);
  g_assert_cmpint (scores_find_best (depths, 2, FALSE), ==, -1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/scores/reference", test_reference);
  g_test_add_func ("/scores/tiny-pieces", test_tiny_pieces);
  g_test_add_func ("/scores/portable", test_portable);
  g_test_add_func ("/scores/sample", test_sample);
  g_test_add_func ("/scores/choice", test_choice);
  return g_test_run ();
}
