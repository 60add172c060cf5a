/* The tuned solver against the reference, to the bit. */
#include "base/random.h"
#include "engine/job-private.h"
#include "mining/cluster/cpu.h"
#include "same.h"
#include "shapes.h"
#include "support/backends.h"

static void
check (AssayJob *job, const MiningRows *rows, ClusterRequest request)
{
  g_autoptr (GError) error = NULL, plain_error = NULL;
  gsize distinct;

  g_assert_true (cluster_count_distinct (job, rows, request.k_last, &distinct, NULL));
  request.k_last = distinct;
  request.k_first = MIN (request.k_first, distinct);

  const ClusterProblem problem = { job, rows, request, cluster_solve_reference, TRUE };
  g_autoptr (ClusterFits) plain = cluster_fit_problem (&problem, &plain_error);
  g_autoptr (ClusterFits) fits = cluster_fit (job, rows, &request, &error);

  /* Rows whose D is all 0 cannot be bisected. */
  if (plain == NULL)
    {
      g_assert_cmpint (request.method, ==, CLUSTER_BISECTING);
      g_assert_error (error, plain_error->domain, plain_error->code);
      return;
    }
  g_assert_no_error (error);
  assert_same (fits->nodes, plain->nodes, plain->n_nodes);
  for (gsize i = 0; i < plain->n_fits; i++)
    {
      g_autofree double *distances = cluster_fit_take_distances (&fits->fits[i], job, rows, NULL);

      assert_same_fit (rows, &fits->fits[i], &plain->fits[i]);
      if (request.method != CLUSTER_BISECTING)
        assert_same (distances, plain->fits[i].distances, rows->n);
    }
}

static void
check_shapes (AssayJob *job, ClusterMethod method)
{
  static const guint widths[] = { 1, 2, 3, 8, 9, 19 };
  static const double fuzzinesses[] = { 2, 2, 1.5, 1.001, 3, 60 };

  for (guint trial = 0; trial < (g_test_thorough () ? 400U : 4U) * N_SHAPES; trial++)
    {
      const gsize n = 20 + assay_random (1, trial) % 600, k = 1 + assay_random (2, trial) % 10;
      const guint d = widths[assay_random (3, trial) % G_N_ELEMENTS (widths)];
      g_autoptr (GPtrArray) columns = make_shape (job, trial % N_SHAPES, n, d, 7, trial % 5 == 0);
      g_autoptr (MiningRows) rows = make_rows (job, columns, trial % 3 == 2);

      g_test_message ("trial %u: %zu by %u, k = %zu", trial, n, d, k);
      check (job, rows,
             (ClusterRequest){
                 .method = method,
                 .k_first = k,
                 .k_last = k + (trial % 4 < 2),
                 .start = trial % 2 == 0 ? CLUSTER_START_PLUS_PLUS : CLUSTER_START_FIRST,
                 .restarts = 2,
                 .max_iterations = method == CLUSTER_FUZZY ? 4 : 12,
                 .tolerance = trial % 3 == 0 ? 1e-2 : 0,
                 .fuzziness = fuzzinesses[assay_random (4, trial) % G_N_ELEMENTS (fuzzinesses)],
             });
    }
}

static void
test_kmeans (AssayJob *job)
{
  check_shapes (job, CLUSTER_KMEANS);
}

static void
test_fuzzy (AssayJob *job)
{
  check_shapes (job, CLUSTER_FUZZY);
}

static void
test_bisecting (AssayJob *job)
{
  check_shapes (job, CLUSTER_BISECTING);
}

/* Around the sizes at which the kernels change their ways. */
static void
test_many_centres (AssayJob *job)
{
  static const guint sizes[][2] = { { 17, 5 },  { 29, 18 }, { 33, 3 }, { 64, 50 },
                                    { 65, 21 }, { 129, 2 }, { 3, 700 } };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    for (Shape shape = 0; shape <= SHAPE_FAR_APART; shape++)
      {
        const gsize k = sizes[i][0];
        g_autoptr (GPtrArray) columns = make_shape (job, shape, 300, sizes[i][1], 20, FALSE);
        g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);

        g_test_message ("k = %zu, shape %u", k, shape);
        check (job, rows,
               (ClusterRequest){ CLUSTER_KMEANS, k, k, CLUSTER_START_FIRST, NULL, 1, 3 });
        if (shape == i % 3)
          check (
              job, rows,
              (ClusterRequest){ CLUSTER_FUZZY, k, k, CLUSTER_START_PLUS_PLUS, NULL, 1, 2, 0, 2 });
      }
}

