/* Silhouettes of many fits from one pass over the pairs. The rows are sorted into cells: runs whose
 * labels are alike in every fit. A row's distances are added up cell by cell, and only those sums
 * go to each fit's clusters, so a range of k costs little more than one.
 *
 * A tile of rows lies across the SIMD lanes, and one thread adds up all of its distances, so the
 * number of threads changes no bit. Every rank has the whole sample, and takes a run of tiles. */
#include "mining/scores.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/shared.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/memory.h"
#include "base/random.h"
#include "base/simd.h"
#include "engine/devices.h"
#include "engine/round.h"
#include "mining/rows-shared.h"

#define TILE_ROWS 32
#define VECTORS (TILE_ROWS / 4)
#define PORTABLE_LANES 16

/* Cells are cut at about this many numbers, so that cancelling is prompt. */
#define CELL_NUMBERS (1 << 18)

/* Sets the sample's draws apart from those of the starts. */
#define SAMPLE_STREAM 0x73696c686f756574

typedef struct
{
  double of[TILE_ROWS];
} Lanes;

typedef void (*SumFunc) (const Lanes *tile, const double *rows, gsize n, gsize d, Lanes *sums);

typedef struct
{
  const MiningRows *rows;
  ScoresSilhouettes *out;
  gsize n, d, n_fits;
  SumFunc sum_distances;

  /* The clusters of all fits are numbered on: fit f has those from first_cluster[f]. */
  gsize *first_cluster;
  gsize *sizes; /* In the sample. */

  guint32 *clusters; /* For each row of the sample, one in each fit. */
  gsize *order;      /* The sample's rows, cell after cell. */
  double *values;    /* In that order, n rows of d. */
  gsize *cell_ends;
  gsize n_cells;
  gsize first_tile; /* Of this rank's. */
} Pairs;

static void
pairs_clear (Pairs *self)
{
  g_free (self->first_cluster);
  g_free (self->sizes);
  g_free (self->clusters);
  g_free (self->order);
  g_free (self->values);
  g_free (self->cell_ends);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pairs, pairs_clear)

/* For each row of the tile, the sum of its distances to `n` rows. */
static void
sum_distances_portable (const Lanes *tile, const double *rows, gsize n, gsize d, Lanes *sums)
{
  *sums = (Lanes){ 0 };
  for (gsize first = 0; first < TILE_ROWS; first += PORTABLE_LANES)
    for (const double *row = rows; row < rows + n * d; row += d)
      {
        double squares[PORTABLE_LANES] = { 0 };

        for (gsize j = 0; j < d; j++)
          {
#pragma GCC unroll 16
            for (gsize i = 0; i < PORTABLE_LANES; i++)
              squares[i] += (row[j] - tile[j].of[first + i]) * (row[j] - tile[j].of[first + i]);
          }
#pragma GCC unroll 16
        for (gsize i = 0; i < PORTABLE_LANES; i++)
          sums->of[first + i] += sqrt (squares[i]);
      }
}

#ifdef __x86_64__
ASSAY_AVX2 static void
sum_distances_avx2 (const Lanes *tile, const double *rows, gsize n, gsize d, Lanes *sums)
{
  *sums = (Lanes){ 0 };
  for (const double *row = rows; row < rows + n * d; row += d)
    {
      __m256d squares[VECTORS] = { 0 };

      for (gsize j = 0; j < d; j++)
        {
#pragma GCC unroll 8
          for (gsize v = 0; v < VECTORS; v++)
            {
              const __m256d step = _mm256_set1_pd (row[j]) - _mm256_load_pd (tile[j].of + 4 * v);

              squares[v] = _mm256_fmadd_pd (step, step, squares[v]);
            }
        }
#pragma GCC unroll 8
      for (gsize v = 0; v < VECTORS; v++)
        _mm256_store_pd (sums->of + 4 * v,
                         _mm256_load_pd (sums->of + 4 * v) + _mm256_sqrt_pd (squares[v]));
    }
}
#endif

static SumFunc
choose_sum (void)
{
#ifdef __x86_64__
  if (assay_devices_get_simd () == ASSAY_SIMD_AVX2)
    return sum_distances_avx2;
#endif
  return sum_distances_portable;
}

static void
add_lanes (Lanes *restrict sums, const Lanes *restrict more)
{
  for (gsize lane = 0; lane < TILE_ROWS; lane++)
    sums->of[lane] += more->of[lane];
}

