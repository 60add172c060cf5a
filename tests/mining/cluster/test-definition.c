/* What the reference shares with the tuned paths, against answers from elsewhere. */
#include <stdatomic.h>

#include "base/random.h"
#include "data/column-private.h"
#include "mining/cluster/draws.h"
#include "mining/cluster/gpu-plan.h"
#include "shapes.h"
#include "support/backends.h"

static MiningRows *
make_line (AssayJob *job, const double *values, gsize n)
{
  g_autoptr (AssayColumn) column =
      assay_column_new_numbers ("x", NULL, g_memdup2 (values, n * sizeof *values), n);

  return mining_rows_new (job, (const AssayColumn *[]){ column }, 1, FALSE, NULL);
}

static ClusterFits *
fit (AssayJob *job, const MiningRows *rows, ClusterRequest request)
{
  g_autoptr (GError) error = NULL;
  ClusterFits *fits = cluster_fit (job, rows, &request, &error);

  g_assert_no_error (error);
  return fits;
}

static void
test_power (void)
{
  for (guint i = 0; i < 10000; i++)
    {
      const double x = pow (assay_random_uniform (1, i), i % 2 == 0 ? 1 : 40);
      const double e = exp (assay_random_uniform (2, i) * 10 - 5), right = pow (x, e);

      g_assert_cmpfloat (fabs (cluster_power (x, e) - right), <=,
                         2e-15 * right * (1 - e * log (x)) + 1e-300);
    }
  g_assert_cmpfloat (cluster_power (1, 1e9), ==, 1);
  g_assert_cmpfloat (cluster_power (0, 1e-9), ==, 0);
  g_assert_cmpfloat (cluster_power (0.5, 1e300), ==, 0);
  g_assert_cmpfloat (cluster_power (0x1p-1070, 0.5), ==, 0x1p-535);
}

/* Two draws are independent, and each is in proportion to D. */
static void
test_draws (void)
{
  const double distances[] = { 1, 0, 3, 6 }, races = 20000;
  double pairs[4][4] = { 0 };

  for (gsize race = 0; race < (gsize) races; race++)
    {
      ClusterRunner runners[4];
      gsize rows[2];

      for (gsize i = 0; i < 4; i++)
        runners[i] = (ClusterRunner){ i, distances[i] };
      cluster_race (cluster_draw_key (0, 2, race, 1), runners, 4, 2, rows);
      pairs[rows[0]][rows[1]]++;
    }
  for (gsize a = 0; a < 4; a++)
    for (gsize b = 0; b < 4; b++)
      {
        const double expected = races * distances[a] * distances[b] / 100;

        g_assert_cmpfloat (fabs (pairs[a][b] - expected), <=, 4 * sqrt (expected));
      }
}

static void
test_exact_means (AssayJob *job)
{
  const double cancelling[] = { 1e16, 1, -1e16, 2 }, apart[] = { 0.1, 1e100, 0.1, 0.1 };
  g_autoptr (MiningRows) first = make_line (job, cancelling, 4), second = make_line (job, apart, 4);
  g_autoptr (ClusterFits) one =
      fit (job, first, (ClusterRequest){ CLUSTER_KMEANS, 1, 1, CLUSTER_START_FIRST, NULL, 1, 9 });
  g_autoptr (ClusterFits) two =
      fit (job, second, (ClusterRequest){ CLUSTER_KMEANS, 2, 2, CLUSTER_START_FIRST, NULL, 1, 9 });

  g_assert_cmpfloat (one->fits->centres[0], ==, 0.75);
  g_assert_cmpfloat (two->fits->centres[0], ==, 0.1);
  g_assert_cmpfloat (two->fits->centres[1], ==, 1e100);
  g_assert_cmpfloat (two->fits->inertia, ==, 0);
  g_assert_cmpuint (two->fits->iterations, ==, 1);
}

/* The farthest row is alone in its cluster, and the next two tie. */
static void
test_empty_clusters (AssayJob *job)
{
  const double values[] = { 0, 3, -3, 1, 60 }, starts[] = { 0, 1e4, 50, 2e4 };
  const double centres[] = { 0.5, 3, 60, -3 };
  g_autoptr (MiningRows) rows = make_line (job, values, 5);
  g_autoptr (ClusterFits) fits = fit (
      job, rows, (ClusterRequest){ CLUSTER_KMEANS, 4, 4, CLUSTER_START_GIVEN, starts, 1, 1, 1e9 });

  g_assert_cmpmem (fits->fits->centres, sizeof centres, centres, sizeof centres);
  g_assert_false (fits->fits->converged);
}

