/* Devices and Speed: what this machine computes on, and how fast each analysis is there. */
#pragma once

#include <adwaita.h>

#include "model/document.h"

#define ASSAY_TYPE_DEVICES_WINDOW (assay_devices_window_get_type ())
G_DECLARE_FINAL_TYPE (AssayDevicesWindow, assay_devices_window, ASSAY, DEVICES_WINDOW, AdwWindow)

/* A parent has at most one. It measures with the document's CPU threads. */
void assay_devices_window_present (GtkWindow *parent, AssayDocument *document);
