/* The distributions that scales, tests and diagnostic plots need. */
#pragma once

#include <glib.h>

double regression_normal_density (double z);
double regression_normal_below (double z);

/* For 0 < share < 1. */
double regression_normal_quantile (double share);
double regression_chi_square_quantile (double share, guint freedom);

/* The chance that Student's t is at least this far from 0, on either side. */
double regression_student_p (double t, double freedom);
