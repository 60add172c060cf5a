/* A figure is plain data: panels on a grid, each with two axes and some layers. Panels that share
 * an axis zoom together along it. Plugins describe figures; widgets/figure draws them. All text is
 * plain and already translated. */
#pragma once

#include "data/column.h"
#include "engine/raster.h"

typedef enum
{
  ASSAY_SCALE_LINEAR,
  ASSAY_SCALE_LOG,
  ASSAY_SCALE_TIME,
} AssayScale;

typedef struct
{
  const char *title;
  const char *unit; /* Or NULL. */
  AssayScale scale;
  gboolean whole;  /* Ticks only at whole numbers. */
  double min, max; /* Equal, to fit the data. */
} AssayAxis;

typedef enum
{
  ASSAY_LAYER_POINTS,
  ASSAY_LAYER_LINE,       /* In row order, broken at missing values. */
  ASSAY_LAYER_BARS,       /* Centred on x, `bar_width` wide, up to y. */
  ASSAY_LAYER_ERROR_BARS, /* At x, from y to `y_high`. */
  ASSAY_LAYER_BAND,       /* Shades from y to `y_high` along a rising x. */
  ASSAY_LAYER_MARK,       /* A dashed line at `position`, named by its label. */
  ASSAY_LAYER_RASTER,
} AssayLayerKind;

typedef enum
{
  ASSAY_SHAPE_CIRCLE,
  ASSAY_SHAPE_TRIANGLE,
  ASSAY_SHAPE_SQUARE,
  ASSAY_SHAPE_DIAMOND,
} AssayShape;

typedef struct
{
  AssayLayerKind kind;
  const char *label; /* For the legend, or NULL to stay out of it. */
  guint colour;      /* An index into the renderer's palette. */
  gboolean dashed;
  AssayShape shape; /* Of points. */

  /* Columns in memory, equally long. `rows` may give each point's data row, from 1. */
  const AssayColumn *x, *y, *y_high, *rows;

  /* A column of any type. Its cells stand beside their points, when few are in view. */
  const AssayColumn *labels;

  double bar_width;
  double position;
  gboolean horizontal; /* Whether a mark's position is on the y axis. */
  const AssayRaster *raster;
  gboolean outlined; /* A line that must show against dense points or a raster. */
} AssayLayer;

typedef struct
{
  guint row, column;    /* On the grid, from the top left. */
  guint x_axis, y_axis; /* Indices into the figure's axes. */
  const char *title;    /* Or NULL. */

  /* A thin strip beside a main panel, with which it shares one axis. */
  gboolean marginal;

  /* One unit is as long across as up, so cells are square. */
  gboolean square;
} AssayPanel;

typedef struct AssayFigure AssayFigure;

/* `name` becomes a file name; `title` is short enough for a tab. */
AssayFigure *assay_figure_new (const char *name, const char *title);
AssayFigure *assay_figure_ref (const AssayFigure *self);
void assay_figure_unref (AssayFigure *self);

/* These copy text, keep references to columns and rasters, and return the new index. */
guint assay_figure_add_axis (AssayFigure *self, const AssayAxis *axis);
guint assay_figure_add_panel (AssayFigure *self, const AssayPanel *panel);
void assay_figure_add_layer (AssayFigure *self, guint panel, const AssayLayer *layer);

/* The usual case: a panel with two axes of its own. */
guint assay_figure_add_plot (AssayFigure *self, const AssayAxis *x, const AssayAxis *y);

const char *assay_figure_get_name (const AssayFigure *self);
const char *assay_figure_get_title (const AssayFigure *self);
const AssayAxis *assay_figure_get_axes (const AssayFigure *self, guint *n);
const AssayPanel *assay_figure_get_panels (const AssayFigure *self, guint *n);
const AssayLayer *assay_figure_get_layers (const AssayFigure *self, guint panel, guint *n);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayFigure, assay_figure_unref)
