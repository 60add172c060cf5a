/* Boxes on the GPU. Every array is in device memory, and the launchers give a cudaError_t. */
#pragma once

#include "regression/lms/box.h"

#ifdef __cplusplus
extern "C"
{
#endif

/* A long list is shared among blocks in chunks of this many entries. */
#define LMS_CHUNK_ENTRIES 4096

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

  /* Where an edge's results go. */
  typedef struct
  {
    size_t counts_at;  /* Its histograms. */
    uint32_t *indices; /* Its new list, with room for the old one. */
  } LmsRoom;

  typedef struct
  {
    const LmsTask *tasks;
    const LmsRoom *rooms;
    const LmsChunk *chunks;
    const LmsMove *moves;
    uint32_t n_tasks, n_chunks, n_moves;
    uint32_t *counts;
    size_t n_counts;
    LmsVerdict *verdicts;
  } LmsSifting;

  int lms_launch_sift (const LmsSifting *sifting, void *stream);
  int lms_launch_solve (const LmsTask *tasks, uint32_t n, LmsLine *lines, void *stream);

#ifdef __cplusplus
}
#endif
