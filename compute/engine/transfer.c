/* A worker's copies to and from its GPU. They go in chunks, each through a slot of the lane's
 * pinned staging. The crew fills and empties slots without waiting for each other, while the
 * worker's thread hands those that are ready to the lane, and helps when there is none. */
#include <string.h>

#include "engine/flow.h"

/* Nothing overlaps the first chunk, so chunks start small and double. */
#define FIRST_CHUNK ((gsize) 1 << 20)

/* Those of a relay stay smaller, since nothing overlaps its last step either. */
#define RELAY_CHUNK ((gsize) 3 << 20)

/* A relay copies both ways, which keeps more threads busy. */
#define RELAY_THREADS 15

typedef struct
{
  AssayWorker *worker;
  AssayFlow up, down;
  AssayRelayFunc launch; /* Or NULL. */
  gpointer data;
  gsize ready; /* The bytes that can be downloaded after what has been launched. */
  AssayPhase phase;
} Transfer;

/* Gives the crew a chunk to fill if a slot is free, and sends one that is full. The next step of a
 * relay waits until the last one's output is on its way, or that would have to wait for it. */
static gboolean
advance_up (Transfer *self, gboolean *moved, GError **error)
{
  AssayFlow *flow = &self->up;
  AssayLane *lane = self->worker->lane;
  const gboolean in_relay = self->launch != NULL;

  if (flow->bytes_begun < flow->copy.bytes && assay_flow_has_room (flow))
    {
      const gboolean has_time = !in_relay && flow->ended == flow->begun;
      gboolean is_free;

      if (!assay_lane_poll (lane, assay_flow_get_slot (flow, flow->begun), has_time, &is_free,
                            error))
        return FALSE;
      if (is_free)
        {
          assay_flow_begin_chunk (flow,
                                  MIN (MAX (flow->bytes_begun, FIRST_CHUNK), flow->most_chunk));
          assay_flow_offer_chunks (flow, flow->begun);
          *moved = TRUE;
        }
    }

  const AssayChunk *chunk = assay_flow_get_chunk (flow, flow->ended);
  if (flow->ended == flow->begun || chunk->spans_left > 0 || self->down.bytes_begun < self->ready)
    return TRUE;

  *moved = TRUE;
  return assay_lane_send (lane, assay_flow_get_slot (flow, flow->ended++),
                          (char *) flow->copy.device + chunk->offset, chunk->bytes, in_relay, error)
         && (!in_relay
             || self->launch (self->data, chunk->offset + chunk->bytes, &self->ready, error));
}

/* Asks for a chunk if a slot is free, and gives the crew one that has arrived. */
static gboolean
advance_down (Transfer *self, gboolean *moved, GError **error)
{
  AssayFlow *flow = &self->down;
  AssayLane *lane = self->worker->lane;
  gboolean arrived = FALSE;

  if (flow->bytes_begun < self->ready && assay_flow_has_room (flow))
    {
      /* Nothing overlaps the emptying of the last chunk, so these shrink. */
      const gsize most =
          CLAMP ((flow->copy.bytes - flow->bytes_begun) / 2, FIRST_CHUNK, ASSAY_SLOT_BYTES);
      const guint slot = assay_flow_get_slot (flow, flow->begun);
      const AssayChunk *chunk = assay_flow_begin_chunk (
          flow, self->ready < flow->copy.bytes
                    ? MIN (self->ready - flow->bytes_begun, ASSAY_SLOT_BYTES)
                    : most);

      *moved = TRUE;
      return assay_lane_fetch (lane, slot, (char *) flow->copy.device + chunk->offset, chunk->bytes,
                               self->launch != NULL, error);
    }

  const gboolean has_time = assay_flow_is_finished (&self->up) && flow->ended == flow->passed;
  if (flow->passed < flow->begun
      && !assay_lane_poll (lane, assay_flow_get_slot (flow, flow->passed), has_time, &arrived,
                           error))
    return FALSE;
  if (arrived)
    {
      assay_flow_offer_chunks (flow, ++flow->passed);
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
      || (self->down.passed > 0 && assay_flow_is_finished (&self->down)))
    return ASSAY_PHASE_DOWNLOAD;
  if (assay_flow_is_finished (&self->up) || self->down.bytes_begun < self->ready)
    return ASSAY_PHASE_COMPUTE;
  return ASSAY_PHASE_UPLOAD;
}

/* Leaves the transfer in its last phase. */
static gboolean
run (Transfer *self, GError **error)
{
  gboolean ok = TRUE;

  self->phase = ASSAY_PHASE_COMPUTE;
  self->up.demotes = self->up.spans > 1;
  while (ok && !(assay_flow_is_finished (&self->up) && assay_flow_is_finished (&self->down)))
    {
      gboolean moved = FALSE;

      assay_flow_end_emptied_chunks (&self->down);
      set_phase (self, find_phase (self));
      ok = assay_worker_check (self->worker, error)
           && (assay_flow_is_finished (&self->up) || advance_up (self, &moved, error))
           && (assay_flow_is_finished (&self->down) || advance_down (self, &moved, error));
      if (ok && (!assay_flow_help (&self->down, &moved) || !assay_flow_help (&self->up, &moved)))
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
  assay_flow_open (&self.up, worker, copy, assay_lane_get_next_slot (worker->lane),
                   ASSAY_LANE_SLOTS, ASSAY_SLOT_BYTES);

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
  assay_flow_open (&transfer.down, self, &copy, 0, ASSAY_LANE_SLOTS, ASSAY_SLOT_BYTES);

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
  assay_flow_open (&transfer.up, self, input, 0, half, assay_tiny_pieces () ? 1 : RELAY_CHUNK);
  assay_flow_open (&transfer.down, self, output, half, half, ASSAY_SLOT_BYTES);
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
  return assay_worker_queue_upload (self, device, bytes, ASSAY_CACHE_LINE, copy_in, (gpointer) host,
                                    error);
}

gboolean
assay_worker_upload (AssayWorker *self, gpointer device, gconstpointer host, gsize bytes,
                     GError **error)
{
  return assay_worker_upload_with (self, device, bytes, ASSAY_CACHE_LINE, copy_in, (gpointer) host,
                                   error);
}

gboolean
assay_worker_download (AssayWorker *self, gpointer host, gconstpointer device, gsize bytes,
                       GError **error)
{
  return assay_worker_download_with (self, device, bytes, ASSAY_CACHE_LINE, copy_out, host, error);
}
