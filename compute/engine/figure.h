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

  gboolean reversed; /* Rises to the left, or downwards. */
  gboolean hidden;   /* Has no ticks, title or grid, and the pointer does not read it out. */

  /* If not 0, values are written modulo this. The data must not wrap: 350 to 370, not to 10. */
  double period;

  /* If not NULL, its cells name the places 1, 2, 3…, and stand there instead of numbers. */
  const AssayColumn *names;
} AssayAxis;

typedef enum
{
  ASSAY_LAYER_POINTS,
  ASSAY_LAYER_LINE,       /* In row order, broken at missing values. */
  ASSAY_LAYER_BARS,       /* Centred on x, `bar_width` wide, up to y. */
  ASSAY_LAYER_ERROR_BARS, /* At x, from y to `y_high`. A log axis cuts off what is not positive. */
  ASSAY_LAYER_BAND,       /* Shades from y to `y_high` along a rising x. */
  ASSAY_LAYER_MARK,       /* A dashed line at `position`, named by its label. */
  ASSAY_LAYER_RASTER,
  ASSAY_LAYER_BOXES,    /* From x to `x_high` across, and from y to `y_high` up. */
  ASSAY_LAYER_SEGMENTS, /* From (x, y) to (`x_high`, `y_high`), where their labels stand. */
} AssayLayerKind;

typedef enum
{
  ASSAY_SHAPE_CIRCLE,
  ASSAY_SHAPE_TRIANGLE,
  ASSAY_SHAPE_SQUARE,
  ASSAY_SHAPE_DIAMOND,
} AssayShape;

/* Colours beside the palette's. */
#define ASSAY_COLOUR_INK G_MAXUINT         /* That of the text. */
#define ASSAY_COLOUR_MUTED (G_MAXUINT - 1) /* A pale grey, for what is only the background. */

#define ASSAY_MAX_LAYER_NOTES 3

typedef struct
{
  AssayLayerKind kind;
  const char *label; /* For the legend, or NULL to stay out of it. */
  guint colour;      /* An index into the renderer's palette. */
  gboolean dashed;
  AssayShape shape; /* Of points. */

  /* Columns in memory, equally long. `rows` may give each point's data row, from 1. A layer
   * without them only stands in the legend. */
  const AssayColumn *x, *y, *y_high, *rows;

  /* A column of any type. Its cells stand beside their points, when few are in view. */
  const AssayColumn *labels;

  double bar_width;
  double position;
  gboolean horizontal; /* Whether a mark's position is on the y axis. */
  const AssayRaster *raster;
  gboolean outlined; /* A line that must show against dense points or a raster. */

  const AssayColumn *x_high;
  gboolean open;  /* Points and boxes are drawn in outline. */
  gboolean large; /* Points that stand out from a crowd, such as centres. */
  gboolean arrow; /* Segments end in an arrowhead. */
  gboolean inert; /* The pointer passes over it, as it should over a graticule. */

  /* Gives each row its own colour: category c, from 1, has the palette's colour c - 1, and any
   * other value is muted. A line breaks where the category changes. The cells of
   * `category_names` make the legend, under `label`; both are needed for one. A text column needs
   * no names: the figure numbers its texts in order of appearance. */
  const AssayColumn *categories, *category_names;

  /* Pales each row, from 1 for its full colour down to 0. */
  const AssayColumn *weights;

  /* Further columns of any type that the pointer reads out, under their names. */
  const AssayColumn *notes[ASSAY_MAX_LAYER_NOTES];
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
