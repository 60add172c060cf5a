/* The timing overlay as a strip under an exported figure. */
#pragma once

#include "figure/painter.h"
#include "figure/timing-summary.h"

/* Its height, which is 0 with no bars. */
double assay_measure_timings (const AssayTimingSummary *summary, PangoContext *fonts);

void assay_paint_timings (const AssayPainter *painter, const AssayTimingSummary *summary,
                          AssayPoint corner, double width);
