#include "window-private.h"

void
assay_window_init_project (AssayWindow *self)
{
}
