#pragma once

#include <gtk/gtk.h>

#include "engine/devices.h"

/* Gives the list a row for the CPU and one for each GPU, or one that says why there is none. `gpus`
 * is NULL while they are being looked for. */
void assay_device_list_fill (GtkWidget *list, const AssayGpus *gpus);
