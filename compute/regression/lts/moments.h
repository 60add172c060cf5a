/* The least-squares line of a set of points, from its sums. They are wide, because the objective
 * of a close fit is a small difference of large ones. */
#pragma once

#include "regression/lts/wide.h"

/* Of the sums of squares: what their rounding cannot have changed. */
#define LTS_RESOLUTION 0x1p-90

typedef struct
{
  LtsWide x, y, xx, xy, yy;
} LtsMoments;

typedef struct
{
  double coefficients[2]; /* Intercept and slope. */
  double objective;
  double rank; /* The objective, raised to what rounding can tell from 0. Infinite for no line. */
} LtsLine;

/* `sign` is 1 to add the point, and -1 to remove it. */
ASSAY_SHARED_BODY void
lts_moments_add (LtsMoments *self, double x, double y, double sign)
{
  self->x = lts_wide_add (self->x, lts_wide_from (sign * x));
  self->y = lts_wide_add (self->y, lts_wide_from (sign * y));
  self->xx = lts_wide_add (self->xx, lts_wide_product (sign * x, x));
  self->xy = lts_wide_add (self->xy, lts_wide_product (sign * x, y));
  self->yy = lts_wide_add (self->yy, lts_wide_product (sign * y, y));
}

/* Whether plain doubles already prove the objective to be above `limit`. Rounding changes the sum
 * of squares about a slope a by less than 2^-48 (yy + a² xx), which is taken off beforehand. */
ASSAY_SHARED_BODY bool
lts_moments_exceed (const LtsMoments *self, double count, double limit)
{
  const double reduced = count * (1 - 0x1p-46);
  const double xx = reduced * self->xx.hi - self->x.hi * self->x.hi;
  const double xy = count * self->xy.hi - self->x.hi * self->y.hi;
  const double yy = reduced * self->yy.hi - self->y.hi * self->y.hi;

  return xx > 0 && yy - xy * (xy / xx) > count * limit;
}

ASSAY_SHARED_BODY LtsLine
lts_moments_fit (const LtsMoments *self, double count, double noise)
{
  const LtsWide n = lts_wide_from (count);
  const LtsWide mean_x = lts_wide_divide (self->x, n), mean_y = lts_wide_divide (self->y, n);
  const LtsWide xx = lts_wide_less_product (self->xx, mean_x, self->x);
  const LtsWide xy = lts_wide_less_product (self->xy, mean_x, self->y);
  const LtsWide yy = lts_wide_less_product (self->yy, mean_y, self->y);
  LtsLine line = { { 0, 0 }, INFINITY, INFINITY };

  if (!(xx.hi > LTS_RESOLUTION * self->xx.hi))
    return line;

  /* A coefficient that is nothing but rounding is given as 0. */
  const bool level = fabs (xy.hi) <= LTS_RESOLUTION * sqrt (self->xx.hi) * sqrt (self->yy.hi);
  const LtsWide slope = level ? lts_wide_from (0) : lts_wide_divide (xy, xx);
  const double intercept = lts_wide_less_product (mean_y, slope, mean_x).hi;
  const double size = self->yy.hi + slope.hi * (slope.hi * self->xx.hi);

  line.coefficients[0] = fabs (intercept) > LTS_RESOLUTION * sqrt (size / count) ? intercept : 0;
  line.coefficients[1] = slope.hi;
  line.objective = lts_wide_less_product (yy, slope, xy).hi;
  line.rank = fmax (line.objective, fmax (LTS_RESOLUTION * size, noise));
  if (!(line.objective > LTS_RESOLUTION * size))
    line.objective = 0;
  return line;
}

/* The best of the lines offered so far. */
typedef struct
{
  LtsLine line;
  double least; /* Rank, with which the line's ties. */
} LtsChoice;

ASSAY_SHARED_BODY LtsChoice
lts_choice_new (void)
{
  const LtsChoice choice = { { { 0, 0 }, INFINITY, INFINITY }, INFINITY };

  return choice;
}

ASSAY_SHARED_BODY void
lts_choice_offer (LtsChoice *self, const LtsLine *line)
{
  self->least = fmin (self->least, line->rank);

  const double limit = lts_tie_limit (self->least);
  if (line->rank <= limit
      && (self->line.rank > limit || lts_precedes (line->coefficients, self->line.coefficients, 2)))
    self->line = *line;
}
