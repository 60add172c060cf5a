/* The choice of device and the Run button, in whose place a long run shows its progress. */
#pragma once

#include <gtk/gtk.h>

#include "model/document.h"

#define ASSAY_TYPE_RUN_BAR (assay_run_bar_get_type ())
G_DECLARE_FINAL_TYPE (AssayRunBar, assay_run_bar, ASSAY, RUN_BAR, GtkBox)

void assay_run_bar_bind (AssayRunBar *self, AssayDocument *document);
