/* Where a run is set up: the sources, the analysis, its options, the device and Run. */
#pragma once

#include <gtk/gtk.h>

#include "model/document.h"

#define ASSAY_TYPE_SIDEBAR (assay_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (AssaySidebar, assay_sidebar, ASSAY, SIDEBAR, GtkBox)

void assay_sidebar_bind (AssaySidebar *self, AssayDocument *document);

/* Gives the first option the keyboard. */
void assay_sidebar_focus_options (AssaySidebar *self);
