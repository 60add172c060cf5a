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
  gboolean mirrored;
} RecurrencePlace;

/* Where lines cross a tile's edge: RecurrenceEnds for `n` columns from `first`, or
 * RecurrenceDiagonal for `n` lags. */
typedef struct
{
  gboolean diagonal;
  gssize first;
  gsize n;
} RecurrenceSeam;

typedef struct RecurrenceTiling RecurrenceTiling;

/* How the tiles of a plot are put together. */
typedef struct
{
  gboolean (*begin) (gpointer data, GError **error);

  /* All of a partial but its seams, in any order. */
  void (*add) (gpointer data, const RecurrenceTask *task, const RecurrencePlace *place,
               const char *partial);
  void (*join) (gpointer data, const RecurrenceSeam *seam, gconstpointer ends);

  /* If `ranks` is not NULL, each of that job's ranks has been given only some of the partials and
   * seams, and they must now add up what they have. */
  gboolean (*end) (gpointer data, gsize plot, AssayJob *ranks, GError **error);

  /* For plots of one tile, several at once: calls recurrence_tiling_merge() with data of the plot's
   * own. May be NULL. */
  gboolean (*merge_apart) (gconstpointer data, const RecurrenceTiling *tiling, gsize unit,
                           gconstpointer partial, GError **error);
} RecurrenceMerger;

struct RecurrenceTiling
{
  const RecurrenceShape *shape;
  const RecurrenceQuery *queries;
  gsize n_queries;
  RecurrenceTask task; /* The caller sets what is wanted. */
  double work;
  const RecurrenceMerger *merger;
  gpointer data;

  /* Set by recurrence_tiling_run(). */
  gsize side, across, up, tiles_per_plot;
  guint ranks;
};

gboolean recurrence_tiling_run (RecurrenceTiling *self, AssayJob *job, GError **error);

/* Gives one tile to the merger's functions, with `data`. */
gboolean recurrence_tiling_merge (const RecurrenceTiling *self, gpointer data, gsize unit,
                                  gconstpointer partial, GError **error);

/* For the devices. */
RecurrenceTile recurrence_tiling_get_tile (const RecurrenceTiling *self, gsize unit);

gboolean recurrence_cpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                                  GError **error);
gboolean recurrence_gpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece,
                                  GError **error);

/* The device memory for each tile of a piece. */
gsize recurrence_gpu_tile_bytes (const RecurrenceTask *task);