/* So many sums that threads share them, in slices of which the last is short. */
static void
test_shared_fuzzy_sums (void)
{
  const gsize k = 301;
  g_autoptr (AssayJob) job = assay_job_new (4, NULL);
  g_autoptr (GPtrArray) columns = make_shape (job, SHAPE_BLOBS, 520, 250, 20, FALSE);
  g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);

  check (job, rows, (ClusterRequest){ CLUSTER_FUZZY, k, k, CLUSTER_START_FIRST, NULL, 1, 1, 0, 2 });
}

/* With many centres one block takes seconds, so its tasks must look for a cancel themselves. */
static void
assert_block_stops (ClusterPassKind kind)
{
  static const double centres[] = { 0, 0, 1, 1 }, gains[] = { 1, 1 };
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (1, progress);
  g_autoptr (GPtrArray) columns = make_shape (job, SHAPE_BLOBS, CLUSTER_GROUP, 2, 2, FALSE);
  g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);
  ClusterProblem problem = { job,
                             rows,
                             { CLUSTER_FUZZY, 2, 2, CLUSTER_START_GIVEN, centres, 1, 1, 0, 2 } };
  _Alignas(CLUSTER_LINE) guint32 state[CLUSTER_GROUP];
  g_autoptr (GError) error = NULL;

  g_assert_true (cluster_grids_init (&problem.grids, rows, centres, 2, NULL));

  g_autoptr (ClusterPass) pass = cluster_pass_new (&problem, NULL);
  g_autoptr (ClusterBlocks) blocks = cluster_blocks_new (job, rows, 2, NULL);
  ClusterBlock *block = cluster_blocks_take (blocks, 0, 0);
  ClusterTask task = { 2, .fresh = TRUE };

  cluster_pass_begin (pass, kind);
  task.centres = cluster_pass_put_model (pass, centres, 2);
  task.other = cluster_pass_put_values (pass, gains, 2);
  cluster_pass_add (pass, task);
  g_assert_true (cluster_block_do_task (block, pass, 0, state, pass->sums, NULL, NULL));
  assay_progress_cancel (progress);
  g_assert_false (cluster_block_do_task (block, pass, 0, state, pass->sums, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_cancel_within_block (void)
{
  assert_block_stops (CLUSTER_PASS_LLOYD);
  assert_block_stops (CLUSTER_PASS_FUZZY);
}

static void
test_clear (void)
{
  const gsize bytes = (33 << 20) + 5;
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (2, progress);
  g_autofree char *array = memset (g_malloc (bytes + 1), 1, bytes + 1);
  g_autoptr (GError) error = NULL;

  g_assert_true (cluster_clear (job, array, bytes, NULL));
  g_assert_true (memchr (array, 1, bytes + 1) == array + bytes);
  assay_progress_cancel (progress);
  g_assert_false (cluster_clear (job, array, bytes, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* Starts that repeat or lie far out leave clusters empty, and fuzzy ones faint. */
static void
test_poor_starts (AssayJob *job)
{
  static const double starts[] = { 0, 0, 0, 0, 1e3, 0, -1e25, 1, 1, 1, 1, 1, 0, 1e130 };

  for (Shape shape = 0; shape < N_SHAPES; shape++)
    for (ClusterMethod method = CLUSTER_KMEANS; method <= CLUSTER_FUZZY; method++)
      {
        g_autoptr (GPtrArray) columns = make_shape (job, shape, shape % 2 ? 9 : 400, 2, 4, FALSE);
        g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);

        check (job, rows,
               (ClusterRequest){ method, 7, 7, CLUSTER_START_GIVEN, starts, 1, 5, 0, 2 });
      }
}

/* Rows that miss a tie between two centres by less than floats can tell, some far from both. With
 * a `lean` their products have one sign, so that what tensor cores cut off adds up. */
static void
check_near_ties (AssayJob *job, gsize d, gsize k, double lean)
{
  const gsize n = 600;
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  g_autofree double *centres = g_new (double, k *d);

  /* The first two mirror each other, and a row ties if its columns are equal in pairs. */
  for (gsize i = 0; i < k * d; i++)
    centres[i] = i < d       ? lean + assay_random_normal (1, i) * 0.1
                 : i < 2 * d ? centres[(i - d) ^ 1]
                             : assay_random_normal (1, i) * 5;
  for (gsize j = 0; j < d; j++)
    {
      double *cells = g_new (double, n);

      for (gsize i = 0; i < n; i++)
        cells[i] = assay_random_normal (2 + j / 2, i) * (i % 7 == 0 ? 30 : 1)
                   + (i < n / 3 ? lean : 0)
                   + ldexp (assay_random_normal (1000 + j, i), -5 - (int) (i % 45));
      g_ptr_array_add (columns, assay_column_new_numbers ("x", NULL, cells, n));
    }

  g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);

  check (job, rows, (ClusterRequest){ CLUSTER_KMEANS, k, k, CLUSTER_START_GIVEN, centres, 1, 0 });
}

static void
test_near_ties (AssayJob *job)
{
  static const guint sizes[][2] = { { 2, 2 }, { 16, 20 }, { 24, 2 }, { 24, 70 }, { 200, 9 } };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      check_near_ties (job, sizes[i][0], sizes[i][1], 0);
      check_near_ties (job, sizes[i][0], sizes[i][1], 7.9);
    }
}

/* The backends take AVX-512 where there is that. */
static void
test_without_avx512 (void)
{
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);

  g_setenv ("ASSAY_SIMD", "avx2", TRUE);
  g_assert_false (assay_devices_has_avx512 ());
  test_kmeans (job);
  test_fuzzy (job);
  test_near_ties (job);
  g_unsetenv ("ASSAY_SIMD");
}

/* The threads' blocks would outweigh so wide a table, so fewer of them work. */
static void
test_wide_table (void)
{
  g_autoptr (AssayJob) job = assay_job_new (4, NULL);
  g_autoptr (GPtrArray) columns = make_shape (job, SHAPE_BLOBS, 260, 34000, 2, FALSE);
  g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);
  g_autoptr (ClusterBlocks) blocks = cluster_blocks_new (job, rows, 2, NULL);

  g_assert_cmpuint (blocks->n, ==, 2);
  check (job, rows, (ClusterRequest){ CLUSTER_KMEANS, 2, 2, CLUSTER_START_FIRST, NULL, 1, 1 });
}

