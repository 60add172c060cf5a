/* Times clustering, from columns in memory to labels and distances in memory.
 *
 *   bench-cluster cpu|gpu [CASE...]   on and beside the usual path
 *   bench-cluster streaming           a table four times the GPU's memory cap
 *   bench-cluster huge                more than 2^31 cells, with a known answer; needs 20 GB
 *
 * A case is a name, or ROWS,COLUMNS,K. */
#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "engine/job-private.h"
#include "mining/cluster/cluster.h"
#include "shapes.h"

typedef struct
{
  const char *name;
  Shape shape;
  gsize n;
  guint d;
  ClusterRequest request;
} Case;

#define FIRST(method, k, iterations)                                                               \
  {                                                                                                \
    method, k, k, CLUSTER_START_FIRST, NULL, 1, iterations, 0, 2                                   \
  }
#define USUAL(method, first, last)                                                                 \
  {                                                                                                \
    method, first, last, CLUSTER_START_PLUS_PLUS, NULL, 10, 300, 1e-4, 2                           \
  }

static const Case cases[] = {
  { "long", SHAPE_BLOBS, 10000000, 16, FIRST (CLUSTER_KMEANS, 20, 50) },
  { "wide", SHAPE_BLOBS, 1000000, 128, FIRST (CLUSTER_KMEANS, 256, 50) },
  { "fuzzy", SHAPE_BLOBS, 1000000, 16, FIRST (CLUSTER_FUZZY, 20, 50) },
  { "blobs", SHAPE_BLOBS, 1000000, 16, FIRST (CLUSTER_KMEANS, 20, 50) },
  { "offset", SHAPE_OFFSET, 1000000, 16, FIRST (CLUSTER_KMEANS, 20, 50) },
  { "outliers", SHAPE_OUTLIERS, 1000000, 16, FIRST (CLUSTER_KMEANS, 20, 50) },
  { "ties", SHAPE_TIES, 1000000, 16, FIRST (CLUSTER_KMEANS, 20, 50) },
  { "far-apart", SHAPE_FAR_APART, 1000000, 16, FIRST (CLUSTER_KMEANS, 20, 50) },
  { "gaps", SHAPE_GAPS, 1000000, 16, FIRST (CLUSTER_KMEANS, 20, 50) },
  { "centres", SHAPE_BLOBS, 200000, 8, FIRST (CLUSTER_KMEANS, 4000, 20) },
  { "columns", SHAPE_BLOBS, 20000, 3000, FIRST (CLUSTER_KMEANS, 10, 20) },
  { "both", SHAPE_BLOBS, 20000, 1000, FIRST (CLUSTER_KMEANS, 1000, 10) },
  { "fuzzy-both", SHAPE_BLOBS, 2500, 1000, FIRST (CLUSTER_FUZZY, 1000, 2) },
  { "small-range", SHAPE_BLOBS, 1000, 4, USUAL (CLUSTER_KMEANS, 2, 8) },
  { "range", SHAPE_BLOBS, 1000000, 4, USUAL (CLUSTER_KMEANS, 2, 8) },
  { "bisecting", SHAPE_BLOBS, 1000000, 16, USUAL (CLUSTER_BISECTING, 8, 8) },
};

static AssayPlacement placement;

static AssayJob *
make_job (void)
{
  return assay_job_new_placed (&placement, NULL);
}

static GPtrArray *
make_columns (const Case *c)
{
  g_autoptr (AssayJob) job = make_job ();

  return make_shape (job, c->shape, c->n, c->d, 2 * c->request.k_last, FALSE);
}

