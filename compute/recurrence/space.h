/* A space: the state vectors along the two sides of a plot, and how to measure between them. */
#pragma once

#include "recurrence/levels.h"

/* Columns times dimension. */
#define RECURRENCE_MAX_COMPONENTS 4096

typedef struct
{
  RecurrenceSeries *series;
  gsize vectors, missing;
  guint8 *kinds; /* A RecurrenceVector each. */
} RecurrenceAxis;

/* Reference-counted, since a figure keeps it for zooming. */
typedef struct
{
  RecurrenceEmbedding embedding;
  RecurrenceAxis x, y;      /* The same, but for a cross plot. */
  double *centres;          /* Of each column. */
  double reach;             /* No component of a plain vector lies farther from its centre. */
  gboolean whole;           /* Every value is a whole number, and so is every measure. */
  RecurrenceLevels *levels; /* NULL if there are many. */
  double least_measure;     /* None lies between 0 and this, which is 0 if nothing is known. */
} RecurrenceSpace;

/* `y` is `x` again unless this is a cross plot. */
RecurrenceSpace *recurrence_space_new (const RecurrenceSeries *x, const RecurrenceSeries *y,
                                       gsize dimension, gsize delay, RecurrenceNorm norm,
                                       GError **error);
RecurrenceSpace *recurrence_space_ref (const RecurrenceSpace *self);
void recurrence_space_unref (RecurrenceSpace *self);

/* A copy in which the vectors that `other` misses are missing too, for a joint plot. */
RecurrenceSpace *recurrence_space_with_gaps_of (const RecurrenceSpace *self,
                                                const RecurrenceSpace *other, GError **error);

/* The greatest measure whose distance is within `threshold`, or below it; negative if none is. */
double recurrence_space_get_limit (const RecurrenceSpace *self, double threshold, gboolean strict);

/* Where each component is compared by itself, rounded values can be moved so that the same cells
 * recur and none ties. Then this gives such a space and changes `limit` to suit; else, itself. */
RecurrenceSpace *recurrence_space_untie (const RecurrenceSpace *self, double *limit,
                                         GError **error);

double recurrence_space_get_distance (const RecurrenceSpace *self, double measure);

/* The test of the cells from (i, j) on against the measures from `low` to `high`. */
RecurrenceTest recurrence_space_make_test (const RecurrenceSpace *self, gsize i, gsize j,
                                           double low, double high);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RecurrenceSpace, recurrence_space_unref)
