/* The bar above the pages of a table: the filter and its count, then the time column, the added
 * columns and the excluded rows. Those three are either laid out for editing or summed up in a
 * line, so no shaping is ever out of sight. */
#pragma once

#include <gtk/gtk.h>

#include "model/document.h"

#define ASSAY_TYPE_SHAPING_BAR (assay_shaping_bar_get_type ())
G_DECLARE_FINAL_TYPE (AssayShapingBar, assay_shaping_bar, ASSAY, SHAPING_BAR, GtkBox)

void assay_shaping_bar_bind (AssayShapingBar *self, AssayDocument *document);

void assay_shaping_bar_set_expanded (AssayShapingBar *self, gboolean expanded);

/* Gives the keyboard to the control of where, time or exclude-rows, or to a new column for define.
 * An unset time gets its guess. */
void assay_shaping_bar_begin (AssayShapingBar *self, const char *option);
