/* The application: its shortcuts, About and Quit. Each start is a process of its own, so it needs
 * no session bus. */
#pragma once

#include <gtk/gtk.h>

GtkApplication *assay_application_new (void);
