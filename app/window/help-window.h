/* The help page of an analysis, made from its descriptor. */
#pragma once

#include <gtk/gtk.h>

#include "engine/plugin.h"

void assay_help_window_present (GtkWindow *parent, const AssayPlugin *plugin);
