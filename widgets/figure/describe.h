/* A figure in words, for those who cannot see it. */
#pragma once

#include "engine/figure.h"

/* What is plotted against what, and what the legend and the colour bar name. Reads no data. */
char *assay_figure_describe (const AssayFigure *figure);
