/* Small parts that many widgets are made of. Text is always plain, never markup. */
#pragma once

#include <adwaita.h>

#include "data/column.h"

/* Left-aligned labels: one line that is cut short, or as many as it takes. `classes` is a list of
 * style classes parted by spaces, or NULL. */
GtkWidget *assay_line_new (const char *text, const char *classes);
GtkWidget *assay_paragraph_new (const char *text, const char *classes);

/* A drop-down whose button gives way when there is little room; `name` is for screen readers.
 * `labels` ends with NULL. */
GtkWidget *assay_drop_down_new (const char *name);
void assay_drop_down_fill (GtkWidget *drop_down, const char *const *labels, guint selected);

/* Shows the label with `text`, or hides it for NULL. */
void assay_label_show (GtkWidget *label, const char *text);

/* Sets text that was not typed, so that Ctrl+Z passes over the entry and undoes in the document. */
void assay_editable_put (GtkEditable *entry, const char *text);

/* Gives an entry this text, NULL for none, unless it has it. Blanks alone count as none, so that
 * they can be typed. Gives whether it changed. */
gboolean assay_editable_follow (GtkEditable *entry, const char *text);

/* "text", "time", or the unit of its numbers, which may be NULL. */
const char *assay_column_describe_kind (const AssayColumn *column);

/* Marks a control whose value is bad. */
void assay_widget_set_invalid (GtkWidget *widget, gboolean invalid);

void assay_widget_set_class (GtkWidget *widget, const char *name, gboolean on);
void assay_widget_set_accessible_name (GtkWidget *widget, const char *name);

/* libadwaita 1.2 gives no accessible names to the button and the field of the search. */
void assay_preferences_window_name_search (AdwPreferencesWindow *window);

/* Scrolls the viewport around `widget`, if any, once both have been laid out. */
void assay_widget_scroll_into_view (GtkWidget *widget);

/* Empties a GtkBox or a GtkListBox. */
void assay_container_clear (GtkWidget *container);

/* The resource path of a file in resources/ui. */
#define ASSAY_UI(name) "/org/assay/Assay/ui/" name ".ui"
