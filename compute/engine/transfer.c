/* A worker's copies to and from its GPU. They go in chunks, each through a slot of the lane's
 * pinned staging. The crew fills and empties slots without waiting for each other, while the
 * worker's thread hands those that are ready to the lane, and helps when there is none. */
#include <string.h>

#include "engine/crew.h"
#include "engine/job-private.h"

#define CACHE_LINE 64

/* Below this, handing a span to another thread takes longer than copying it. */
#define LEAST_SPAN ((gsize) 64 << 10)
#define MOST_SPANS 32

/* Nothing overlaps the first chunk, so chunks start small and double. */
#define FIRST_CHUNK ((gsize) 1 << 20)

/* Those of a relay stay smaller, since nothing overlaps its last step either. */
#define RELAY_CHUNK ((gsize) 3 << 20)

/* A relay copies both ways, which keeps more threads busy. */
#define RELAY_THREADS 15

typedef struct
{
  _Alignas(CACHE_LINE) atomic_size_t spans_left;
  gsize offset, bytes;
} Chunk;

/* One direction. A chunk is begun, passes from the crew to the lane or the other way, and ends. */
typedef struct
{
  AssayCopy copy;
  AssayWorker *worker;
  guint first_slot, n_slots, threads;
  gsize most_chunk, spans; /* Each chunk has as many spans, of which some may be empty. */
  gboolean demotes;

  AssayCrewTask *task;
  gsize bytes_begun;
  gsize begun, passed, ended;
  Chunk chunks[ASSAY_LANE_SLOTS];
} Flow;

typedef struct
{
  AssayWorker *worker;
  Flow up, down;
  AssayRelayFunc launch; /* Or NULL. */
  gpointer data;
  gsize ready; /* The bytes that can be downloaded after what has been launched. */
  AssayPhase phase;
} Transfer;

static Chunk *
get_chunk (Flow *flow, gsize index)
{
  return &flow->chunks[index % flow->n_slots];
}

static guint
get_slot (const Flow *flow, gsize index)
{
  return (flow->first_slot + index % flow->n_slots) % ASSAY_LANE_SLOTS;
}

/* The bus reads what is in a core's own cache at half its speed. This moves it on to the shared
 * cache. A processor that lacks the instruction does nothing for it. */
static void
demote (const char *staging, gsize bytes)
{
#ifdef __x86_64__
  for (gsize at = 0; at < bytes; at += CACHE_LINE)
    __asm__ volatile("cldemote %0" : : "m"(staging[at]) : "memory");
#endif
}

static gboolean
do_span (gpointer data, gsize index, GError **error)
{
  Flow *flow = data;
  const AssayCopy *copy = &flow->copy;
  Chunk *chunk = get_chunk (flow, index / flow->spans);
  char *slot = assay_lane_get_slot (flow->worker->lane, get_slot (flow, index / flow->spans));
  const gsize span = ((chunk->bytes - 1) / flow->spans / copy->grain + 1) * copy->grain;
  const gsize first = MIN (index % flow->spans * span, chunk->bytes);
  const gsize bytes = MIN (span, chunk->bytes - first);

  if (bytes > 0 && !copy->func (copy->data, chunk->offset + first, bytes, slot + first, error))
    return FALSE;
  if (flow->demotes)
    demote (slot + first, bytes);
  chunk->spans_left--;
  return TRUE;
}

static void
open_flow (Flow *flow, AssayWorker *worker, const AssayCopy *copy, guint first_slot, guint n_slots,
           gsize most_chunk)
{
  flow->copy = *copy;
  flow->worker = worker;
  flow->first_slot = first_slot;
  flow->n_slots = n_slots;
  flow->threads = ASSAY_CREW_MAX_THREADS;
  flow->most_chunk = most_chunk;
  flow->spans = CLAMP (copy->bytes / LEAST_SPAN, 1, MOST_SPANS);
  flow->task = assay_crew_begin (do_span, flow);
}

static gboolean
is_finished (const Flow *flow)
{
  return flow->bytes_begun == flow->copy.bytes && flow->ended == flow->begun;
}

static gboolean
has_room (const Flow *flow)
{
  return flow->begun - flow->ended < flow->n_slots;
}

/* Takes at most `most` more bytes. */
static const Chunk *
begin_chunk (Flow *flow, gsize most)
{
  Chunk *chunk = get_chunk (flow, flow->begun++);
  const gsize grain = flow->copy.grain;

  chunk->offset = flow->bytes_begun;
  chunk->bytes = MIN (MAX (most / grain, 1) * grain, flow->copy.bytes - flow->bytes_begun);
  chunk->spans_left = flow->spans;
  flow->bytes_begun += chunk->bytes;
  return chunk;
}

/* A chunk waits for its slowest thread, so none may have to share a core with a helper. */
static guint
count_crew (const AssayJob *job, guint wanted)
{
  const guint most = MIN (assay_job_get_threads (job), wanted);
  const guint helpers = job->helpers;

  if (helpers == 0)
    return most;

  const int spare = (int) assay_job_count_helpers (job) - (int) helpers;
  return (guint) CLAMP (spare + 1, 1, (int) most);
}