static void
test_bisecting (AssayJob *job)
{
  const double values[] = { 100, 0, 104, 10, 1, 11 };
  const guint32 labels[] = { 0, 1, 0, 2, 1, 2 };
  g_autoptr (MiningRows) rows = make_line (job, values, 6);
  g_autoptr (ClusterFits) fits =
      fit (job, rows, (ClusterRequest){ CLUSTER_BISECTING, 2, 3, CLUSTER_START_FIRST, NULL, 1, 9 });

  g_assert_cmpfloat (fits->fits[0].inertia, ==, 8 + 101);
  g_assert_cmpfloat (fits->fits[1].inertia, ==, 8 + 0.5 + 0.5);
  g_assert_cmpmem (fits->fits[1].labels, sizeof labels, labels, sizeof labels);
  g_assert_cmpuint (fits->nodes[4].parent, ==, 2);
  g_assert_cmpuint (fits->nodes[4].first_row, ==, 3);
}

static void
test_range_equals_alone (AssayJob *job)
{
  g_autoptr (GPtrArray) columns = make_shape (job, SHAPE_BLOBS, 500, 3, 6, FALSE);
  g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);
  g_autoptr (ClusterFits) range =
      fit (job, rows, (ClusterRequest){ CLUSTER_KMEANS, 2, 6, .restarts = 3, .max_iterations = 9 });
  g_autoptr (ClusterFits) alone =
      fit (job, rows, (ClusterRequest){ CLUSTER_KMEANS, 5, 5, .restarts = 3, .max_iterations = 9 });
  g_autoptr (ClusterFits) again = cluster_assign (job, rows, alone->fits->centres, 5, 0, NULL);
  const gsize size = rows->n * sizeof (guint32);

  g_assert_cmpmem (range->fits[3].labels, size, alone->fits->labels, size);
  g_assert_cmpmem (again->fits->labels, size, alone->fits->labels, size);
  g_assert_cmpfloat (again->fits->inertia, ==, range->fits[3].inertia);
}

/* At 0 a row lies on two centres. The last centre is so far out that its weights are faint. */
static void
test_fuzzy (AssayJob *job)
{
  const double values[] = { 0, 1, 5, 7 }, starts[] = { 0, 0, 4, 1e20 }, fuzziness = 1.5;
  g_autoptr (MiningRows) rows = make_line (job, values, 4);
  g_autoptr (ClusterFits) before = cluster_assign (job, rows, starts, 4, fuzziness, NULL);
  g_autoptr (ClusterFits) after = fit (
      job, rows,
      (ClusterRequest){ CLUSTER_FUZZY, 4, 4, CLUSTER_START_GIVEN, starts, 1, 1, 0, fuzziness });
  double *memberships[4], objective = 0;

  g_assert_true (
      cluster_fit_get_memberships (before->fits, job, rows, fuzziness, memberships, NULL));
  for (gsize c = 0; c < 4; c++)
    {
      double weights = 0, sum = 0;

      for (gsize i = 0; i < 4; i++)
        {
          double inverse = 0;

          for (gsize other = 0; other < 4; other++)
            inverse += pow ((values[i] - starts[c]) / (values[i] - starts[other]), 4);

          const double u = i > 0 ? 1 / inverse : c < 2 ? 0.5 : 0;

          g_assert_cmpfloat (fabs (memberships[c][i] - u), <=, 1e-12 * u);
          weights += pow (u, fuzziness);
          sum += pow (u, fuzziness) * values[i];
          objective += pow (u, fuzziness) * pow (values[i] - starts[c], 2);
        }
      g_assert_cmpfloat_with_epsilon (after->fits->centres[c], sum / weights, 1e-12);
      g_free (memberships[c]);
    }
  g_assert_cmpfloat_with_epsilon (before->fits->objective, objective, 1e-12);
}

