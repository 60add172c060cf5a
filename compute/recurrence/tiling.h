/* How a batch of plots is cut into tiles, and those are handed to the scheduler. */
#pragma once

#include "engine/round.h"
#include "recurrence/plot.h"

/* A plot with the interval that its cells are tested against in each space. */
typedef struct
{
  gsize x_first, y_first;
  double low[2], high[2];
} RecurrenceQuery;

/* Tiles go plot by plot, and within a plot by i and then by j, so that every column and every
 * diagonal meets its tiles in order. */
typedef struct
{
  gsize plot;
  gsize i, j; /* Its cell (0, 0), in the plot. */
  gsize width, height;
  gboolean mirrored, first, last;
} RecurrencePlace;

typedef gboolean (*RecurrenceMergeFunc) (gpointer data, const RecurrenceTask *task,
                                         const RecurrencePlace *place, const char *partial,
                                         GError **error);

typedef struct
{
  const RecurrenceShape *shape;
  const RecurrenceQuery *queries;
  gsize n_queries;
  RecurrenceTask task; /* The caller sets what is wanted. */
  double work;
  RecurrenceMergeFunc merge;
  gpointer data;

  /* Set by recurrence_tiling_run(). */
  gsize side, across, up, tiles_per_plot;
} RecurrenceTiling;

gboolean recurrence_tiling_run (RecurrenceTiling *self, AssayJob *job, GError **error);

/* For the devices. */
RecurrenceTile recurrence_tiling_get_tile (const RecurrenceTiling *self, gsize unit);

gboolean recurrence_cpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                                  GError **error);
gboolean recurrence_gpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                                  GError **error);

/* The device memory for each tile of a piece. */
gsize recurrence_gpu_tile_bytes (const RecurrenceTask *task);
