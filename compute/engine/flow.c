#include "engine/flow.h"

/* Below this, handing a span to another thread takes longer than copying it. */
#define LEAST_SPAN ((gsize) 64 << 10)
#define MOST_SPANS 32

AssayChunk *
assay_flow_get_chunk (AssayFlow *flow, gsize index)
{
  return &flow->chunks[index % flow->n_slots];
}

guint
assay_flow_get_slot (const AssayFlow *flow, gsize index)
{
  return (flow->first_slot + index % flow->n_slots) % ASSAY_LANE_SLOTS;
}

/* The bus reads what is in a core's own cache at half its speed. This moves it on to the shared
 * cache. A processor that lacks the instruction does nothing for it. */
static void
demote (const char *staging, gsize bytes)
{
#ifdef __x86_64__
  for (gsize at = 0; at < bytes; at += ASSAY_CACHE_LINE)
    __asm__ volatile("cldemote %0" : : "m"(staging[at]) : "memory");
#endif
}

static gboolean
do_span (gpointer data, gsize index, GError **error)
{
  AssayFlow *flow = data;
  const AssayCopy *copy = &flow->copy;
  AssayChunk *chunk = assay_flow_get_chunk (flow, index / flow->spans);
  char *slot =
      assay_lane_get_slot (flow->worker->lane, assay_flow_get_slot (flow, index / flow->spans));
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

void
assay_flow_open (AssayFlow *flow, AssayWorker *worker, const AssayCopy *copy, guint first_slot,
                 guint n_slots, gsize most_chunk)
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

gboolean
assay_flow_is_finished (const AssayFlow *flow)
{
  return flow->bytes_begun == flow->copy.bytes && flow->ended == flow->begun;
}

gboolean
assay_flow_has_room (const AssayFlow *flow)
{
  return flow->begun - flow->ended < flow->n_slots;
}

const AssayChunk *
assay_flow_begin_chunk (AssayFlow *flow, gsize most)
{
  AssayChunk *chunk = assay_flow_get_chunk (flow, flow->begun++);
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

void
assay_flow_offer_chunks (const AssayFlow *flow, gsize chunks)
{
  assay_crew_offer (flow->task, chunks * flow->spans,
                    MIN (count_crew (flow->worker->job, flow->threads), flow->spans));
}

void
assay_flow_end_emptied_chunks (AssayFlow *flow)
{
  while (flow->ended < flow->passed && assay_flow_get_chunk (flow, flow->ended)->spans_left == 0)
    flow->ended++;
}

gboolean
assay_flow_help (const AssayFlow *flow, gboolean *moved)
{
  *moved = *moved || (flow->task != NULL && assay_crew_help (flow->task));
  return flow->task == NULL || !assay_crew_has_failed (flow->task);
}
