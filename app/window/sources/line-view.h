/* A file's first lines as they stand, numbered, with the header marked and what is skipped dimmed.
 * It hides itself for a file that is not text.
 *
 * Signal: "header-picked" (guint line), from 1, when the user says that the names are there. */
#pragma once

#include <gtk/gtk.h>

#include "data/glance.h"

#define ASSAY_TYPE_LINE_VIEW (assay_line_view_get_type ())
G_DECLARE_FINAL_TYPE (AssayLineView, assay_line_view, ASSAY, LINE_VIEW, GtkBox)

void assay_line_view_show (AssayLineView *self, const AssayGlance *glance);
