/* The table behind a figure, a layer at a time.
 *
 * Signal: "selected", as a table view's. */
#pragma once

#include <gtk/gtk.h>

#include "figure/scene.h"

#define ASSAY_TYPE_FIGURE_TABLE (assay_figure_table_get_type ())
G_DECLARE_FINAL_TYPE (AssayFigureTable, assay_figure_table, ASSAY, FIGURE_TABLE, GtkBox)

/* Call it whenever the scene may have changed. It may be NULL. */
void assay_figure_table_follow (AssayFigureTable *self, const AssayScene *scene);

void assay_figure_table_set_selection (AssayFigureTable *self, const AssayRowSet *selection);
