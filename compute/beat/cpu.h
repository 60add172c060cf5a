/* Spectra on the CPU. Each lane of a vector holds another window, so a lane does just what a GPU
 * thread does, and no butterfly needs a shuffle. */
#pragma once

#include "beat/plan.h"
#include "beat/sweeps.h"
#include "engine/round.h"

#define BEAT_MAX_LANES 4

/* The spectra of a few windows of a block. */
typedef struct
{
  gsize first, n; /* Which windows. */
  gsize lanes;
  const double *powers;  /* [F][lanes], by place. */
  const double *highest; /* [slices][lanes] */
} BeatSpectra;

typedef void (*BeatSpectraFunc) (gpointer data, const BeatSpectra *spectra);

/* Reads the block's windows, and hands their spectra to `func` in order. Uses the worker's
 * scratch. */
gboolean beat_cpu_transform (const BeatTransform *transform, const AssayColumn *i,
                             const AssayColumn *q, const BeatBlock *block, AssayWorker *worker,
                             BeatSpectraFunc func, gpointer data, GError **error);

/* Units in a piece, when each has `windows` windows: short pieces, unless there must be fewer than
 * threads because their scratch would not fit into memory. */
gsize beat_cpu_choose_piece (const BeatTransform *transform, const AssayJob *job, gsize units,
                             gsize windows);
