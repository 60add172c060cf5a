#include "window-private.h"

void
assay_window_init_runs (AssayWindow *self)
{
}
