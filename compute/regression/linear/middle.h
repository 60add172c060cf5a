/* Medians by selection. For many values, a sample gives two bounds that almost surely enclose the
 * middle; one threaded pass counts what lies outside them and collects the few values between, and
 * only those are selected from. If the bounds miss, all are. Either way the answer is exact. */
#pragma once

#include "regression/linear/team.h"

/* The two middle values, which are one for an odd count. */
typedef struct
{
  double lower, upper;
} RegressionMiddle;

/* Of n > 0 values, or of their magnitudes if `absolute`. None may be NaN. */
gboolean regression_find_middle (const RegressionTeam *team, const double *values, gsize n,
                                 gboolean absolute, RegressionMiddle *middle, GError **error);

static inline double
regression_middle_mean (RegressionMiddle middle)
{
  return (middle.lower + middle.upper) / 2;
}
