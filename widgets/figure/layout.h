/* Where the parts of a figure stand on the page. */
#pragma once

#include "figure/ticks.h"
#include "figure/viewport.h"

/* In pixels. */
#define ASSAY_TICK_LENGTH 4
#define ASSAY_LABEL_OFFSET 7 /* From a frame to its tick labels. */
#define ASSAY_CAPTION_GAP 5  /* From those to the axis's caption. */
#define ASSAY_SWATCH_WIDTH 22
#define ASSAY_SWATCH_GAP 6

typedef struct
{
  AssayTicks ticks;
  gboolean labelled;          /* Not if it is hidden, or a neighbour shows the same axis. */
  gboolean meets_strip;       /* At its maximum. */
  char *caption;              /* Empty if another panel has it for all. */
  AssayInterval caption_span; /* What it is centred on, from the panel's left or bottom. */
  int caption_lines;          /* The most that it may have. */
  double caption_offset;      /* From the frame to the caption's near side. */
  double caption_depth;
} AssayAxisLayout;

typedef struct
{
  const AssayPanel *panel;
  AssayProjection projection;
  AssayAxisLayout x, y;

  const AssayRasterInfo *raster; /* Its first, or NULL. */
  gboolean has_colour_bar;
  AssayRect colour_bar;
  AssayAxisLayout colour_axis;
} AssayPanelLayout;

typedef struct
{
  const AssayLayer *layer;
  AssayRect area;
  guint category; /* From 1. Where the layer has categories, 0 is their heading. */
  AssayRect box;  /* Around a legend inside a panel, if this is its first entry. */
} AssayLegendEntry;

typedef struct
{
  AssayPanelLayout *panels;
  guint n_panels;
  GArray *legend;   /* Of AssayLegendEntry. */
  AssayRect title;  /* Where that of the style stands. */
  AssayRect bounds; /* Square panels leave some of the page unused. */
  double line_height;
} AssayFigureLayout;

/* Borrows from the figure. */
AssayFigureLayout *assay_figure_layout_new (const AssayFigure *figure,
                                            const AssayViewport *viewport, PangoContext *fonts,
                                            double width, double height);
void assay_figure_layout_free (AssayFigureLayout *self);

/* How many of the captions, the names on axes and the panels' titles have lost words. */
guint assay_figure_layout_count_cuts (const AssayFigureLayout *self, PangoContext *fonts);

AssayLabel assay_axis_layout_get_caption (const AssayAxisLayout *self, gboolean upright);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayFigureLayout, assay_figure_layout_free)
