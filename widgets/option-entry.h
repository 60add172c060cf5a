/* The controls of an option whose value is typed. The entry's text is the value; the keyword menu,
 * the arrow keys and the slider all work by changing that text. */
#pragma once

#include <gtk/gtk.h>

#include "engine/plugin.h"

/* `text` may be NULL. Up and Down step an integer. */
GtkWidget *assay_option_entry_new (const AssayOption *option, const AssayPlugin *plugin,
                                   const char *text);

/* These give NULL if the option has no keywords, or no range for a slider. */
GtkWidget *assay_option_keywords_new (const AssayOption *option, const AssayPlugin *plugin,
                                      GtkEditable *entry);
GtkWidget *assay_option_slider_new (const AssayOption *option, GtkEditable *entry);
