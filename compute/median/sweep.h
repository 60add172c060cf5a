/* A sweep takes an image through one or more passes, tile by tile. */
#pragma once

#include "engine/round.h"
#include "median/filter.h"
#include "median/plan.h"

typedef struct
{
  const MedianPlan *plan;
  guint passes;
  const guchar *source;
  guchar *target;
  const guchar *original; /* What changes are counted against; NULL before the last sweep. */
  int tile_width, tile_height;
  AssayMedianCounts *counts;
} MedianSweep;

/* Sets the size of the tiles, as even as they can be within these. */
void median_sweep_cut (MedianSweep *self, int most_width, int most_height);

MedianRect median_sweep_get_tile (const MedianSweep *self, gsize index);

/* Where a rectangle starts in the samples of the whole image. */
gsize median_sweep_locate (const MedianSweep *self, MedianRect rect);

/* A round with a unit for each tile, whose partial is an AssayMedianCounts. */
AssayRound median_sweep_make_round (MedianSweep *self);

/* Each does at least one of the sweep's passes, and lowers `passes` to what it will do. */
AssayRound median_cpu_prepare (MedianSweep *sweep, guint threads);
AssayRound median_gpu_prepare (MedianSweep *sweep, guint64 budget);
