/* Recurrence plots, counted without ever being stored. Plots of one shape go in a batch: the
 * windows of a series, or the thresholds of a sweep. */
#pragma once

#include "engine/job.h"
#include "engine/plugin.h"
#include "recurrence/space.h"

typedef struct
{
  const RecurrenceSpace *space;
  const RecurrenceSpace *joint; /* A second space with the same embedding and gaps, or NULL. */
  gsize width, height;          /* In vectors. */
  gboolean symmetric;           /* Both sides are the same vectors, so one triangle will do. */

  gsize theiler;
  gboolean band_everywhere; /* The Theiler band is left out of more than the diagonal lines. */
  gboolean inner_white;
} RecurrenceShape;

typedef struct
{
  gsize x_first, y_first; /* Its first vectors. */
  double limits[2];       /* The greatest measure that recurs, in each space. */
} RecurrencePlot;

/* What to count. */
typedef struct
{
  gboolean lines;
  gboolean picture;
  guint shift_x, shift_y; /* A pixel of the picture is 2^shift cells long. */
} RecurrenceWanted;

typedef struct
{
  guint64 cells, points;

  guint64 *lines[RECURRENCE_N_LINE_KINDS]; /* How many there are of each length to `longest`. */
  gsize longest;

  /* The 1s, and the cells that are not missing, on each diagonal, as if there were no band. */
  guint32 *lag_points, *lag_cells;
  gssize first_lag;
  gsize n_lags;

  guint32 *picture; /* The 1s in each pixel, bottom row first. */
  gsize picture_width, picture_height;
} RecurrenceCounts;

/* All zeros, in the sizes that the shape needs. */
gboolean recurrence_counts_init (RecurrenceCounts *self, const RecurrenceShape *shape,
                                 const RecurrenceWanted *wanted, GError **error);
void recurrence_counts_clear (RecurrenceCounts *self);

/* Called with each plot's counts, in any order and perhaps on several threads at once. It may steal
 * their arrays. */
typedef gboolean (*RecurrenceDoneFunc) (gpointer data, gsize plot, RecurrenceCounts *counts,
                                        GError **error);

gboolean recurrence_count (AssayJob *job, const RecurrenceShape *shape,
                           const RecurrenceWanted *wanted, const RecurrencePlot *plots, gsize n,
                           RecurrenceDoneFunc done, gpointer data, GError **error);

/* For each plot, the distance in `shape->space` that is the ceil (rate × cells)-th smallest of its
 * counted cells, or NaN if it has none. */
gboolean recurrence_select (AssayJob *job, const RecurrenceShape *shape,
                            const RecurrencePlot *plots, gsize n, double rate, double *thresholds,
                            GError **error);

/* Roughly that distance for the plot that starts at the first vectors, from a sample of cells. */
double recurrence_estimate_threshold (const RecurrenceShape *shape, double rate);

/* What counting one plot, and selecting for one, add to the job's progress. */
double recurrence_count_work (const RecurrenceShape *shape);
double recurrence_select_work (const RecurrenceShape *shape);

/* Of square plots. With `selects`, their thresholds are first found by recurrence_select(). */
AssayCost recurrence_estimate (const RecurrenceEmbedding *embedding, double side, double plots,
                               gboolean cross, gboolean selects);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RecurrenceCounts, recurrence_counts_clear)
