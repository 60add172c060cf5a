#pragma once

#include <gtk/gtk.h>

/* There must be preferences (preferences.h). */
void assay_preferences_window_present (GtkWindow *parent);
