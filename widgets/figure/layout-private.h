/* Shared by the files of the layout. */
#pragma once

#include "figure/layout.h"
#include "figure/style.h"
#include "figure/tracks.h"

#define PAGE_MARGIN 10

typedef struct
{
  AssayFigureLayout *layout;
  const AssayAxis *axes;
  const AssayViewport *viewport;
  PangoContext *fonts;
  AssayTracks columns, rows;
  AssayPoint page; /* Its size. */
  const AssayStyle *style;
  double title_height, legend_height; /* Of what stands over all panels. */
  gboolean margin_grew;

  /* For x and for y: the panel that has the one caption of all, or NULL. */
  const AssayPanelLayout *caption_bearers[2];
} Grid;

static inline void
reserve (Grid *self, double *margin, double needed)
{
  if (needed <= *margin)
    return;
  *margin = ceil (needed);
  self->margin_grew = TRUE;
}

static inline AssayAxisLayout *
get_axis_layout (AssayPanelLayout *item, gboolean vertical)
{
  return vertical ? &item->y : &item->x;
}

/* A caption that all panels have along x, or along y, is left to only one of them. */
void assay_layout_share_captions (Grid *self, gboolean vertical);

/* Sets the caption beyond the tick labels of a side of this length. Returns the depth of both. */
double assay_layout_place_caption (const Grid *self, AssayAxisLayout *axis, double label_depth,
                                   double length, gboolean upright);

/* Lines up the captions of main panels that stand above or beside one another. */
void assay_layout_align_captions (Grid *self, gboolean vertical);

/* How far a margin for words may reach: its part of this share of the page. */
double assay_layout_divide_page (const Grid *self, double share, gboolean vertical);

/* Makes room for the titles and the legends, and puts them in it. */
void assay_layout_arrange_heads (Grid *self, const AssayFigure *figure, gboolean shares_legend);
