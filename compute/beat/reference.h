/* The definition, slow and plain. */
#pragma once

#include "beat/method.h"

/* The F powers of the window that starts at `i` and `q`, from the lowest m up. */
void beat_powers_reference (const BeatMethod *method, const double *i, const double *q,
                            double *powers);

/* The beat frequency in those powers, or NaN; `power` is that of its bin. */
double beat_peak_reference (const BeatMethod *method, const double *powers, double *power);