static void
offer_chunks (const Flow *flow, gsize chunks)
{
  assay_crew_offer (flow->task, chunks * flow->spans,
                    MIN (count_crew (flow->worker->job, flow->threads), flow->spans));
}

/* Gives the crew a chunk to fill if a slot is free, and sends one that is full. The next step of a
 * relay waits until the last one's output is on its way, or that would have to wait for it. */
static gboolean
advance_up (Transfer *self, gboolean *moved, GError **error)
{
  Flow *flow = &self->up;
  AssayLane *lane = self->worker->lane;
  const gboolean in_relay = self->launch != NULL;

  if (flow->bytes_begun < flow->copy.bytes && has_room (flow))
    {
      const gboolean has_time = !in_relay && flow->ended == flow->begun;
      gboolean is_free;

      if (!assay_lane_poll (lane, get_slot (flow, flow->begun), has_time, &is_free, error))
        return FALSE;
      if (is_free)
        {
          begin_chunk (flow, MIN (MAX (flow->bytes_begun, FIRST_CHUNK), flow->most_chunk));
          offer_chunks (flow, flow->begun);
          *moved = TRUE;
        }
    }

  const Chunk *chunk = get_chunk (flow, flow->ended);
  if (flow->ended == flow->begun || chunk->spans_left > 0 || self->down.bytes_begun < self->ready)
    return TRUE;

  *moved = TRUE;
  return assay_lane_send (lane, get_slot (flow, flow->ended++),
                          (char *) flow->copy.device + chunk->offset, chunk->bytes, in_relay, error)
         && (!in_relay
             || self->launch (self->data, chunk->offset + chunk->bytes, &self->ready, error));
}

static void
end_emptied_chunks (Flow *flow)
{
  while (flow->ended < flow->passed && get_chunk (flow, flow->ended)->spans_left == 0)
    flow->ended++;
}

/* Asks for a chunk if a slot is free, and gives the crew one that has arrived. */
static gboolean
advance_down (Transfer *self, gboolean *moved, GError **error)
{
  Flow *flow = &self->down;
  AssayLane *lane = self->worker->lane;
  gboolean arrived = FALSE;

  if (flow->bytes_begun < self->ready && has_room (flow))
    {
      /* Nothing overlaps the emptying of the last chunk, so these shrink. */
      const gsize most =
          CLAMP ((flow->copy.bytes - flow->bytes_begun) / 2, FIRST_CHUNK, ASSAY_SLOT_BYTES);
      const guint slot = get_slot (flow, flow->begun);
      const Chunk *chunk =
          begin_chunk (flow, self->ready < flow->copy.bytes
                                 ? MIN (self->ready - flow->bytes_begun, ASSAY_SLOT_BYTES)
                                 : most);

      *moved = TRUE;
      return assay_lane_fetch (lane, slot, (char *) flow->copy.device + chunk->offset, chunk->bytes,
                               self->launch != NULL, error);
    }

  const gboolean has_time = is_finished (&self->up) && flow->ended == flow->passed;
  if (flow->passed < flow->begun
      && !assay_lane_poll (lane, get_slot (flow, flow->passed), has_time, &arrived, error))
    return FALSE;
  if (arrived)
    {
      offer_chunks (flow, ++flow->passed);
      *moved = TRUE;
    }
  return TRUE;
}

static void
set_phase (Transfer *self, AssayPhase phase)
{
  if (phase == self->phase)
    return;
  assay_job_leave_phase (self->worker->job, self->phase);
  assay_job_enter_phase (self->worker->job, phase);
  self->phase = phase;
}

/* Waiting for output counts as computing, since kernels come before it. */
static AssayPhase
find_phase (const Transfer *self)
{
  if (self->down.ended < self->down.passed || (self->launch == NULL && self->down.passed > 0)
      || (self->down.passed > 0 && is_finished (&self->down)))
    return ASSAY_PHASE_DOWNLOAD;
  if (is_finished (&self->up) || self->down.bytes_begun < self->ready)
    return ASSAY_PHASE_COMPUTE;
  return ASSAY_PHASE_UPLOAD;
}

/* Gives FALSE if one of its spans has failed. */
static gboolean
help (const Flow *flow, gboolean *moved)
{
  *moved = *moved || (flow->task != NULL && assay_crew_help (flow->task));
  return flow->task == NULL || !assay_crew_has_failed (flow->task);
}

