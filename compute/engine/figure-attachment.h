/* A figure can carry one thing for its renderer, of which the engine knows nothing. */
#pragma once

#include "engine/figure.h"

/* Takes over `data`. Like the rest of a figure, it is set before the figure is shared. */
void assay_figure_attach (AssayFigure *self, gpointer data, GDestroyNotify free_data);

/* Or NULL. */
gconstpointer assay_figure_get_attachment (const AssayFigure *self);
