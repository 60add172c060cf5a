/* Every key of the main window, in one table. */
#pragma once

#include <gtk/gtk.h>

void assay_shortcuts_install (GtkApplication *application);

/* Shows them all. */
void assay_shortcuts_window_present (GtkWindow *parent);
