/* Every computation is rounds of pieces and an exact merge. A round is `units` independent units of
 * work; the scheduler hands runs of them, called pieces, to CPU threads or GPUs, and merges their
 * partial results in the order of the units. So no result depends on who did what. */
#pragma once

#include "engine/ranks.h"

/* A CPU thread, or a stream on a GPU. */
typedef struct AssayWorker AssayWorker;

typedef struct
{
  gsize first, count; /* Its units. */
  gpointer partials;  /* For their results, `partial_size` bytes each. Not cleared. */
} AssayPiece;

/* Should take some tens of milliseconds at most, so that cancelling is prompt and a GPU that also
 * drives the display stays responsive. */
typedef gboolean (*AssayPieceFunc) (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                                    GError **error);

/* A part of a unit's partial, and the one rank that needs it. */
#define ASSAY_MAX_ROUTES 4
typedef struct
{
  gsize offset, bytes;
  guint rank;
} AssayRoute;

/* For a spread round whose merge would take too long if every rank did all of it. Each is left with
 * a part of the answer, and the caller adds those up. */
typedef struct
{
  /* Merges what needs no order, on the rank that did the unit. */
  void (*keep) (gpointer data, gsize unit, gconstpointer partial);

  /* Gives the number of the other parts. Each goes to `join` on its rank, in the order of the
   * units. */
  guint (*route) (gpointer data, gsize unit, AssayRoute *routes);
  void (*join) (gpointer data, gsize unit, guint index, gconstpointer bytes);
} AssayRouting;

typedef struct
{
  gsize units;
  double work;     /* Of the whole round, for the job's progress. */
  gsize cpu_piece; /* Units in a piece; 0 is taken as 1. */
  gsize gpu_piece;

  AssayPieceFunc on_cpu;
  AssayPieceFunc on_gpu; /* If NULL, the round runs on the CPU in any job. */

  /* Called for each unit in order, on the thread that drives the job, while later pieces are being
   * computed. A partial is flat bytes, and its size a multiple of 8. NULL if pieces write their own
   * results. */
  gboolean (*merge) (gpointer data, gsize unit, gconstpointer partial, GError **error);
  gsize partial_size;

  gpointer data;

  /* Piece p is done by worker p, so that data can stay on the devices from round to round. There
   * are no more pieces than workers, they write their own results, and they may be long if they
   * check for cancellation themselves. */
  gboolean pinned;

  /* Any worker that has a function can do any run of units, with the same result, and a piece that
   * failed can be done again. In a hybrid job the CPU then helps the GPUs, by their measured rates,
   * and the pieces of a GPU that fails go to the others. Any other round runs on one kind of
   * worker. */
  gboolean portable;

  /* Every rank has the same round, and they share its units out. All then merge every partial, or
   * get every unit's output. Any other round is the rank's own. */
  gboolean spread;

  /* If the pieces of a spread round write results of their own: how those of a run of units are
   * copied into `output_size` flat bytes each, a multiple of 8, and back on another rank. */
  void (*pack) (gpointer data, gsize first, gsize count, gpointer bytes);
  void (*unpack) (gpointer data, gsize first, gsize count, gconstpointer bytes);
  gsize output_size;

  const AssayRouting *routing; /* In place of `merge` if there are several ranks; may be NULL. */

  /* If above 1, `merge` needs no order, and so many threads may call it at once. */
  guint merge_threads;

  gpointer gpu_data; /* For `on_gpu` in place of `data`, unless it is NULL. */
} AssayRound;

/* A round of one piece, unless it is portable or spread, is done by the job's first worker, on the
 * calling thread. So a lone worker can keep its data on the device: its buffers keep their content
 * for as long as it reserves the same sizes. */
gboolean assay_job_run_round (AssayJob *self, const AssayRound *round, GError **error);

/* Runs a round on the GPUs and another on the CPU threads at once: for a hybrid job whose data
 * stays on the devices, and which so shares out the units itself. The CPU's round has no merge, and
 * neither is portable or spread. `seconds` gets what each took. */
gboolean assay_job_run_side_by_side (AssayJob *self, const AssayRound *on_gpus,
                                     const AssayRound *on_cpu, double seconds[2], GError **error);

/* How many threads are best for that CPU round. The other cores are left to drive the GPUs. */
guint assay_job_count_helpers (const AssayJob *self);

/* What the units of a spread or portable round must be cut for. Unlike assay_job_uses_gpu() and
 * assay_job_get_threads(), these two and the GPU's budget are alike on all ranks. */