static void
assert_refused (AssayJob *job, const double *values, const char *word)
{
  const ClusterRequest request = { CLUSTER_KMEANS, 3, 3, CLUSTER_START_FIRST, NULL, 1, 9 };
  g_autoptr (MiningRows) rows = make_line (job, values, 3);
  g_autoptr (GError) error = NULL;

  g_assert_null (cluster_fit (job, rows, &request, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  g_assert_nonnull (strstr (error->message, word));
}

static void
test_refusals (void)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);

  assert_refused (job, (double[]){ 0.0, 1, -0.0 }, "2 distinct");
  assert_refused (job, (double[]){ 0, 1, 1e200 }, "--scale");
}

typedef struct
{
  AssayProgress *progress;
  atomic_uint reads_left;
} Canceller;

static gboolean
read_and_cancel (gpointer source, guint index, gsize first, gsize rows, double *values,
                 GError **error)
{
  Canceller *self = source;

  for (gsize i = 0; i < rows; i++)
    values[i] = assay_random_uniform (0, first + i);
  if (--self->reads_left == 0)
    assay_progress_cancel (self->progress);
  return TRUE;
}

/* At ever later moments, until the fit is done first. */
static void
test_cancel (void)
{
  const ClusterRequest request = { CLUSTER_BISECTING, 2, 4, .restarts = 2, .max_iterations = 5 };
  guint reads = 2;

  for (gboolean done = FALSE; !done; reads += reads / 4 + 1)
    {
      g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
      g_autoptr (AssayJob) job = assay_job_new (2, progress);
      Canceller canceller = { progress, reads };
      g_autoptr (AssayColumn) column = assay_column_new_streamed (
          "x", NULL, ASSAY_COLUMN_NUMBER, 600, read_and_cancel, &canceller, 0, NULL);
      g_autoptr (MiningRows) rows =
          mining_rows_new (job, (const AssayColumn *[]){ column }, 1, FALSE, NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (ClusterFits) fits = cluster_fit (job, rows, &request, &error);

      done = fits != NULL;
      if (done)
        g_assert_cmpint (assay_job_check (job, NULL) || canceller.reads_left > G_MAXUINT - 10, ==,
                         TRUE);
      else
        g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
  g_assert_cmpuint (reads, >, 100);
}

static void
test_plans (void)
{
  for (guint trial = 0; trial < 3000; trial++)
    {
      const MiningRows rows = { .n = 1 + (assay_random (1, trial) >> (30 + trial % 30)),
                                .d = 1 + (assay_random (2, trial) >> (53 + trial % 11)) };
      const ClusterProblem problem = { .rows = &rows, .request.k_last = 1 + trial % 50 };
      const ClusterPass pass = { &problem,
                                 { rows.d, .cells.limbs = 3, .measures.limbs = 30 },
                                 .wave = 1 + trial % 70,
                                 .state_size = 8 };
      const guint64 budget = (guint64) 1 << (16 + assay_random (3, trial) % 20);
      const ClusterPlan plan = cluster_plan (&pass, 1, 2, budget);
      const gsize slab_bytes = plan.slab_rows * rows.d * sizeof (double);
      guint64 total = 0;

      for (gsize i = 0; i < CLUSTER_N_BUFFERS; i++)
        total += plan.sizes[i];
      g_assert_true (total <= budget || (plan.wave == 1 && plan.tile_rows == CLUSTER_GROUP));
      g_assert_cmpuint (plan.lanes * plan.share, >=, rows.n);
      g_assert_cmpuint (plan.slab_rows % CLUSTER_GROUP + plan.share % CLUSTER_WARP, ==, 0);
      g_assert_cmpuint ((plan.resident_rows + plan.output_rows) % plan.slab_rows, ==, 0);

      /* Nothing streams that there is room for. */
      g_assert_true (plan.resident_rows + plan.slab_rows > plan.share
                     || (plan.tile_rows > 0 && total + slab_bytes > budget));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cluster/power", test_power);
  g_test_add_func ("/cluster/draws", test_draws);
  g_test_add_func ("/cluster/refusals", test_refusals);
  g_test_add_func ("/cluster/cancel", test_cancel);
  g_test_add_func ("/cluster/plans", test_plans);
  add_backend_tests ("/cluster/exact-means", test_exact_means);
  add_backend_tests ("/cluster/empty-clusters", test_empty_clusters);
  add_backend_tests ("/cluster/bisecting", test_bisecting);
  add_backend_tests ("/cluster/range-equals-alone", test_range_equals_alone);
  add_backend_tests ("/cluster/fuzzy", test_fuzzy);
  return g_test_run ();
}
