#include "window-private.h"

void
assay_window_init_devices (AssayWindow *self)
{
}