/* Leaves the transfer in its last phase. */
static gboolean
run (Transfer *self, GError **error)
{
  gboolean ok = TRUE;

  self->phase = ASSAY_PHASE_COMPUTE;
  self->up.demotes = self->up.spans > 1;
  while (ok && !(is_finished (&self->up) && is_finished (&self->down)))
    {
      gboolean moved = FALSE;

      end_emptied_chunks (&self->down);
      set_phase (self, find_phase (self));
      ok = assay_worker_check (self->worker, error)
           && (is_finished (&self->up) || advance_up (self, &moved, error))
           && (is_finished (&self->down) || advance_down (self, &moved, error));
      if (ok && (!help (&self->down, &moved) || !help (&self->up, &moved)))
        break;
    }

  if (self->up.task != NULL)
    ok &= assay_crew_end (self->up.task, ok ? error : NULL);
  if (self->down.task != NULL)
    ok &= assay_crew_end (self->down.task, ok ? error : NULL);
  return ok;
}

static gboolean
is_valid (const AssayCopy *copy)
{
  return copy->grain > 0 && copy->grain <= ASSAY_MAX_GRAIN;
}

static gboolean
upload (AssayWorker *worker, const AssayCopy *copy, gboolean waits, GError **error)
{
  Transfer self = { worker };

  g_return_val_if_fail (is_valid (copy), FALSE);
  open_flow (&self.up, worker, copy, assay_lane_get_next_slot (worker->lane), ASSAY_LANE_SLOTS,
             ASSAY_SLOT_BYTES);

  const gboolean ok = run (&self, error) && (!waits || assay_lane_wait (worker->lane, error));
  set_phase (&self, ASSAY_PHASE_COMPUTE);
  return ok;
}

gboolean
assay_worker_upload_with (AssayWorker *self, gpointer device, gsize bytes, gsize grain,
                          AssaySpanFunc func, gpointer data, GError **error)
{
  return upload (self, &(AssayCopy){ device, bytes, grain, func, data }, TRUE, error);
}

gboolean
assay_worker_queue_upload (AssayWorker *self, gpointer device, gsize bytes, gsize grain,
                           AssaySpanFunc func, gpointer data, GError **error)
{
  return upload (self, &(AssayCopy){ device, bytes, grain, func, data }, FALSE, error);
}

gboolean
assay_worker_download_with (AssayWorker *self, gconstpointer device, gsize bytes, gsize grain,
                            AssaySpanFunc func, gpointer data, GError **error)
{
  const AssayCopy copy = { (gpointer) device, bytes, grain, func, data };
  Transfer transfer = { self, .ready = bytes };

  g_return_val_if_fail (is_valid (&copy), FALSE);
  if (bytes == 0)
    return assay_lane_wait (self->lane, error);
  open_flow (&transfer.down, self, &copy, 0, ASSAY_LANE_SLOTS, ASSAY_SLOT_BYTES);

  const gboolean ok = run (&transfer, error);
  set_phase (&transfer, ASSAY_PHASE_COMPUTE);
  return ok;
}

gboolean
assay_worker_relay (AssayWorker *self, const AssayCopy *input, const AssayCopy *output,
                    AssayRelayFunc launch, gpointer data, GError **error)
{
  const guint half = ASSAY_LANE_SLOTS / 2;
  Transfer transfer = { self, .launch = launch, .data = data };

  g_return_val_if_fail (is_valid (input) && is_valid (output) && input->bytes > 0, FALSE);
  if (!assay_lane_wait (self->lane, error))
    return FALSE;
  open_flow (&transfer.up, self, input, 0, half, assay_tiny_pieces () ? 1 : RELAY_CHUNK);
  open_flow (&transfer.down, self, output, half, half, ASSAY_SLOT_BYTES);
  transfer.up.threads = transfer.down.threads = RELAY_THREADS;

  const gboolean ok = run (&transfer, error);

  /* After a failure, no copy may be left that the lane's own stream does not wait for. */
  for (guint slot = 0; !ok && slot < ASSAY_LANE_SLOTS; slot++)
    assay_lane_poll (self->lane, slot, TRUE, &(gboolean){ FALSE }, NULL);
  set_phase (&transfer, ASSAY_PHASE_COMPUTE);
  return ok;
}

static gboolean
copy_in (gpointer host, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  memcpy (staging, (const char *) host + offset, bytes);
  return TRUE;
}

static gboolean
copy_out (gpointer host, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  memcpy ((char *) host + offset, staging, bytes);
  return TRUE;
}

gboolean
assay_worker_queue_copy (AssayWorker *self, gpointer device, gconstpointer host, gsize bytes,
                         GError **error)
{
  return assay_worker_queue_upload (self, device, bytes, CACHE_LINE, copy_in, (gpointer) host,
                                    error);
}

gboolean
assay_worker_upload (AssayWorker *self, gpointer device, gconstpointer host, gsize bytes,
                     GError **error)
{
  return assay_worker_upload_with (self, device, bytes, CACHE_LINE, copy_in, (gpointer) host,
                                   error);
}

gboolean
assay_worker_download (AssayWorker *self, gpointer host, gconstpointer device, gsize bytes,
                       GError **error)
{
  return assay_worker_download_with (self, device, bytes, CACHE_LINE, copy_out, host, error);
}
