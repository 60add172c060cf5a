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
} Grid;

static inline void
reserve (Grid *self, double *margin, double needed)
{
  if (needed <= *margin)
    return;
  *margin = ceil (needed);
  self->margin_grew = TRUE;
}

/* Makes room for the titles and the legends, and puts them in it. */
void assay_layout_arrange_heads (Grid *self, const AssayFigure *figure, gboolean shares_legend);
