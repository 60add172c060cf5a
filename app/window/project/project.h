/* The window's project: opening, saving, closing and recovering. */
#pragma once

#include "model/project/keeper.h"
#include "window.h"

AssayKeeper *assay_window_get_keeper (AssayWindow *self);

/* Into this window if it is empty, else into a new one. */
void assay_window_open_project (AssayWindow *self, const char *path);
