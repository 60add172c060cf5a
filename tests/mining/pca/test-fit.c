/* Principal components against their reference, and against each other on every device. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/random.h"
#include "engine/job-private.h"
#include "mining/pca/reference.h"
#include "mining/pca/sums.h"
#include "support/backends.h"

typedef struct
{
  gsize n, d, k;
  double offset;
  gboolean scale;
  gsize rank; /* Or 0 for full. */
} Shape;

static double
make_cell (const Shape *shape, gsize i, gsize j)
{
  if (shape->rank > 0)
    return round (8 * assay_random_normal (j % shape->rank, i % (2 * shape->rank)));
  return shape->offset + assay_random_normal (j + 1, i) * (1 + (double) j / 4)
         + assay_random_normal (0, i) * cos ((double) j);
}

static MiningRows *
make_rows (const Shape *shape)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);

  for (gsize j = 0; j < shape->d; j++)
    {
      double *values = g_new (double, shape->n);

      for (gsize i = 0; i < shape->n; i++)
        values[i] = make_cell (shape, i, j);
      g_ptr_array_add (columns, assay_column_new_numbers ("x", NULL, values, shape->n));
    }
  return mining_rows_new (job, (const AssayColumn *const *) columns->pdata, shape->d, shape->scale,
                          NULL);
}

static Pca *
must_fit (AssayJob *job, const MiningRows *rows, gsize k)
{
  g_autoptr (GError) error = NULL;
  Pca *pca = pca_fit (job, rows, k, &error);

  g_assert_no_error (error);
  return pca;
}

static void
assert_close (const double *a, const double *b, gsize n, double tolerance)
{
  for (gsize i = 0; i < n; i++)
    g_assert_cmpfloat_with_epsilon (a[i], b[i], tolerance);
}

static void
assert_identical (const Pca *a, const Pca *b, gsize n)
{
  g_assert_cmpmem (a->loadings, a->k * a->d * sizeof (double), b->loadings,
                   b->k * b->d * sizeof (double));
  for (gsize c = 0; c < a->k; c++)
    g_assert_cmpmem (a->scores[c], n * sizeof (double), b->scores[c], n * sizeof (double));
}

static void
test_matches_reference (AssayJob *job)
{
  static const Shape shapes[] = {
    { 2, 1, 1 },
    { 2, 5, 1 },
    { 3, 2, 2 },
    { 9, 9, 8 },
    { 129, 7, 7 },
    { 513, 17, 17, .scale = TRUE },
    { 300, 40, 2 },
    { 12, 41, 11 },
    { 20, 33, 4, .scale = TRUE },
    { 700, 3, 3, 1.7e9 },
    { 700, 3, 3, -1e14 },
    { 6, 20, 5, 1e14 },
    { 2 * PCA_SLAB + 1, 10, 3 },
  };

  for (const Shape *shape = shapes; shape < shapes + G_N_ELEMENTS (shapes); shape++)
    {
      g_autoptr (MiningRows) rows = make_rows (shape);
      g_autofree double *cells = g_new (double, shape->n * shape->d);

      g_assert_true (mining_rows_read (rows, 0, shape->n, cells, shape->n, NULL));

      g_autoptr (Pca) expected = pca_reference (cells, shape->n, shape->d, shape->k);
      g_autoptr (Pca) pca = must_fit (job, rows, shape->k);

      assert_close (pca->variances, expected->variances, shape->k, 1e-14 * expected->variances[0]);
      assert_close (&pca->total_variance, &expected->total_variance, 1,
                    1e-14 * pca->total_variance);
      assert_close (pca->loadings, expected->loadings, shape->k * shape->d, 1e-11);
      for (gsize c = 0; c < shape->k; c++)
        assert_close (pca->scores[c], expected->scores[c], shape->n, 1e-10);
    }
}

/* Where variances tie, only the properties of the components are defined. */
static void
assert_sound (const Pca *pca, gsize n)
{
  for (gsize a = 0; a < pca->k; a++)
    for (gsize b = a > 3 ? a - 3 : 0; b <= a; b++)
      {
        double overlap = 0, covariance = 0;

        for (gsize j = 0; j < pca->d; j++)
          overlap += pca->loadings[a * pca->d + j] * pca->loadings[b * pca->d + j];
        for (gsize i = 0; i < n; i++)
          covariance += pca->scores[a][i] * pca->scores[b][i] / (double) (n - 1);
        g_assert_cmpfloat_with_epsilon (overlap, a == b, 1e-10);
        g_assert_cmpfloat_with_epsilon (covariance, a == b ? pca->variances[a] : 0,
                                        1e-12 * pca->variances[0]);
        g_assert_cmpfloat (pca->variances[a], <=, pca->variances[b]);
      }
}

static const Shape hard_shapes[] = {
  { 60, 20, 20, .rank = 3 },
  { 20, 60, 19, .rank = 3 },
  { 10, PCA_SLAB + 130, 3 },
  { 3 * PCA_SLAB + 77, 12, 12, .scale = TRUE },
  { 150, 70, 66 },
  { 1040, 139, 4 },
  { 1037, 21, 1, .scale = TRUE },
};