/* The best of three. */
static double
time_fit (const char *name, const GPtrArray *columns, const ClusterRequest *request)
{
  AssayTiming best = { .total_seconds = INFINITY };
  double survey = 0, inertia = 0;
  gsize iterations = 0;

  for (int repeat = 0; repeat < 3; repeat++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (AssayJob) job = make_job ();
      g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);
      const double surveyed = assay_job_get_timing (job).total_seconds;
      g_autoptr (ClusterFits) fits = cluster_fit (job, rows, request, &error);

      g_assert_no_error (error);
      if (assay_job_get_timing (job).total_seconds < best.total_seconds)
        {
          best = assay_job_get_timing (job);
          survey = surveyed;
        }
      iterations = fits->fits->iterations;
      inertia = fits->fits->inertia;
    }
  if (name != NULL)
    printf ("%-12s %8.4f s (statistics %.4f, upload %.4f, compute %.4f, download %.4f) "
            "%3zu iterations, inertia %.17g\n",
            name, best.total_seconds, survey, best.phase_seconds[ASSAY_PHASE_UPLOAD],
            best.phase_seconds[ASSAY_PHASE_COMPUTE], best.phase_seconds[ASSAY_PHASE_DOWNLOAD],
            iterations, inertia);
  fflush (stdout);
  return best.total_seconds;
}

static void
time_case (const Case *c)
{
  g_autoptr (GPtrArray) columns = make_columns (c);

  time_fit (c->name, columns, &c->request);
}

static gboolean
time_named_case (const char *name)
{
  g_auto (GStrv) words = g_strsplit (name, ",", -1);

  for (const Case *c = cases; c < cases + G_N_ELEMENTS (cases); c++)
    if (g_str_equal (name, c->name))
      {
        time_case (c);
        return TRUE;
      }
  if (g_strv_length (words) != 3)
    return FALSE;

  const gsize k = g_ascii_strtoull (words[2], NULL, 10);

  time_case (&(Case){ name, SHAPE_BLOBS, g_ascii_strtoull (words[0], NULL, 10),
                      g_ascii_strtoull (words[1], NULL, 10), FIRST (CLUSTER_KMEANS, k, 50) });
  return TRUE;
}

static gboolean
upload_columns (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const GPtrArray *columns = data;
  const gsize bytes = assay_column_get_rows (columns->pdata[0]) * sizeof (double);
  gpointer buffer;

  return assay_worker_reserve (worker, 1, &bytes, &buffer, error)
         && assay_worker_upload (worker, buffer, assay_column_peek (columns->pdata[piece->first]),
                                 bytes, error);
}

/* Plain copies of the columns on all lanes, the best of five. */
static double
time_upload (GPtrArray *columns)
{
  const AssayRound round = { .units = columns->len, .on_gpu = upload_columns, .data = columns };
  double best = INFINITY;

  for (int repeat = 0; repeat < 5; repeat++)
    {
      g_autoptr (AssayJob) job = make_job ();

      g_assert_true (assay_job_run_round (job, &round, NULL));
      best = fmin (best, assay_job_get_timing (job).total_seconds);
    }
  return best;
}

static void
time_streaming (void)
{
  const gsize iterations = 10;
  const Case c = { "streamed", SHAPE_BLOBS, 10000000, 16, FIRST (CLUSTER_KMEANS, 20, iterations) };
  const double bytes = (double) c.n * c.d * sizeof (double);
  g_autoptr (GPtrArray) columns = make_columns (&c);
  ClusterRequest request = c.request;
  double apart = 0;

  printf ("staged upload: %.1f GB/s\n", bytes / time_upload (columns) / 1e9);
  placement.gpu_memory = (guint64) bytes / 4;

  /* Two passes follow the last iteration. */
  const double rate =
      bytes * (double) (iterations + 2) / time_fit (c.name, columns, &request) / 1e9;

  printf ("all passes over the whole time: %.1f GB/s, of which the bus carries over %.1f\n", rate,
          rate * 3 / 4);
  for (gsize k = 2; k <= 9; k++)
    {
      request.k_first = request.k_last = k;
      apart += time_fit (NULL, columns, &request);
    }
  request.k_first = 2;

  const double together = time_fit ("k = 2..9", columns, &request);

  printf ("eight runs apart: %.3f s, %.1f times as long\n", apart, apart / together);
}

