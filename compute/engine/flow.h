/* One direction of a transfer: its chunks, the slots that they pass through, and the crew's work on
 * them. */
#pragma once

#include "engine/crew.h"
#include "engine/job-private.h"

#define ASSAY_CACHE_LINE 64

typedef struct
{
  _Alignas(ASSAY_CACHE_LINE) atomic_size_t spans_left;
  gsize offset, bytes;
} AssayChunk;

/* A chunk is begun, passes from the crew to the lane or the other way, and ends. */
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
  AssayChunk chunks[ASSAY_LANE_SLOTS];
} AssayFlow;

AssayChunk *assay_flow_get_chunk (AssayFlow *flow, gsize index);
guint assay_flow_get_slot (const AssayFlow *flow, gsize index);
void assay_flow_open (AssayFlow *flow, AssayWorker *worker, const AssayCopy *copy, guint first_slot,
                      guint n_slots, gsize most_chunk);
gboolean assay_flow_is_finished (const AssayFlow *flow);
gboolean assay_flow_has_room (const AssayFlow *flow);

/* Takes at most `most` more bytes. */
const AssayChunk *assay_flow_begin_chunk (AssayFlow *flow, gsize most);

void assay_flow_offer_chunks (const AssayFlow *flow, gsize chunks);
void assay_flow_end_emptied_chunks (AssayFlow *flow);

/* Gives FALSE if one of its spans has failed. */
gboolean assay_flow_help (const AssayFlow *flow, gboolean *moved);
