/* Peaks on the GPU. A search in floats names the few bins of a window that can be its peak, and
 * only those and their neighbours are then computed in double, with the bits that the whole
 * transform would give. A window with too many such bins gets the whole transform. */
#pragma once

#include "beat/transform.h"

/* The most values that a block keeps in shared memory. */
#define BEAT_GPU_TILE 2048

#define BEAT_MAX_CANDIDATES 7

#ifdef __cplusplus
extern "C"
{
#endif

  /* A window's samples are z − origin − mean. */
  typedef struct
  {
    BeatFactor origin, mean;
    double scale; /* A power of two that brings them near 1; or 0 if their powers may underflow. */
  } BeatCentre;

  /* Holds every bin that ties with a window's highest. */
  typedef struct
  {
    uint32_t n, ranks[BEAT_MAX_CANDIDATES];
    double powers[BEAT_MAX_CANDIDATES][BEAT_PROBES];
  } BeatShortlist;

  typedef struct
  {
    uint32_t doubts;     /* Windows that the search has given up. */
    uint32_t runners_up; /* The most that a shortlist has beside its first. */
  } BeatTally;

  /* Some windows. Every array, and every table of the transform, is in device memory. */
  typedef struct
  {
    BeatTransform transform;
    float *rounded; /* Its weights and then its roots. */
    uint32_t windows;
    const double *i, *q;
    const uint32_t *offsets; /* [windows]: where each starts in `i` and `q`. */

    /* [windows] */
    BeatCentre *centres;
    BeatShortlist *shortlists;
    uint32_t *doubts; /* The numbers of such windows, in any order. */
    double *beats, *powers;

    BeatTally *tally;
    BeatFactor *probes; /* [windows][BEAT_PROBES][the first pass's stride] */

    /* Spectra are made for so many windows at a time, or twice as many in floats. */
    uint32_t batch;
    uint32_t tile; /* From BEAT_MAX_RADIX to BEAT_GPU_TILE. */
    void *samples; /* [batch][W] complex numbers. */
    void *values;  /* [batch][slices][L] of them, if L is more than a tile. */
    void *spectra; /* [batch][F] powers, by place. */
  } BeatPiece;

  /* These give a cudaError_t. The first is needed once, and the others follow for each piece. */
  int beat_launch_rounding (const BeatPiece *piece, void *stream);
  int beat_launch_centres (const BeatPiece *piece, void *stream);

  /* Fills the tally, the doubts and the ranks of the shortlists. Not for a convolution. */
  int beat_launch_search (const BeatPiece *piece, void *stream);

  /* The powers of one candidate of each shortlist that has so many. */
  int beat_launch_probes (const BeatPiece *piece, uint32_t candidate, void *stream);

  /* Whole shortlists for the `n` windows in `list`, or for all if that is NULL. */
  int beat_launch_transforms (const BeatPiece *piece, const uint32_t *list, uint32_t n,
                              void *stream);

  int beat_launch_peaks (const BeatPiece *piece, void *stream);

#ifdef __cplusplus
}
#endif