static const guint32 *
clusters_of (const Pairs *self, gsize place)
{
  return self->clusters + self->order[place] * self->n_fits;
}

static double
find_width (const Pairs *self, const Lanes *sums, gsize fit, gsize own, gsize lane)
{
  double nearest = INFINITY;

  if (self->sizes[own] == 1)
    return 0;
  for (gsize c = self->first_cluster[fit]; c < self->first_cluster[fit + 1]; c++)
    if (c != own && self->sizes[c] > 0)
      nearest = MIN (nearest, sums[c].of[lane] / (double) self->sizes[c]);

  const double inside = sums[own].of[lane] / (double) (self->sizes[own] - 1);

  return (nearest - inside) / MAX (nearest, inside);
}

static gboolean
measure_tile (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Pairs *self = data;
  const gsize d = self->d, n_clusters = self->first_cluster[self->n_fits];
  const gsize first = (self->first_tile + piece->first) * TILE_ROWS,
              count = MIN (TILE_ROWS, self->n - first);
  Lanes *tile = assay_worker_get_scratch (worker, (d + 1 + n_clusters) * sizeof (Lanes), error);

  if (tile == NULL)
    return FALSE;

  Lanes *cell_sums = tile + d, *sums = cell_sums + 1;

  memset (tile, 0, (d + 1 + n_clusters) * sizeof (Lanes));
  for (gsize lane = 0; lane < count; lane++)
    for (gsize j = 0; j < d; j++)
      tile[j].of[lane] = self->values[(first + lane) * d + j];

  for (gsize cell = 0, start = 0; cell < self->n_cells; start = self->cell_ends[cell++])
    {
      if (!assay_worker_check (worker, error))
        return FALSE;
      self->sum_distances (tile, self->values + start * d, self->cell_ends[cell] - start, d,
                           cell_sums);
      for (gsize fit = 0; fit < self->n_fits; fit++)
        add_lanes (&sums[clusters_of (self, start)[fit]], cell_sums);
    }

  for (gsize lane = 0; lane < count; lane++)
    for (gsize fit = 0; fit < self->n_fits; fit++)
      self->out->widths[fit * self->n + self->order[first + lane]] =
          find_width (self, sums, fit, clusters_of (self, first + lane)[fit], lane);
  return TRUE;
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return (*(const gsize *) a > *(const gsize *) b) - (*(const gsize *) a < *(const gsize *) b);
}

/* Floyd's algorithm, whose time does not grow with the table. */
static void
draw_sample (guint64 seed, gsize n_all, gsize *rows, gsize n)
{
  g_autoptr (GHashTable) drawn = g_hash_table_new (NULL, NULL);

  for (gsize i = 0; i < n; i++)
    {
      const gsize last = n_all - n + i;

      rows[i] = n < n_all ? assay_random (seed ^ SAMPLE_STREAM, i) % (last + 1) : i;
      if (n < n_all && !g_hash_table_add (drawn, GSIZE_TO_POINTER (rows[i])))
        {
          rows[i] = last;
          g_hash_table_add (drawn, GSIZE_TO_POINTER (last));
        }
    }
  qsort (rows, n, sizeof *rows, compare_rows);
}

static int
compare_cells (gconstpointer a, gconstpointer b, gpointer data)
{
  const Pairs *self = data;
  const guint32 *first = self->clusters + *(const gsize *) a * self->n_fits;
  const guint32 *second = self->clusters + *(const gsize *) b * self->n_fits;

  for (gsize fit = 0; fit < self->n_fits; fit++)
    if (first[fit] != second[fit])
      return first[fit] < second[fit] ? -1 : 1;
  return 0;
}

static void
sort_into_cells (Pairs *self)
{
  const gsize longest = assay_tiny_pieces () ? 3 : MAX (CELL_NUMBERS / self->d, 1);

  for (gsize i = 0; i < self->n; i++)
    {
      self->order[i] = i;
      for (gsize fit = 0; fit < self->n_fits; fit++)
        {
          const gsize cluster = self->first_cluster[fit] + self->out->labels[fit * self->n + i];

          self->clusters[i * self->n_fits + fit] = cluster;
          self->sizes[cluster]++;
        }
    }
  g_qsort_with_data (self->order, (int) self->n, sizeof (gsize), compare_cells, self);

  for (gsize end = 1, start = 0; end <= self->n; end++)
    if (end == self->n || end - start == longest
        || compare_cells (&self->order[start], &self->order[end], self) != 0)
      start = self->cell_ends[self->n_cells++] = end;
}

