/* The middle of the window: the pages "figures", "tables" and "data", under the shaping bar. An
 * image is shown on the first, and lacks the rest.
 *
 * Signal: "shown" (), when the user has chosen another figure or image. */
#pragma once

#include <adwaita.h>

#include "figure-view.h"
#include "shaping-bar.h"

#define ASSAY_TYPE_PAGES (assay_pages_get_type ())
G_DECLARE_FINAL_TYPE (AssayPages, assay_pages, ASSAY, PAGES, AdwBin)

void assay_pages_bind (AssayPages *self, AssayDocument *document);

AdwViewStack *assay_pages_get_stack (AssayPages *self);
gboolean assay_pages_has_several (AssayPages *self);
AssayShapingBar *assay_pages_get_shaping_bar (AssayPages *self);
GtkWidget *assay_pages_get_timings_toggle (AssayPages *self);

/* Also gives the page the keyboard. */
void assay_pages_show (AssayPages *self, const char *name);

/* Goes to the result's table of this name, if there is one. */
void assay_pages_show_table (AssayPages *self, const char *name);

/* Moves on to another figure or table, whichever is showing. */
void assay_pages_step (AssayPages *self, int steps);

/* The chosen ones of the current result, or NULL. */
const AssayFigure *assay_pages_get_figure (AssayPages *self);
const AssayNamedImage *assay_pages_get_image (AssayPages *self);
const AssayNamedTable *assay_pages_get_table (AssayPages *self);

AssayViewport *assay_pages_dup_viewport (AssayPages *self);
