/* Any division of the rows among ranks against one device, to the bit. */
#include "base/random.h"
#include "data/column-private.h"
#include "engine/job-private.h"
#include "mining/scores.h"
#include "same.h"
#include "shapes.h"
#include "support/backends.h"
#include "support/ranks.h"

#define MOST_RANKS 6
#define SILHOUETTE_ROWS 70

typedef struct
{
  const AssayJob *alone;
  const GPtrArray *columns;
  gboolean scale, has_shares;
  gsize cuts[MOST_RANKS + 1];
  ClusterRequest request;

  /* What one device gave. */
  const MiningRows *rows;
  const ClusterFits *fits;
  const ScoresSilhouettes *silhouettes;
  double *distances; /* Of the first fit. */
} Trial;

typedef struct
{
  const AssayColumn *column;
  gsize first;
} Run;

static gboolean
read_run (gpointer source, guint index, gsize first, gsize rows, double *values, GError **error)
{
  const Run *run = source;

  return assay_column_read (run->column, run->first + first, rows, values, error);
}

static GPtrArray *
cut_share (const GPtrArray *columns, gsize first, gsize n)
{
  GPtrArray *share = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);

  for (guint j = 0; j < columns->len; j++)
    {
      const Run run = { columns->pdata[j], first };
      const double *cells = assay_column_peek (run.column);

      g_ptr_array_add (share, cells != NULL ? assay_column_new_numbers (
                                  "x", NULL, g_memdup2 (cells + first, n * sizeof *cells), n)
                                            : assay_column_new_streamed (
                                                "x", NULL, ASSAY_COLUMN_NUMBER, n, read_run,
                                                g_memdup2 (&run, sizeof run), 0, g_free));
    }
  return share;
}

static void
assert_same_rows (const MiningRows *rows, gsize first_in_file, const MiningRows *whole)
{
  g_assert_cmpuint (rows->total, ==, whole->n);
  g_assert_cmpuint (rows->dropped, ==, whole->dropped);
  g_assert_cmpuint (rows->n_constant, ==, whole->n_constant);
  for (gsize j = 0; j < rows->d; j++)
    {
      const MiningColumn *a = &rows->columns[j], *b = &whole->columns[j];
      const double own[] = { a->min, a->max, a->mean, a->sd, a->least };
      const double wanted[] = { b->min, b->max, b->mean, b->sd, b->least };

      assert_same (own, wanted, G_N_ELEMENTS (own));
    }
  for (gsize i = 0; i < rows->n; i++)
    g_assert_cmpuint (first_in_file + mining_rows_get_file_row (rows, i), ==,
                      mining_rows_get_file_row (whole, rows->first + i));
}

/* Every other rank has the devices under test, and the rest have unlike numbers of threads. */
static AssayJob *
make_job (const Trial *self, AssayRanks *ranks)
{
  AssayPlacement placement =
      ranks->rank % 2 == 0 ? self->alone->placement : (AssayPlacement){ 1 + ranks->rank / 2 };

  placement.ranks = ranks;
  placement.has_share = self->has_shares;
  placement.hybrid = ranks->rank == 2;

  AssayJob *job = assay_job_new_placed (&placement, NULL);

  g_assert_true (assay_job_meet_ranks (job, NULL));
  return job;
}

static gboolean
check_rank (AssayRanks *ranks, gpointer data)
{
  const Trial *self = data;
  const gsize first = self->has_shares ? self->cuts[ranks->rank] : 0;
  const gsize end = self->cuts[self->has_shares ? ranks->rank + 1 : ranks->count];
  g_autoptr (AssayJob) job = make_job (self, ranks);
  g_autoptr (GPtrArray) share = cut_share (self->columns, first, end - first);
  g_autoptr (MiningRows) rows = make_rows (job, share, self->scale);
  g_autoptr (GError) error = NULL;
  g_autoptr (ClusterFits) fits = cluster_fit (job, rows, &self->request, &error);

  assert_same_rows (rows, first, self->rows);
  if (self->fits == NULL)
    {
      g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
      return TRUE;
    }
  g_assert_no_error (error);
  assert_same (fits->nodes, self->fits->nodes, self->fits->n_nodes);
  for (gsize i = 0; i < fits->n_fits; i++)
    assert_same_fit (rows, &fits->fits[i], &self->fits->fits[i]);

  g_autofree double *distances = cluster_fit_take_distances (fits->fits, job, rows, NULL);
  g_autoptr (ScoresSilhouettes) silhouettes =
      scores_measure_silhouettes (job, rows, fits, SILHOUETTE_ROWS, NULL);

  assert_same (distances, self->distances + rows->first, rows->n);
  assert_same (silhouettes->widths, self->silhouettes->widths, silhouettes->n * fits->n_fits);
  return TRUE;
}