static gboolean
collect_sample (Pairs *self, AssayJob *job, const ClusterFits *fits, GError **error)
{
  const ScoresSilhouettes *out = self->out;
  g_autofree gsize *sorted = g_new (gsize, self->n);

  for (gsize fit = 0; fit < self->n_fits; fit++)
    if (!cluster_collect_labels (job, self->rows, fits->fits[fit].labels, out->rows, self->n,
                                 out->labels + fit * self->n, error))
      return FALSE;
  sort_into_cells (self);
  for (gsize i = 0; i < self->n; i++)
    sorted[i] = out->rows[self->order[i]];
  return mining_rows_collect (self->rows, job, sorted, self->n, self->values, error);
}

static double
find_mean_width (const Pairs *self, gsize fit)
{
  gsize filled = 0;
  double sum = 0;

  for (gsize c = self->first_cluster[fit]; c < self->first_cluster[fit + 1]; c++)
    filled += self->sizes[c] > 0;
  for (gsize i = 0; i < self->n; i++)
    sum += self->out->widths[fit * self->n + i];
  return filled > 1 && filled < self->n ? sum / (double) self->n : NAN;
}

static gboolean
allocate (Pairs *self, const ClusterFits *fits, GError **error)
{
  const char *what = _ ("the silhouettes (a smaller --silhouette-rows needs less)");
  const gsize n = self->n;

  self->first_cluster = g_new0 (gsize, self->n_fits + 1);
  for (gsize fit = 0; fit < self->n_fits; fit++)
    self->first_cluster[fit + 1] = self->first_cluster[fit] + fits->fits[fit].k;
  self->out->n = n;
  self->out->means = g_new (double, self->n_fits);

  return (self->out->rows = assay_new (gsize, n, what, error))
         && (self->out->labels = assay_new (gsize, n * self->n_fits, what, error))
         && (self->out->widths = assay_new (double, n * self->n_fits, what, error))
         && (self->sizes = assay_new (gsize, self->first_cluster[self->n_fits], what, error))
         && (self->clusters = assay_new (guint32, n * self->n_fits, what, error))
         && (self->order = assay_new (gsize, n, what, error))
         && (self->cell_ends = assay_new (gsize, n, what, error))
         && (self->values = assay_new (double, n * self->d, what, error));
}

ScoresSilhouettes *
scores_measure_silhouettes (AssayJob *job, const MiningRows *rows, const ClusterFits *fits,
                            gsize most_rows, GError **error)
{
  g_autoptr (ScoresSilhouettes) out = g_new0 (ScoresSilhouettes, 1);
  const gsize n = MIN (MIN (rows->total, most_rows), G_MAXINT);
  const gsize tiles = assay_divide_up (n, TILE_ROWS);
  const guint rank = assay_job_get_rank (job), ranks = assay_job_count_ranks (job);
  g_auto (Pairs) pairs = {
    rows, out, n, rows->d, fits->n_fits, choose_sum (), .first_tile = tiles * rank / ranks,
  };
  const AssayRound round = {
    .units = tiles * (rank + 1) / ranks - pairs.first_tile,
    .work = scores_estimate_seconds (n, rows->d) / ranks,
    .on_cpu = measure_tile,
    .data = &pairs,
  };

  if (!allocate (&pairs, fits, error))
    return NULL;

  assay_job_set_stage (job, _ ("Scoring the clusters"), round.work);
  draw_sample (assay_job_get_seed (job), rows->total, out->rows, n);
  if (!collect_sample (&pairs, job, fits, error) || !assay_job_run_round (job, &round, error)
      || !assay_job_add_up (job, (gpointer) out->widths, n * fits->n_fits, error))
    return NULL;

  for (gsize fit = 0; fit < fits->n_fits; fit++)
    out->means[fit] = find_mean_width (&pairs, fit);
  return g_steal_pointer (&out);
}

void
scores_silhouettes_free (ScoresSilhouettes *self)
{
  g_free (self->rows);
  g_free (self->labels);
  g_free (self->widths);
  g_free (self->means);
  g_free (self);
}

double
scores_estimate_seconds (gsize rows, gsize d)
{
  return (double) rows * (double) rows * (0.5e-9 + 0.06e-9 * (double) d);
}