/* Row i is in group i % GROUPS, whose centre is 100 (group + 1) + j in column j. Each cell is off
 * by a half, up and down in turn, but in the last turns by 2: rows beyond 2^31 cells count. */
#define GROUPS 5
#define HUGE_COLUMNS 16
#define HUGE_ROWS ((gsize) 140000000)
#define LAST_ROWS ((gsize) 1000)

static gboolean
fill_huge_column (gpointer data, gsize j, guint thread, GError **error)
{
  double *cells = assay_new (double, HUGE_ROWS, "a column", error);

  for (gsize i = 0; cells != NULL && i < HUGE_ROWS; i++)
    cells[i] = (double) (100 * (i % GROUPS + 1) + j)
               + (i / GROUPS % 2 == 0 ? 1 : -1) * (i < HUGE_ROWS - LAST_ROWS ? 0.5 : 2);
  ((AssayColumn **) data)[j] =
      cells ? assay_column_new_numbers ("x", NULL, cells, HUGE_ROWS) : NULL;
  return cells != NULL;
}

static void
check_huge (const GPtrArray *columns, const char *name)
{
  const ClusterRequest request = { CLUSTER_KMEANS,          GROUPS,        GROUPS,
                                   CLUSTER_START_PLUS_PLUS, .restarts = 1, .max_iterations = 300 };
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayJob) job = make_job ();
  g_autoptr (MiningRows) rows = make_rows (job, columns, FALSE);
  g_autoptr (ClusterFits) fits = cluster_fit (job, rows, &request, &error);
  const double seconds = assay_job_get_timing (job).total_seconds;

  g_assert_no_error (error);
  for (gsize i = 0; i < HUGE_ROWS; i++)
    g_assert_true (fits->fits->labels[i] == i % GROUPS
                   && fits->fits->distances[i] == (i < HUGE_ROWS - LAST_ROWS ? 2 : 8));
  for (gsize c = 0; c < GROUPS; c++)
    for (gsize j = 0; j < HUGE_COLUMNS; j++)
      g_assert_cmpfloat (fits->fits->centres[c * HUGE_COLUMNS + j], ==, 100 * (c + 1) + j);
  g_assert_cmpfloat (fits->fits->inertia, ==, (HUGE_ROWS - LAST_ROWS) * 4 + LAST_ROWS * 64);
  printf ("%zu cells, %s: right in %.2f s\n", HUGE_ROWS * HUGE_COLUMNS, name, seconds);
}

static void
time_huge (void)
{
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  g_autoptr (AssayJob) job = make_job ();
  g_autoptr (GError) error = NULL;

  g_ptr_array_set_size (columns, HUGE_COLUMNS);
  assay_job_for_each (job, HUGE_COLUMNS, 0, fill_huge_column, columns->pdata, &error);
  g_assert_no_error (error);
  check_huge (columns, "on the GPU");
  placement.gpu_memory = (guint64) 4 << 30;
  check_huge (columns, "on the GPU within 4 GiB");
  placement = (AssayPlacement){ 0 };
  check_huge (columns, "on the CPU");
}

int
main (int argc, char **argv)
{
  const char *mode = argc > 1 ? argv[1] : "";
  g_autoptr (GError) error = NULL;

  if (!g_strv_contains ((const char *[]){ "cpu", "gpu", "streaming", "huge", NULL }, mode))
    {
      fputs ("Usage: bench-cluster cpu|gpu [CASE...] | streaming | huge\n", stderr);
      return 2;
    }
  if (!g_str_equal (mode, "cpu"))
    assay_placement_start_gpus (&placement, &error);
  g_assert_no_error (error);

  if (g_str_equal (mode, "streaming"))
    time_streaming ();
  else if (g_str_equal (mode, "huge"))
    time_huge ();
  else if (argc == 2)
    for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
      time_case (&cases[i]);
  for (int i = 2; i < argc; i++)
    if (!time_named_case (argv[i]))
      {
        fprintf (stderr, "No such case: %s\n", argv[i]);
        return 2;
      }
  return 0;
}
