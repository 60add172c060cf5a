/* Sorts a catalogue's weights into grades by their size. Those of a grade are within a factor of
 * 1024, so that as whole numbers on one scale they keep from 43 to 52 bits. Most catalogues have
 * one grade, and a wild weight gets its own. */
#pragma once

#include <math.h>
#include <string.h>

#include "correlation/sky.h"
#include "correlation/sum.h"

#define CORRELATION_BINADES 2048 /* The exponents that a double can have. */

typedef struct
{
  guint n;
  guint16 of_binade[CORRELATION_BINADES];
  gint16 exponents[CORRELATION_BINADES]; /* A grade's scale is 2 to this power. */
} CorrelationGrades;

/* Without weights there is one grade, of scale 1. */
gboolean correlation_grades_init (CorrelationGrades *self, AssayJob *job,
                                  const CorrelationCatalogue *catalogue, GError **error);

/* 0 suits any grade, and gets the last binade, in which no finite number lies. */
static inline guint
correlation_get_binade (double weight)
{
  guint64 bits;

  memcpy (&bits, &weight, sizeof bits);
  return weight == 0 ? CORRELATION_BINADES - 1 : bits >> 52 & (CORRELATION_BINADES - 1);
}

static inline CorrelationWeight
correlation_scale_weight (double weight, int exponent)
{
  return llrint (ldexp (weight, -exponent));
}
