/* The definition, slow and plain. */
#pragma once

#include "beat/method.h"

/* The F powers of the window that starts at `i` and `q`, from the lowest m up. */
void beat_reference_powers (const BeatMethod *method, const double *i, const double *q,
                            double *powers);

/* The beat frequency in those powers, or NaN; `power` is that of its bin. */
double beat_reference_peak (const BeatMethod *method, const double *powers, double *power);