typedef enum
{
  ASSAY_FOR_CPUS,
  ASSAY_FOR_GPUS, /* In a hybrid job the CPU helps with them if it can. */
  ASSAY_FOR_BOTH,
} AssayAudience;

AssayAudience assay_job_get_audience (const AssayJob *self);
guint assay_job_count_all_threads (const AssayJob *self);

/* The first workers on GPUs are one of each GPU, and the others follow in the same order. */
guint assay_job_count_gpus (const AssayJob *self);
guint assay_job_count_gpu_workers (const AssayJob *self);

/* The device memory that one piece may use. */
guint64 assay_job_get_gpu_budget (const AssayJob *self);

/* Whether ASSAY_TINY_PIECES is in the environment. Pieces are then single units, and kernel
 * families make their units as small as they can, so that small tests cross every seam. */
gboolean assay_tiny_pieces (void);

/* For pieces. */

/* assay_job_check() of the worker's job. */
gboolean assay_worker_check (const AssayWorker *self, GError **error);

/* Reports the work of a long piece as it goes, in place of its round's `work`. It counts for the
 * job's progress and for the worker's share. */
void assay_worker_advance (AssayWorker *self, double work);

/* In a piece on the CPU, the `thread` that assay_job_for_each() would give. */
guint assay_worker_get_index (const AssayWorker *self);

/* Host memory, aligned to 64 bytes and not cleared, that is the worker's until it asks again. */
gpointer assay_worker_get_scratch (AssayWorker *self, gsize bytes, GError **error);

/* Fills in `n` buffers of device memory with these sizes, likewise. */
gboolean assay_worker_reserve (AssayWorker *self, guint n, const gsize *sizes, gpointer *buffers,
                               GError **error);

/* Copies through pinned staging, timed as their own phases. A download first waits for the kernels
 * before it, and reports their failure. */
gboolean assay_worker_upload (AssayWorker *self, gpointer device, gconstpointer host, gsize bytes,
                              GError **error);
gboolean assay_worker_download (AssayWorker *self, gpointer host, gconstpointer device, gsize bytes,
                                GError **error);

/* Likewise, but the bytes are made or used right in the staging, which spares a copy where
 * they must be gathered, converted or read from a file. `func` is called on several threads at
 * once, for spans whose ends are multiples of `grain`. That is at most ASSAY_MAX_GRAIN. */
#define ASSAY_MAX_GRAIN ((gsize) 1 << 20)
typedef gboolean (*AssaySpanFunc) (gpointer data, gsize offset, gsize bytes, gpointer staging,
                                   GError **error);
gboolean assay_worker_upload_with (AssayWorker *self, gpointer device, gsize bytes, gsize grain,
                                   AssaySpanFunc func, gpointer data, GError **error);
gboolean assay_worker_download_with (AssayWorker *self, gconstpointer device, gsize bytes,
                                     gsize grain, AssaySpanFunc func, gpointer data,
                                     GError **error);

/* An upload that returns once the last bytes are staged. Kernels launched after it see them, and
 * the next upload is staged meanwhile, so that a run of tiles keeps the bus busy. */
gboolean assay_worker_queue_upload (AssayWorker *self, gpointer device, gsize bytes, gsize grain,
                                    AssaySpanFunc func, gpointer data, GError **error);

/* The same for bytes that are ready. */
gboolean assay_worker_queue_copy (AssayWorker *self, gpointer device, gconstpointer host,
                                  gsize bytes, GError **error);

/* The arguments of a copy like those. */
typedef struct
{
  gpointer device;
  gsize bytes, grain;
  AssaySpanFunc func;
  gpointer data;
} AssayCopy;

/* Launches the kernels for which the first `arrived` bytes of the input are enough, and raises
 * `ready` to the bytes of output that they complete: whole grains, and in the end all. */
typedef gboolean (*AssayRelayFunc) (gpointer data, gsize arrived, gsize *ready, GError **error);

/* Uploads, computes and downloads at once, for output that follows the order of its input. */
gboolean assay_worker_relay (AssayWorker *self, const AssayCopy *input, const AssayCopy *output,
                             AssayRelayFunc launch, gpointer data, GError **error);

/* Waits for the copies and kernels so far, and reports their failure. */
gboolean assay_worker_wait (AssayWorker *self, GError **error);

/* The index of its GPU, whose workers can all read each other's buffers. */
int assay_worker_get_gpu (const AssayWorker *self);

/* The cudaStream_t to launch on. Its device is current. */
gpointer assay_worker_get_stream (AssayWorker *self);

/* Turns the cudaError_t of a launcher into an error. */
gboolean assay_gpu_check (int status, GError **error);
