#pragma once

#include "regression/linear/team.h"
#include "regression/lms/box.h"

/* The points of two columns, by x and then by y, with no −0. A NULL `y` is all 0. */
LmsPoint *lms_order_points (const double *x, const double *y, gsize n, const RegressionTeam *team,
                            GError **error);
