/* A piece takes along only the samples of its windows, so a sweep of any length goes through a
 * small device. Its spectra are made in batches, and never leave the device. */
#include "beat/gpu.h"

#include <pthread.h>

#include "beat/gpu-kernels.h"

/* A piece has at most this many samples, this much work, and this many windows. */
#define PIECE_SAMPLES (1 << 20)
#define PIECE_WORK (1 << 28)
#define PIECE_WINDOWS (1 << 17)

/* The values of a batch: enough to fill a large GPU, and its spectra about fit that one's cache. */
#define BATCH_VALUES (1 << 22)

/* With fewer slices, the probes cost about as much as the whole transform. With more padding, a
 * peak is so flat that floats cannot find its top. */
#define LEAST_SEARCHED_SLICES 3
#define MOST_SEARCHED_PADDING 512

enum
{
  TABLES,
  ROUNDED,
  IN_PHASE,
  QUADRATURE,
  OFFSETS,
  CENTRES,
  SHORTLISTS,
  DOUBTS,
  TALLY,
  PROBES,
  SAMPLES,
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
  gboolean searches;
  guint tile;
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
  const gsize rounded = (gsize) transform->slices * transform->window + transform->length;
  const gsize probes = windows * BEAT_PROBES * transform->passes[0].stride;
  guint64 sum = 0;

  self->piece = windows;
  self->batch = CLAMP (BATCH_VALUES / values, 1, windows);
  self->capacity = beat_sweeps_get_capacity (self->peaks->signal.sweeps, windows);
  self->sizes[TABLES] = plan->tables_size;
  self->sizes[IN_PHASE] = self->sizes[QUADRATURE] = sizeof (double) * self->capacity;
  self->sizes[ROUNDED] = self->searches ? 2 * sizeof (float) * rounded : 0;
  self->sizes[OFFSETS] = self->sizes[DOUBTS] = sizeof (guint32) * windows;
  self->sizes[CENTRES] = sizeof (BeatCentre) * windows;
  self->sizes[SHORTLISTS] = sizeof (BeatShortlist) * windows;
  self->sizes[TALLY] = sizeof (BeatTally);
  self->sizes[PROBES] = self->searches ? sizeof (BeatFactor) * probes : 0;
  self->sizes[SAMPLES] = sizeof (BeatFactor) * self->batch * transform->window;
  self->sizes[VALUES] =
      transform->length > self->tile ? sizeof (BeatFactor) * self->batch * values : 0;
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
  gsize windows =
      assay_tiny_pieces () ? 1 : CLAMP (by_work, 1, MIN (sweeps->windows, PIECE_WINDOWS));

  while ((set_piece (self, windows) > budget || self->capacity > PIECE_SAMPLES + 2 * sweeps->window)
         && windows > 1)
    windows /= 2;
}

static gboolean
supply_tables (Task *self, AssayWorker *worker, const BeatPiece *piece, gpointer tables,
               GError **error)
{
  const BeatPlan *plan = self->peaks->signal.plan;

  pthread_mutex_lock (&self->lock);
  const gboolean is_new = g_hash_table_add (self->supplied, worker);
  pthread_mutex_unlock (&self->lock);

  if (!is_new)
    return TRUE;
  return assay_worker_upload (worker, tables, plan->tables, plan->tables_size, error)
         && (!self->searches
             || assay_gpu_check (beat_launch_rounding (piece, assay_worker_get_stream (worker)),
                                 error));
}

/* The samples of a piece travel as one stretch of rows if that fits, and else window by window. */
typedef struct
{
  const BeatSweeps *sweeps;
  gsize first_window, first_row;
  gboolean whole;
  const AssayColumn *column;
} Cargo;

static gsize
get_start (const BeatSweeps *sweeps, gsize window)
{
  gsize start;

  beat_sweeps_list_starts (sweeps, window, 1, &start);
  return start;
}

