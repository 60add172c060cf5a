/* The parts of a figure, as it came from its analysis, that a style can change. */
#pragma once

#include "figure/style.h"
#include "figure/viewport.h"

typedef enum
{
  ASSAY_STYLE_TEXT,
  ASSAY_STYLE_X_AXIS,
  ASSAY_STYLE_Y_AXIS,
  ASSAY_STYLE_COLOUR,
} AssayStylePartKind;

typedef struct
{
  AssayStylePartKind kind;
  char *key; /* Of its lines. For a text or an axis, also what it says at first. */

  /* Of a colour: its index in the palette, and the legend's name for it or NULL. */
  guint colour;
  char *name;
} AssayStylePart;

/* Of AssayStylePart, each key once for each kind. Reads no data. */
GArray *assay_figure_list_style_parts (const AssayFigure *figure);

gboolean assay_figure_has_raster (const AssayFigure *figure);

/* Sets the ranges of the axes on which `viewport` is zoomed, rounded to what the eye can tell. */
void assay_style_take_zoom (AssaySettings *style, const AssayFigure *figure,
                            const AssayViewport *viewport);
