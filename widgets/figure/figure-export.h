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

/* Writes the figure on a light background; all of it if `viewport` is NULL. Blocks while rasters
 * are computed, so keep it off the main thread. */
gboolean assay_figure_export (const AssayFigure *figure, const AssayViewport *viewport,
                              const char *path, AssayFigureFormat format, GCancellable *cancellable,
                              GError **error);
