/* A figure as a file, drawn by the renderer that paints the screen. */
#pragma once

#include "engine/figure.h"

typedef enum
{
  ASSAY_FIGURE_PNG,
  ASSAY_FIGURE_SVG,
  ASSAY_FIGURE_PDF,
} AssayFigureFormat;

/* What part of each axis is in view. */
typedef struct AssayViewport AssayViewport;

/* "png", "svg" or "pdf". */
const char *assay_figure_format_get_suffix (AssayFigureFormat format);
