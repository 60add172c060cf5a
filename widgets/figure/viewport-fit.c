/* Finds the whole range of each axis. */
#include "figure/samples.h"
#include "figure/viewport.h"

/* The share of the range left free around data that would otherwise touch the frame. */
#define PADDING 0.05
#define LINE_END_PADDING 0.01

/* A raster's zoom stops at this many cells. */
#define FEWEST_CELLS 4

typedef struct
{
  gboolean is_log;
  AssayInterval values;
  gboolean padded; /* Else only lines end on it. */
  gboolean has_bars;
  double cell_size; /* Of a raster on this axis, or 0. */
  gboolean stands;  /* Filled boxes rise from it, as bars do. */
} Extent;

typedef struct
{
  Extent *x, *y;
  double half_width;
} Scan;

static inline gboolean
has_place (const Extent *extent, double value)
{
  return isfinite (value) && (!extent->is_log || value > 0);
}

static inline void
include (Extent *extent, double value)
{
  if (!has_place (extent, value))
    return;
  extent->values.min = MIN (extent->values.min, value);
  extent->values.max = MAX (extent->values.max, value);
}

static void
include_samples (gpointer data, const AssaySample *samples, gsize n)
{
  const Scan *scan = data;

  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    {
      include (scan->x, sample->x - scan->half_width);
      include (scan->x, sample->x_high + scan->half_width);
      include (scan->y, sample->y);
      include (scan->y, sample->y_high);
    }
}

static void
include_cells (Extent *extent, double min, double max, gsize cells)
{
  include (extent, min);
  include (extent, max);
  extent->cell_size =
      (assay_measure (max, extent->is_log) - assay_measure (min, extent->is_log)) / MAX (cells, 1);
}

static gboolean
include_layer (const AssayLayer *layer, Extent *x, Extent *y, GCancellable *cancellable,
               GError **error)
{
  Scan scan = { x, y, layer->kind == ASSAY_LAYER_BARS ? layer->bar_width / 2 : 0 };

  if (layer->kind == ASSAY_LAYER_RASTER)
    {
      const AssayRasterInfo *info = assay_raster_get_info (layer->raster);

      include_cells (x, info->x_min, info->x_max, info->columns);
      include_cells (y, info->y_min, info->y_max, info->rows);
      return TRUE;
    }
  if (layer->kind == ASSAY_LAYER_MARK)
    {
      Extent *extent = layer->horizontal ? y : x;

      include (extent, layer->position);
      extent->padded = TRUE;
      return TRUE;
    }

  x->padded |= layer->kind != ASSAY_LAYER_LINE && layer->kind != ASSAY_LAYER_BAND;
  y->padded = TRUE;
  y->stands |= layer->kind == ASSAY_LAYER_BOXES && !layer->open;
  y->has_bars |= layer->kind == ASSAY_LAYER_BARS;
  return assay_layer_scan (layer, include_samples, &scan, cancellable, error);
}

static AssayInterval
choose_range (const AssayAxis *axis, const Extent *extent)
{
  AssayInterval range = { assay_measure (axis->min, extent->is_log),
                          assay_measure (axis->max, extent->is_log) };

  if (range.min < range.max)
    return range;

  if (axis->names != NULL)
    return (AssayInterval){ 0.5, MAX (assay_column_get_rows (axis->names), 1) + 0.5 };

  range.min = assay_measure (extent->values.min, extent->is_log);
  range.max = assay_measure (extent->values.max, extent->is_log);
  if (!(range.min <= range.max))
    return (AssayInterval){ 0, 1 };

  const gboolean reaches_zero = extent->has_bars && !extent->is_log;

  if (reaches_zero)
    range = (AssayInterval){ MIN (range.min, 0), MAX (range.max, 0) };

  const gboolean stands_on_zero =
      (reaches_zero || extent->stands) && range.min == 0 && !extent->is_log;
  const double size = MAX (fabs (range.min), fabs (range.max));
  const double share = extent->padded ? PADDING : LINE_END_PADDING;
  double padding = extent->cell_size == 0 ? share * assay_range_span (range) : 0;

  /* Constant, or as good as. */
  if (assay_range_span (range) <= MAX (size * 1e-13, 1e-300))
    {
      if (axis->scale == ASSAY_SCALE_LINEAR && size > 1e-290)
        padding = MAX (size / 10, axis->whole ? 1 : 0);
      else
        padding = MAX (1, size * 1e-12);
    }

  /* On a log axis the lowest bar needs some height too. */
  if (extent->has_bars && extent->is_log)
    range.min -= MAX (padding, 0.3);
  else if (!stands_on_zero)
    range.min -= padding;
  range.max += padding;
  return range;
}

static AssayAxisView
fit_axis (const AssayAxis *axis, const Extent *extent)
{
  const AssayInterval whole = choose_range (axis, extent);

  /* Doubles must still tell the pixels apart. */
  double least_span = MAX (MAX (fabs (whole.min), fabs (whole.max)) * 1e-11, 1e-300);

  if (extent->cell_size > 0)
    least_span = MAX (least_span, FEWEST_CELLS * extent->cell_size);
  else if (extent->is_log)
    least_span = axis->whole ? 0.5 : 1e-6;
  else if (axis->whole)
    least_span = MAX (least_span, 2);
  return (AssayAxisView){ whole, whole, MIN (least_span, assay_range_span (whole)),
                          .is_empty = extent->values.min > extent->values.max };
}

AssayViewport *
assay_viewport_new (const AssayFigure *figure, GCancellable *cancellable, GError **error)
{
  guint n_axes, n_panels;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);
  g_autofree Extent *extents = g_new0 (Extent, n_axes);

  for (guint i = 0; i < n_axes; i++)
    extents[i] = (Extent){ axes[i].scale == ASSAY_SCALE_LOG, { INFINITY, -INFINITY } };

  for (guint p = 0; p < n_panels; p++)
    {
      guint n_layers;
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n_layers);

      /* A strip's values run across it, whichever way it stands. */
      extents[panels[p].x_axis].padded |= panels[p].marginal;
      for (guint i = 0; i < n_layers; i++)
        if (!include_layer (&layers[i], &extents[panels[p].x_axis], &extents[panels[p].y_axis],
                            cancellable, error))
          return NULL;
    }

  AssayViewport *self = g_malloc (sizeof *self + n_axes * sizeof *self->axes);

  self->n_axes = n_axes;
  for (guint i = 0; i < n_axes; i++)
    self->axes[i] = fit_axis (&axes[i], &extents[i]);
  return self;
}
