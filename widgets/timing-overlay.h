/* What a run took: a bar for each device, split into its phases. Hidden while it has no timings. */
#pragma once

#include <gtk/gtk.h>

#include "engine/result.h"

#define ASSAY_TYPE_TIMING_OVERLAY (assay_timing_overlay_get_type ())
G_DECLARE_FINAL_TYPE (AssayTimingOverlay, assay_timing_overlay, ASSAY, TIMING_OVERLAY, GtkWidget)

GtkWidget *assay_timing_overlay_new (void);

/* Takes the timings as a result gives them, and shows the best on each device. */
void assay_timing_overlay_set_timings (AssayTimingOverlay *self, const AssayTiming *timings,
                                       guint n, AssayAgreement agreement);