/* Some shares are empty, and some lie within one group of rows. */
static void
cut_rows (Trial *self, guint count, gsize n, guint64 seed)
{
  for (guint rank = 1; rank < count; rank++)
    {
      const guint64 dice = assay_random (seed, rank);
      const gsize left = n - self->cuts[rank - 1];
      const gsize most = dice % 5 == 0 ? 0 : dice % 5 == 1 ? MIN (left, 20) : left;

      self->cuts[rank] = self->cuts[rank - 1] + (dice >> 8) % (most + 1);
    }
  self->cuts[count] = n;
}

static void
check (AssayJob *job, const GPtrArray *columns, ClusterRequest request, guint64 seed)
{
  const guint count = 2 + assay_random (seed, 10) % (MOST_RANKS - 1);
  Trial trial = { job, columns, seed % 3 == 2, assay_random (seed, 11) % 4 > 0,
                  .request = request };
  g_autoptr (MiningRows) rows = make_rows (job, columns, trial.scale);
  g_autoptr (ClusterFits) fits = cluster_fit (job, rows, &request, NULL);
  g_autoptr (ScoresSilhouettes) silhouettes =
      fits != NULL ? scores_measure_silhouettes (job, rows, fits, SILHOUETTE_ROWS, NULL) : NULL;
  g_autofree double *distances =
      fits != NULL ? cluster_fit_take_distances (fits->fits, job, rows, NULL) : NULL;

  trial.rows = rows;
  trial.fits = fits;
  trial.silhouettes = silhouettes;
  trial.distances = distances;
  cut_rows (&trial, count, assay_column_get_rows (columns->pdata[0]), seed);
  g_test_message ("seed %" G_GUINT64_FORMAT ": %zu by %zu on %u ranks", seed, rows->n, rows->d,
                  count);
  g_assert_true (run_ranks (count, check_rank, &trial));
}

static void
test_methods (AssayJob *job)
{
  for (guint trial = 0; trial < (g_test_thorough () ? 300U : 6U) * N_SHAPES; trial++)
    {
      const gsize n = 5 + assay_random (1, trial) % (trial % 4 == 0 ? 40 : 900);
      const gsize k = 1 + assay_random (2, trial) % 7;
      g_autoptr (GPtrArray) columns =
          make_shape (job, trial % N_SHAPES, n, 1 + assay_random (3, trial) % 9, 7, trial % 5 == 0);
      const ClusterRequest request = {
        .method = trial / N_SHAPES % 3,
        .k_first = k,
        .k_last = k + assay_random (4, trial) % 2,
        .start = trial % 2 == 0 ? CLUSTER_START_PLUS_PLUS : CLUSTER_START_FIRST,
        .restarts = 2,
        .max_iterations = 6,
        .fuzziness = trial % 3 == 0 ? 2 : 1.5,
      };

      check (job, columns, request, trial);
    }
}

/* Starts that repeat or lie far out leave clusters empty, to be refilled from any rank. */
static void
test_refills (AssayJob *job)
{
  static const double starts[] = { 0, 0, 0, 0, 1e3, 0, -1e25, 1, 1, 1, 1, 1, 0, 1e130 };

  for (guint trial = 0; trial < 2 * N_SHAPES; trial++)
    {
      g_autoptr (GPtrArray) columns =
          make_shape (job, trial % N_SHAPES, trial % 2 ? 40 : 400, 2, 4, FALSE);

      check (job, columns,
             (ClusterRequest){ CLUSTER_KMEANS, 7, 7, CLUSTER_START_GIVEN, starts, 1, 5 }, trial);
    }
}

/* Long enough for the survey to cross its blocks, with gaps on both sides. */
static void
test_long_tables (void)
{
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);

  for (guint trial = 0; trial < 16; trial++)
    {
      g_autoptr (GPtrArray) columns = make_shape (job, trial % 2 ? SHAPE_GAPS : SHAPE_OFFSET,
                                                  9000 + 1111 * trial, 3, 5, trial % 5 == 0);

      check (job, columns,
             (ClusterRequest){ trial % 3, 3, 3, CLUSTER_START_PLUS_PLUS, NULL, 1, 2, 0, 2 }, trial);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_backend_tests ("/cluster/ranks/methods", test_methods);
  add_backend_tests ("/cluster/ranks/refills", test_refills);
  g_test_add_func ("/cluster/ranks/long-tables", test_long_tables);
  return g_test_run ();
}
