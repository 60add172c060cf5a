/* What every part of a figure is painted with. */
#pragma once

#include "figure/text.h"
#include "figure/theme.h"

typedef struct
{
  cairo_t *cr;
  const AssayTheme *theme;
  PangoContext *fonts;
  double scale; /* Device pixels for each logical one. */
} AssayPainter;

/* The nearest edge of a device pixel. */
static inline double
assay_painter_snap (const AssayPainter *self, double place)
{
  return round (place * self->scale) / self->scale;
}

/* Where to centre a line one logical pixel wide, so that it is sharp. */
static inline double
assay_painter_snap_line (const AssayPainter *self, double place)
{
  return assay_painter_snap (self, place - 0.5) + 0.5;
}
