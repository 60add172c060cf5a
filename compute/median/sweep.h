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
  guint gpu_tiles; /* In a GPU's piece. If several, they are strips of whole rows. */
  MedianCounts *counts;
} MedianSweep;

/* Sets the size of the tiles, as even as they can be within these. */
void median_sweep_cut (MedianSweep *self, int most_width, int most_height);

MedianRect median_sweep_get_tile (const MedianSweep *self, gsize index);

/* Where a rectangle starts in the samples of the whole image. */
gsize median_sweep_locate (const MedianSweep *self, MedianRect rect);

/* A round with a unit for each tile, whose partial is an MedianCounts. It lacks the GPU's
 * part. */
AssayRound median_sweep_make_round (MedianSweep *self);

/* Each cuts the tiles to its taste. The sweep will do at least one of its passes, and `passes` is
 * lowered to what it will do. With `shared`, a CPU thread could take any tile too. */
void median_cpu_cut (MedianSweep *sweep, guint threads);
void median_gpu_cut (MedianSweep *sweep, guint64 budget, gboolean shared);

/* The CPU takes one pass only. */
gboolean median_cpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                              GError **error);
gboolean median_gpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                              GError **error);
