/* Text in figures. It is always plain: nothing here parses markup. */
#pragma once

#include <pango/pangocairo.h>

#include "engine/figure.h"
#include "figure/projection.h"

typedef struct
{
  const char *text;
  guint exponent_start; /* The byte from which the text is raised, or 0. */
  gboolean small, bold;
  gboolean upright; /* Reads from bottom to top. */
  PangoAlignment alignment;

  /* If not 0, longer text wraps to `max_lines` and then ends in an ellipsis. */
  double max_length;
  int max_lines;
  gboolean keeps_end; /* The ellipsis goes in the middle, as names often differ at their ends. */
} AssayLabel;

/* Measures alike on every surface. `size` is in logical pixels. For the calling thread only. */
PangoContext *assay_fonts_new (const char *family, double size);

/* The width and height that the label covers. */
AssayPoint assay_label_measure (const AssayLabel *self, PangoContext *fonts);

/* Whether it has an ellipsis in place of some of its text. */
gboolean assay_label_is_cut (const AssayLabel *self, PangoContext *fonts);

/* Whether its lines hold all of it with no word split. */
gboolean assay_label_wraps_well (const AssayLabel *self, PangoContext *fonts);

/* Puts the label's `anchor` at `place`: (0, 0) is its top left and (1, 1) its bottom right. */
void assay_label_paint (const AssayLabel *self, PangoContext *fonts, cairo_t *cr, AssayPoint place,
                        AssayPoint anchor);

/* "Temperature (°C)" */
char *assay_axis_dup_caption (const AssayAxis *axis);

/* The title of a figure or a panel, made to fit this length. */
AssayLabel assay_make_title (const char *text, double length);
