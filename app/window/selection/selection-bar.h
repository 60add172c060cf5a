/* Says how many rows are selected, and offers what can be done with them. Hidden while none is. */
#pragma once

#include <gtk/gtk.h>

#include "model/document.h"

GtkWidget *assay_selection_bar_new (AssayDocument *document);
