/* Boxes on the GPU. Every array is in device memory, and the launchers give a cudaError_t. */
#pragma once

#include "regression/lms/box.h"

#ifdef __cplusplus
extern "C"
{
#endif

/* A long list is shared among blocks in chunks of this many entries. */
#define LMS_CHUNK_ENTRIES 16384

  typedef struct
  {
    uint32_t edge; /* Twice its task, and 1 more for the upper. */
    uint32_t first;
  } LmsChunk;

  /* A part of a waiting list, on its way to the other arena. */
  typedef struct
  {
    const uint32_t *from;
    uint32_t *to;
    size_t size;
  } LmsMove;

  /* `counts_at` says where each edge's histograms start in `counts`. */
  int lms_launch_bound (const LmsTask *tasks, uint32_t n, const LmsChunk *chunks, uint32_t n_chunks,
                        const size_t *counts_at, uint32_t *counts, size_t counts_bytes,
                        LmsVerdict *verdicts, void *stream);

  /* Each edge's list in `lists` is empty, has room for the old one, and has its `below`. */
  int lms_launch_filter (const LmsTask *tasks, const LmsChunk *chunks, uint32_t n_chunks,
                         LmsList *lists, const LmsMove *moves, uint32_t n_moves, void *stream);

  int lms_launch_solve (const LmsTask *tasks, uint32_t n, LmsLine *lines, void *stream);

#ifdef __cplusplus
}
#endif
