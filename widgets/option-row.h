/* One option of a form: its label, the control that suits its type, its help and what is wrong
 * with its value. The widget is named after the option.
 *
 * Signal: "edited" (const char *text), with the value as it would be typed; "" for none. */
#pragma once

#include <gtk/gtk.h>

#include "engine/plugin.h"

#define ASSAY_TYPE_OPTION_ROW (assay_option_row_get_type ())
G_DECLARE_FINAL_TYPE (AssayOptionRow, assay_option_row, ASSAY, OPTION_ROW, GtkBox)

/* `table` has the columns that a column option picks from. `text` may be NULL. */
AssayOptionRow *assay_option_row_new (const AssayOption *option, const AssayPlugin *plugin,
                                      const AssayTable *table, const char *text);

/* NULL removes these. An empty message only marks the control. */
void assay_option_row_set_unit (AssayOptionRow *self, const char *unit);
void assay_option_row_set_problem (AssayOptionRow *self, const char *message);

/* Whether the help stands under the control, besides being the label's tooltip. */
void assay_option_row_set_explained (AssayOptionRow *self, gboolean explained);

/* A label beside a control, laid out like an option's. */
GtkWidget *assay_form_line_new (GtkWidget *label, GtkWidget *control);
