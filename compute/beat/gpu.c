/* A piece takes along only the samples of its windows, so a sweep of any length goes through a
 * small device. Its spectra are made in batches, and never leave the device. */
#include "beat/gpu.h"

#include <pthread.h>

#include "beat/gpu-kernels.h"

/* A piece has at most this many samples, and this much work. */
#define PIECE_SAMPLES (1 << 20)
#define PIECE_WORK (1 << 28)

/* The values of a batch: enough to fill a large GPU, and its spectra about fit that one's cache. */
#define BATCH_VALUES (1 << 22)

enum
{
  TABLES,
  IN_PHASE,
  QUADRATURE,
  OFFSETS,
  MEANS,
  VALUES,
  SPECTRA,
  BEATS,
  POWERS,
  N_BUFFERS
};

typedef struct
{
  const BeatPeaks *peaks;
  gsize piece, batch; /* In windows. */
  gsize capacity;
  gsize sizes[N_BUFFERS]; /* The same for every piece, so that the tables stay on the device. */

  pthread_mutex_t lock;
  GHashTable *supplied; /* The workers that have the tables. */
} Task;

/* Gives the device memory that a piece of so many windows needs. */
static guint64
set_piece (Task *self, gsize windows)
{
  const BeatPlan *plan = self->peaks->signal.plan;
  const BeatTransform *transform = &plan->transform;
  const gsize values = (gsize) transform->slices * transform->length;
  const gboolean in_tiles = transform->length <= (assay_tiny_pieces () ? 16 : BEAT_GPU_TILE);
  guint64 sum = 0;

  self->piece = windows;
  self->batch = CLAMP (BATCH_VALUES / values, 1, windows);
  self->capacity = beat_sweeps_get_capacity (self->peaks->signal.sweeps, windows);
  self->sizes[TABLES] = plan->tables_size;
  self->sizes[IN_PHASE] = self->sizes[QUADRATURE] = sizeof (double) * self->capacity;
  self->sizes[OFFSETS] = sizeof (guint32) * windows;
  self->sizes[MEANS] = sizeof (BeatFactor) * self->batch;
  self->sizes[VALUES] = in_tiles ? 0 : sizeof (BeatFactor) * self->batch * values;
  self->sizes[SPECTRA] = sizeof (double) * self->batch * transform->bins;
  self->sizes[BEATS] = self->sizes[POWERS] = sizeof (double) * windows;
  for (int b = 0; b < N_BUFFERS; b++)
    sum += self->sizes[b];
  return sum;
}

static void
choose_piece (Task *self, guint64 budget)
{
  const BeatSweeps *sweeps = self->peaks->signal.sweeps;
  const gsize by_work = PIECE_WORK / beat_plan_get_work (&self->peaks->signal.plan->transform);
  gsize windows = assay_tiny_pieces () ? 1 : CLAMP (by_work, 1, sweeps->windows);

  while ((set_piece (self, windows) > budget || self->capacity > PIECE_SAMPLES + 2 * sweeps->window)
         && windows > 1)
    windows /= 2;
}

static gboolean
supply_tables (Task *self, AssayWorker *worker, gpointer tables, GError **error)
{
  const BeatPlan *plan = self->peaks->signal.plan;

  pthread_mutex_lock (&self->lock);
  const gboolean is_new = g_hash_table_add (self->supplied, worker);
  pthread_mutex_unlock (&self->lock);

  return !is_new || assay_worker_upload (worker, tables, plan->tables, plan->tables_size, error);
}

static gboolean
upload_windows (const Task *self, AssayWorker *worker, const AssayPiece *piece, gpointer *buffers,
                GError **error)
{
  const BeatPeaks *peaks = self->peaks;
  const gsize n = piece->count;
  double *buffer = assay_worker_get_scratch (
      worker, self->capacity * sizeof (double) + n * (sizeof (gsize) + sizeof (guint32)), error);

  if (buffer == NULL)
    return FALSE;

  gsize *starts = (gsize *) (buffer + self->capacity);
  guint32 *offsets = (guint32 *) (starts + n);
  const BeatBlock block = { starts, n, peaks->signal.sweeps->window, self->capacity };

  beat_sweeps_list_starts (peaks->signal.sweeps, piece->first, n, starts);

  const gsize bytes = beat_block_locate (&block, offsets) * sizeof (double);
  for (int b = IN_PHASE; b <= QUADRATURE; b++)
    {
      const double *samples = beat_block_read (
          &block, b == IN_PHASE ? peaks->signal.i : peaks->signal.q, buffer, error);

      if (samples == NULL || !assay_worker_upload (worker, buffers[b], samples, bytes, error))
        return FALSE;
    }
  return assay_worker_upload (worker, buffers[OFFSETS], offsets, n * sizeof *offsets, error);
}

static gboolean
do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  Task *self = data;
  const BeatPeaks *peaks = self->peaks;
  const gsize bytes = piece->count * sizeof (double);
  gpointer buffers[N_BUFFERS];

  if (!assay_worker_reserve (worker, N_BUFFERS, self->sizes, buffers, error)
      || !supply_tables (self, worker, buffers[TABLES], error)
      || !upload_windows (self, worker, piece, buffers, error))
    return FALSE;

  for (gsize first = 0; first < piece->count; first += self->batch)
    {
      const BeatBatch batch = {
        .transform = beat_plan_relocate (peaks->signal.plan, buffers[TABLES]),
        .windows = MIN (self->batch, piece->count - first),
        .i = buffers[IN_PHASE],
        .q = buffers[QUADRATURE],
        .offsets = (guint32 *) buffers[OFFSETS] + first,
        .means = buffers[MEANS],
        .values = self->sizes[VALUES] > 0 ? buffers[VALUES] : NULL,
        .spectra = buffers[SPECTRA],
        .beats = (double *) buffers[BEATS] + first,
        .powers = (double *) buffers[POWERS] + first,
      };

      if (!assay_worker_check_launch (
              worker, beat_launch (&batch, assay_worker_get_stream (worker)), error))
        return FALSE;
    }
  return assay_worker_download (worker, peaks->beats + piece->first, buffers[BEATS], bytes, error)
         && assay_worker_download (worker, peaks->powers + piece->first, buffers[POWERS], bytes,
                                   error);
}

gboolean
beat_gpu_run_round (const BeatPeaks *peaks, AssayJob *job, AssayRound round, GError **error)
{
  g_autoptr (GHashTable) supplied = g_hash_table_new (NULL, NULL);
  Task task = { peaks, .lock = PTHREAD_MUTEX_INITIALIZER, .supplied = supplied };

  choose_piece (&task, assay_job_get_gpu_budget (job));
  round.gpu_piece = task.piece;
  round.on_gpu = do_piece;
  round.gpu_data = &task;
  return assay_job_run_round (job, &round, error);
}
