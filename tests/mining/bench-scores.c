/* Times the silhouettes of one k and of a range: bench-scores [ROWS [COLUMNS [THREADS]]]. */
#include <time.h>

#include "base/random.h"
#include "mining/scores.h"

#define GROUPS 10
#define REPEATS 3

static MiningRows *
make_rows (AssayJob *job, gsize n, gsize d)
{
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);

  for (gsize j = 0; j < d; j++)
    {
      double *cells = g_new (double, n);

      for (gsize i = 0; i < n; i++)
        cells[i] = assay_random_normal (j, i) + assay_random_normal (d + j, i % GROUPS);
      g_ptr_array_add (columns, assay_column_new_numbers ("x", NULL, cells, n));
    }
  return mining_rows_new (job, (const AssayColumn *const *) columns->pdata, d, FALSE, NULL);
}

static void
measure (AssayJob *job, const MiningRows *rows, gsize k_first, gsize k_last)
{
  const ClusterRequest request = { CLUSTER_KMEANS,      k_first,       k_last,
                                   CLUSTER_START_FIRST, .restarts = 1, .max_iterations = 20 };
  g_autoptr (GError) error = NULL;
  g_autoptr (ClusterFits) fits = cluster_fit (job, rows, &request, &error);
  double best = INFINITY;

  g_assert_no_error (error);
  for (int repeat = 0; repeat < REPEATS; repeat++)
    {
      const clock_t start = clock ();
      g_autoptr (ScoresSilhouettes) silhouettes =
          scores_measure_silhouettes (job, rows, fits, rows->n, &error);

      g_assert_no_error (error);
      best = MIN (best, (double) (clock () - start) / CLOCKS_PER_SEC);
    }
  g_print ("k = %zu..%zu: %.3f s of processor time\n", k_first, k_last, best);
}

int
main (int argc, char **argv)
{
  gsize sizes[] = { 10000, 16, 1 };

  for (int i = 1; i < MIN (argc, 4); i++)
    sizes[i - 1] = g_ascii_strtoull (argv[i], NULL, 10);

  g_autoptr (AssayJob) job = assay_job_new (sizes[2], NULL);
  g_autoptr (MiningRows) rows = make_rows (job, sizes[0], sizes[1]);

  measure (job, rows, 8, 8);
  measure (job, rows, 2, 8);
  return 0;
}
