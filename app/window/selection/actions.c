#include "window-private.h"

void
assay_window_init_selection (AssayWindow *self)
{
}