static gboolean
fill_samples (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  const Cargo *self = data;
  const gsize first = offset / sizeof (double), n = bytes / sizeof (double);
  const gsize window = self->sweeps->window;

  if (self->whole)
    return assay_column_read (self->column, self->first_row + first, n, staging, error);

  for (gsize at = first, count; at < first + n; at += count)
    {
      const gsize row = get_start (self->sweeps, self->first_window + at / window) + at % window;

      count = MIN (window - at % window, first + n - at);
      if (!assay_column_read (self->column, row, count, (double *) staging + at - first, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
fill_offsets (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  const Cargo *self = data;
  const gsize first = offset / sizeof (guint32), n = bytes / sizeof (guint32);
  guint32 *offsets = staging;
  gsize starts[256];

  for (gsize done = 0, count; done < n; done += count)
    {
      count = MIN (G_N_ELEMENTS (starts), n - done);
      beat_sweeps_list_starts (self->sweeps, self->first_window + first + done, count, starts);
      for (gsize w = 0; w < count; w++)
        offsets[done + w] =
            self->whole ? starts[w] - self->first_row : (first + done + w) * self->sweeps->window;
    }
  return TRUE;
}

static gboolean
upload_windows (const Task *self, AssayWorker *worker, const AssayPiece *piece, gpointer *buffers,
                GError **error)
{
  const BeatSignal *signal = &self->peaks->signal;
  const BeatSweeps *sweeps = signal->sweeps;
  const gsize first_row = get_start (sweeps, piece->first);
  const gsize span =
      get_start (sweeps, piece->first + piece->count - 1) + sweeps->window - first_row;
  Cargo cargo = { sweeps, piece->first, first_row, span <= self->capacity };
  const gsize bytes = (cargo.whole ? span : piece->count * sweeps->window) * sizeof (double);

  for (int b = IN_PHASE; b <= QUADRATURE; b++)
    {
      cargo.column = b == IN_PHASE ? signal->i : signal->q;
      if (!assay_worker_queue_upload (worker, buffers[b], bytes, sizeof (double), fill_samples,
                                      &cargo, error))
        return FALSE;
    }
  return assay_worker_queue_upload (worker, buffers[OFFSETS], piece->count * sizeof (guint32),
                                    sizeof (guint32), fill_offsets, &cargo, error);
}

static BeatPiece
describe_piece (const Task *self, gsize windows, gpointer *buffers)
{
  return (BeatPiece){
    .transform = beat_plan_relocate (self->peaks->signal.plan, buffers[TABLES]),
    .rounded = buffers[ROUNDED],
    .windows = windows,
    .i = buffers[IN_PHASE],
    .q = buffers[QUADRATURE],
    .offsets = buffers[OFFSETS],
    .centres = buffers[CENTRES],
    .shortlists = buffers[SHORTLISTS],
    .doubts = buffers[DOUBTS],
    .beats = buffers[BEATS],
    .powers = buffers[POWERS],
    .tally = buffers[TALLY],
    .probes = buffers[PROBES],
    .batch = self->batch,
    .tile = self->tile,
    .samples = buffers[SAMPLES],
    .values = buffers[VALUES],
    .spectra = buffers[SPECTRA],
  };
}

static gboolean
fill_shortlists (const Task *self, AssayWorker *worker, const BeatPiece *piece, GError **error)
{
  gpointer stream = assay_worker_get_stream (worker);
  BeatTally tally;

  if (!self->searches)
    return assay_gpu_check (beat_launch_transforms (piece, NULL, piece->windows, stream), error);

  if (!assay_gpu_check (beat_launch_search (piece, stream), error)
      || !assay_worker_download (worker, &tally, piece->tally, sizeof tally, error))
    return FALSE;
  for (guint candidate = 0; candidate <= tally.runners_up; candidate++)
    if (!assay_gpu_check (beat_launch_probes (piece, candidate, stream), error))
      return FALSE;
  return assay_gpu_check (beat_launch_transforms (piece, piece->doubts, tally.doubts, stream),
                          error);
}

static gboolean
do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  Task *self = data;
  const BeatPeaks *peaks = self->peaks;
  const gsize bytes = piece->count * sizeof (double);
  gpointer stream = assay_worker_get_stream (worker), buffers[N_BUFFERS];

  if (!assay_worker_reserve (worker, N_BUFFERS, self->sizes, buffers, error))
    return FALSE;

  const BeatPiece there = describe_piece (self, piece->count, buffers);
  if (!supply_tables (self, worker, &there, buffers[TABLES], error)
      || !upload_windows (self, worker, piece, buffers, error)
      || !assay_gpu_check (beat_launch_centres (&there, stream), error)
      || !fill_shortlists (self, worker, &there, error)
      || !assay_gpu_check (beat_launch_peaks (&there, stream), error))
    return FALSE;
  return assay_worker_download (worker, peaks->beats + piece->first, buffers[BEATS], bytes, error)
         && assay_worker_download (worker, peaks->powers + piece->first, buffers[POWERS], bytes,
                                   error);
}

gboolean
beat_gpu_run_round (const BeatPeaks *peaks, AssayJob *job, AssayRound round, GError **error)
{
  const BeatTransform *transform = &peaks->signal.plan->transform;
  g_autoptr (GHashTable) supplied = g_hash_table_new (NULL, NULL);
  Task task = { peaks, .lock = PTHREAD_MUTEX_INITIALIZER, .supplied = supplied };

  task.tile = assay_tiny_pieces () ? 2 * BEAT_MAX_RADIX : BEAT_GPU_TILE;
  task.searches = !beat_plan_convolves (transform) && transform->slices >= LEAST_SEARCHED_SLICES
                  && transform->bins / transform->window <= MOST_SEARCHED_PADDING;
  choose_piece (&task, assay_job_get_gpu_budget (job));
  round.gpu_piece = task.piece;
  round.on_gpu = do_piece;
  round.gpu_data = &task;
  return assay_job_run_round (job, &round, error);
}
