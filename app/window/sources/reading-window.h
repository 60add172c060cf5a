/* The reader's options for one file, with a button that reads it with them. */
#pragma once

#include "window.h"

/* `error` is why the last attempt failed, or NULL. */
void assay_reading_window_present (AssayWindow *parent, const char *path,
                                   const AssaySettings *reading, const char *error);