static void
test_same_bits (AssayJob *job)
{
  g_autoptr (AssayJob) alone = assay_job_new (1, NULL);

  for (const Shape *shape = hard_shapes; shape < hard_shapes + G_N_ELEMENTS (hard_shapes); shape++)
    {
      g_autoptr (MiningRows) rows = make_rows (shape);
      g_autoptr (Pca) pca = must_fit (job, rows, shape->k);
      g_autofree char *simd = g_strdup (g_getenv ("ASSAY_SIMD"));

      g_setenv ("ASSAY_SIMD", "avx2", TRUE);
      g_autoptr (Pca) expected = must_fit (alone, rows, shape->k);
      g_setenv ("ASSAY_SIMD", simd != NULL ? simd : "", TRUE);

      assert_sound (pca, shape->n);
      assert_identical (pca, expected, shape->n);
    }
}

/* Large enough for several tiles, bands of the reduction, and LAPACK's own thread. */
static const Shape large_shapes[] = { { 700, 530, 530 }, { 530, 600, 5 } };

static void
test_large_orders (void)
{
  g_autoptr (AssayJob) alone = assay_job_new (1, NULL);
  g_autoptr (AssayJob) several = assay_job_new (3, NULL);

  for (const Shape *shape = large_shapes; shape < large_shapes + 2; shape++)
    {
      g_autoptr (MiningRows) rows = make_rows (shape);
      g_autoptr (Pca) a = must_fit (alone, rows, shape->k);
      g_autoptr (Pca) b = must_fit (several, rows, shape->k);

      assert_sound (a, shape->n);
      assert_identical (a, b, shape->n);
    }
}

static void
check_caps (const Shape *shape, const guint64 *caps)
{
  g_autoptr (AssayJob) cpu = assay_job_new (0, NULL);
  g_autoptr (MiningRows) rows = make_rows (shape);
  g_autoptr (Pca) expected = must_fit (cpu, rows, shape->k);

  for (; *caps > 0; caps++)
    {
      AssayPlacement placement = { .gpu_memory = *caps };

      g_assert_true (assay_placement_start_gpus (&placement, NULL));

      g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);
      g_autoptr (Pca) pca = must_fit (job, rows, shape->k);

      g_assert_true (assay_job_get_timing (job).on_gpu);
      assert_identical (pca, expected, shape->n);
    }
}

/* From everything on the device, through part of it, to narrow tiles a chain at a time. */
static void
test_any_gpu_memory (void)
{
  if (skip_without_gpu ())
    return;

  const guint64 caps[] = { 1 << 30, 16 << 20, 3 << 20, 256 << 10, 0 };

  check_caps (&(Shape){ 20 * PCA_SLAB + 5, 10, 4 }, caps);
  check_caps (&(Shape){ 9, 5 * PCA_SLAB + 5, 8 }, caps);
  check_caps (&(Shape){ PCA_SLAB + 900, 270, 3 }, caps);
  check_caps (&large_shapes[0], caps);
  check_caps (&large_shapes[1], caps);
  check_caps (&(Shape){ 1000, 20, 20 }, (guint64[]){ 40 << 10, 0 });
}

/* In batches, which the GPU has partly kept when it is lost. */
static void
test_losing_a_gpu (void)
{
  if (skip_without_gpu ())
    return;

  const Shape shape = { 20 * PCA_SLAB + 5, 10, 4 };
  g_autoptr (AssayJob) cpu = assay_job_new (0, NULL);
  g_autoptr (MiningRows) rows = make_rows (&shape);
  g_autoptr (Pca) expected = must_fit (cpu, rows, shape.k);

  for (guint i = 0; i < 12; i++)
    {
      AssayPlacement placement = {
        .n_gpus = 1 + i % 2, .gpu_memory = 16 << 20, .hybrid = TRUE, .failover = TRUE
      };

      g_setenv ("ASSAY_FAIL_GPU", (char[]){ (char) ('0' + i / 2), 0 }, TRUE);
      g_assert_true (assay_placement_start_gpus (&placement, NULL));

      g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);
      g_autoptr (Pca) pca = must_fit (job, rows, shape.k);

      g_assert_true (i > 0 || job->losses[0] != NULL);
      assert_identical (pca, expected, shape.n);
    }
  g_unsetenv ("ASSAY_FAIL_GPU");
}

static guint
count_threads (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  guint n = 0;

  while (g_dir_read_name (tasks) != NULL)
    n++;
  return n;
}

static void
test_lapack_starts_no_threads (void)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (MiningRows) rows = make_rows (&(Shape){ 50, 5 });
  const guint before = count_threads ();
  g_autoptr (Pca) pca = must_fit (job, rows, 5);

  g_assert_cmpuint (count_threads (), ==, before);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  /* First, since it must see LAPACK being loaded. */
  g_test_add_func ("/lapack/starts-no-threads", test_lapack_starts_no_threads);
  add_backend_tests ("/pca/reference", test_matches_reference);
  add_backend_tests ("/pca/same-bits", test_same_bits);
  g_test_add_func ("/pca/large-orders", test_large_orders);
  g_test_add_func ("/pca/any-gpu-memory", test_any_gpu_memory);
  g_test_add_func ("/pca/losing-a-gpu", test_losing_a_gpu);
  return g_test_run ();
}
