#include "figure/brush.h"

#include "data/row-numbers.h"

#define BLOCK_ROWS 512

static gboolean
reaches_panel (const AssayFigure *figure, AssayGrip grip, guint index)
{
  guint n = 0;
  const AssayPanel *panels = assay_figure_get_panels (figure, &n);

  if (grip.x && grip.y)
    return index == grip.panel;
  return (grip.x && panels[index].x_axis == panels[grip.panel].x_axis)
         || (grip.y && panels[index].y_axis == panels[grip.panel].y_axis);
}

gboolean
assay_figure_has_rows (const AssayFigure *figure)
{
  guint n_panels = 0, n = 0;

  assay_figure_get_panels (figure, &n_panels);
  for (guint p = 0; p < n_panels; p++)
    {
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n);

      for (guint i = 0; i < n; i++)
        if (assay_layer_has_rows (&layers[i]))
          return TRUE;
    }
  return FALSE;
}

static gboolean
reaches_rows (const AssayScene *self, AssayGrip grip, gboolean points_only)
{
  for (const AssaySceneLayer *item = self->layers; item < self->layers + self->n_layers; item++)
    if (assay_layer_has_rows (item->layer) && reaches_panel (self->figure, grip, item->panel)
        && (!points_only || item->layer->kind == ASSAY_LAYER_POINTS))
      return TRUE;
  return FALSE;
}

AssayGrip
assay_scene_find_brush_grip (const AssayScene *self, AssayPoint place)
{
  AssayGrip grip = assay_scene_find_grip (self, place);

  if (grip.x && grip.y && !reaches_rows (self, grip, TRUE))
    grip.y = FALSE;
  return reaches_rows (self, grip, FALSE) ? grip : (AssayGrip){ 0 };
}

AssayBrush
assay_scene_brush_box (const AssayScene *self, AssayGrip grip, AssayRect box)
{
  const AssayProjection *view = &self->layout->panels[grip.panel].projection;
  const AssayPoint a = assay_unproject (view, (AssayPoint){ box.x, box.y });
  const AssayPoint b =
      assay_unproject (view, (AssayPoint){ box.x + box.width, box.y + box.height });

  return (AssayBrush){ .grip = grip,
                       .x = { MIN (a.x, b.x), MAX (a.x, b.x) },
                       .y = { MIN (a.y, b.y), MAX (a.y, b.y) } };
}

gboolean
assay_scene_brush_legend (const AssayScene *self, AssayPoint place, AssayBrush *brush)
{
  const GArray *legend = self->layout->legend;

  for (guint i = 0; i < legend->len; i++)
    {
      const AssayLegendEntry *entry = &g_array_index (legend, AssayLegendEntry, i);
      const gboolean is_category = entry->category > 0 && entry->category <= ASSAY_N_SERIES_COLOURS;

      if (assay_rect_contains (entry->area, place) && assay_layer_has_rows (entry->layer)
          && (entry->layer->categories == NULL || is_category))
        {
          *brush = (AssayBrush){ entry->layer, entry->category };
          return TRUE;
        }
    }
  return FALSE;
}

/* The values that a brush takes on one axis of a layer. */
static AssayInterval
find_values (const AssayAxis *axis, gboolean gripped, AssayInterval measures)
{
  const gboolean is_log = axis->scale == ASSAY_SCALE_LOG;

  if (!gripped)
    return (AssayInterval){ -INFINITY, INFINITY };
  return (AssayInterval){
    measures.min <= -ASSAY_LARGEST_MEASURE ? -G_MAXDOUBLE : assay_unmeasure (measures.min, is_log),
    measures.max >= ASSAY_LARGEST_MEASURE ? G_MAXDOUBLE : assay_unmeasure (measures.max, is_log),
  };
}

typedef struct
{
  AssayInterval x, y;
  guint category;          /* Or 0 for any. */
  gboolean gaps_x, gaps_y; /* Whether rows count that have no value there. */
} Sieve;

static inline gboolean
passes (const Sieve *sieve, const AssaySample *sample)
{
  return (sieve->gaps_x || (sample->x >= sieve->x.min && sample->x <= sieve->x.max))
         && (sieve->gaps_y || (sample->y >= sieve->y.min && sample->y <= sieve->y.max))
         && (sieve->category == 0 || sample->category == sieve->category);
}

static gboolean
sift (const AssayLayer *layer, const Sieve *sieve, AssayRowCollector *collector,
      GCancellable *cancellable, GError **error)
{
  const gsize rows = assay_layer_count_samples (layer);
  AssaySample samples[BLOCK_ROWS];
  double numbers[BLOCK_ROWS];

  for (gsize first = 0; first < rows; first += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, rows - first);

      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !assay_layer_read (layer, first, n, samples, error)
          || !assay_column_read (layer->rows, first, n, numbers, error))
        return FALSE;
      for (gsize i = 0; i < n; i++)
        if (passes (sieve, &samples[i]))
          assay_row_collector_add (collector, numbers[i]);
    }
  return TRUE;
}

/* One entry of a legend stands for the like layers of all panels. */
static gboolean
takes_layer (const AssayBrush *self, const AssayFigure *figure, guint panel,
             const AssayLayer *layer)
{
  if (!assay_layer_has_rows (layer))
    return FALSE;
  if (self->layer == NULL)
    return reaches_panel (figure, self->grip, panel);
  return layer->kind == self->layer->kind && layer->colour == self->layer->colour
         && g_strcmp0 (layer->label, self->layer->label) == 0;
}

AssayRowSet *
assay_brush_collect (const AssayBrush *self, const AssayFigure *figure, GCancellable *cancellable,
                     GError **error)
{
  guint n_axes = 0, n_panels = 0, n = 0;
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);
  AssayRowCollector collector = { 0 };
  gboolean ok = TRUE;

  for (guint p = 0; p < n_panels; p++)
    {
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n);

      for (const AssayLayer *layer = layers; ok && layer < layers + n; layer++)
        {
          /* A span of a series takes in its gaps, and so stays unbroken. */
          const gboolean is_series = self->layer == NULL && layer->kind == ASSAY_LAYER_LINE;
          const Sieve sieve = { find_values (&axes[panels[p].x_axis], self->grip.x, self->x),
                                find_values (&axes[panels[p].y_axis], self->grip.y, self->y),
                                self->category, is_series && !self->grip.x,
                                is_series && !self->grip.y };

          if (takes_layer (self, figure, p, layer))
            ok = sift (layer, &sieve, &collector, cancellable, error);
        }
    }

  g_autoptr (AssayRowSet) rows = assay_row_collector_finish (&collector);

  return ok ? g_steal_pointer (&rows) : NULL;
}
