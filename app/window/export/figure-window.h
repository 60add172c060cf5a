/* The dialog that prepares the current figure for paper. */
#pragma once

#include "window.h"

void assay_figure_window_present (AssayWindow *parent);