/* From all rows resident but few runs at once, down to a tile of one group. */
static void
test_memory_caps (AssayJob *job)
{
  g_autoptr (GPtrArray) columns = make_shape (job, SHAPE_GAPS, 6000, 9, 7, FALSE);
  g_autoptr (MiningRows) rows = make_rows (job, columns, TRUE);
  g_autoptr (GPtrArray) others = make_shape (job, SHAPE_BLOBS, 9000, 9, 7, FALSE);
  g_autoptr (MiningRows) more = make_rows (job, others, FALSE);

  for (guint64 cap = 900 << 10; cap > 100 << 10; cap = assay_job_uses_gpu (job) ? cap / 2 : 0)
    for (ClusterMethod method = CLUSTER_KMEANS; method <= CLUSTER_BISECTING; method++)
      {
        job->placement.gpu_memory = cap;
        check (job, rows,
               (ClusterRequest){ method, 3, 4, CLUSTER_START_PLUS_PLUS, NULL, 2, 4, 0, 2 });
      }
  job->placement.gpu_memory = 600 << 10;
  check (job, more, (ClusterRequest){ CLUSTER_KMEANS, 70, 70, CLUSTER_START_FIRST, NULL, 1, 3 });
  check (job, more,
         (ClusterRequest){ CLUSTER_FUZZY, 28, 29, CLUSTER_START_FIRST, NULL, 1, 1, 0, 2 });
}

/* With tiny pieces the border between the GPUs and the CPU moves in nearly every pass. */
static void
test_hybrid (gconstpointer n_gpus)
{
  if (skip_without_gpu ())
    return;

  const int gpu = assay_devices_get_gpus ()->items[0].index;
  AssayPlacement placement = { 6, { gpu, gpu }, GPOINTER_TO_UINT (n_gpus), .hybrid = TRUE };

  g_assert_true (assay_placement_start_gpus (&placement, NULL));
  g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);

  g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);

  for (ClusterMethod method = CLUSTER_KMEANS; method <= CLUSTER_BISECTING; method++)
    check_shapes (job, method);
  test_poor_starts (job);
  test_memory_caps (job);
  g_assert_true (assay_job_get_timing (job).hybrid);
  g_unsetenv ("ASSAY_TINY_PIECES");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_backend_tests ("/cluster/kmeans", test_kmeans);
  add_backend_tests ("/cluster/fuzzy", test_fuzzy);
  add_backend_tests ("/cluster/bisecting", test_bisecting);
  add_backend_tests ("/cluster/many-centres", test_many_centres);
  add_backend_tests ("/cluster/poor-starts", test_poor_starts);
  add_backend_tests ("/cluster/near-ties", test_near_ties);
  add_backend_tests ("/cluster/memory-caps", test_memory_caps);
  g_test_add_data_func ("/cluster/hybrid/gpu", GUINT_TO_POINTER (1), test_hybrid);
  g_test_add_data_func ("/cluster/hybrid/two-gpus", GUINT_TO_POINTER (2), test_hybrid);
  g_test_add_func ("/cluster/shared-fuzzy-sums", test_shared_fuzzy_sums);
  g_test_add_func ("/cluster/cancel-within-block", test_cancel_within_block);
  g_test_add_func ("/cluster/without-avx512", test_without_avx512);
  g_test_add_func ("/cluster/wide-table", test_wide_table);
  g_test_add_func ("/cluster/clear", test_clear);
  return g_test_run ();
}
