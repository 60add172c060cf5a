#include "figure/samples.h"

#define BLOCK_ROWS 256

gsize
assay_layer_count_samples (const AssayLayer *layer)
{
  if (layer->x == NULL || layer->y == NULL)
    return 0;
  return MIN (assay_column_get_rows (layer->x), assay_column_get_rows (layer->y));
}

gboolean
assay_sample_span (const AssaySample *sample, const AssayLayer *layer,
                   const AssayProjection *projection, AssayInterval *across, AssayInterval *down)
{
  const gboolean is_bar = layer->kind == ASSAY_LAYER_BARS;
  const double half_width = is_bar ? layer->bar_width / 2 : 0;
  const AssayPoint from = { assay_project_x (projection, sample->x - half_width),
                            assay_project_foot (projection,
                                                is_bar ? 0 : MIN (sample->y, sample->y_high)) };
  const AssayPoint to = assay_project (projection, sample->x_high + half_width,
                                       is_bar ? sample->y : MAX (sample->y, sample->y_high));

  *across = (AssayInterval){ MIN (from.x, to.x), MAX (from.x, to.x) };
  *down = (AssayInterval){ MIN (from.y, to.y), MAX (from.y, to.y) };
  return !isnan (from.x + from.y + to.x + to.y + sample->y);
}

AssayPoint
assay_sample_anchor (const AssaySample *sample, const AssayLayer *layer,
                     const AssayProjection *projection)
{
  const AssayPoint start = assay_sample_place (sample, projection);

  if (layer->kind != ASSAY_LAYER_SEGMENTS && layer->kind != ASSAY_LAYER_BOXES
      && layer->kind != ASSAY_LAYER_ERROR_BARS)
    return start;

  const AssayPoint end = assay_project (projection, sample->x_high, sample->y_high);

  if (layer->kind == ASSAY_LAYER_BOXES)
    return (AssayPoint){ (start.x + end.x) / 2, isnan (start.y) ? end.y : (start.y + end.y) / 2 };
  return layer->kind == ASSAY_LAYER_SEGMENTS || isnan (start.y) ? end : start;
}

static gboolean
read_block (const AssayLayer *layer, gsize first, gsize n, AssaySample *samples, GError **error)
{
  enum
  {
    X,
    Y,
    X_HIGH,
    Y_HIGH,
    CATEGORY,
    WEIGHT,
    N_PARTS
  };
  const AssayColumn *columns[] = { layer->x,      layer->y,          layer->x_high,
                                   layer->y_high, layer->categories, layer->weights };
  double parts[N_PARTS][BLOCK_ROWS];

  for (int part = 0; part < N_PARTS; part++)
    if ((part <= Y || columns[part] != NULL)
        && !assay_column_read (columns[part], first, n, parts[part], error))
      return FALSE;

  const double *x_high = parts[columns[X_HIGH] != NULL ? X_HIGH : X];
  const double *y_high = parts[columns[Y_HIGH] != NULL ? Y_HIGH : Y];

  for (gsize i = 0; i < n; i++)
    samples[i] = (AssaySample){ parts[X][i], parts[Y][i], y_high[i], first + i, x_high[i], 0, 1 };
  for (gsize i = 0; columns[CATEGORY] != NULL && i < n; i++)
    samples[i].category = assay_category_from_cell (parts[CATEGORY][i]);
  for (gsize i = 0; columns[WEIGHT] != NULL && i < n; i++)
    samples[i].weight = assay_weight_from_cell (parts[WEIGHT][i]);
  return TRUE;
}

gboolean
assay_layer_read (const AssayLayer *layer, gsize first, gsize n, AssaySample *samples,
                  GError **error)
{
  for (gsize done = 0; done < n; done += BLOCK_ROWS)
    if (!read_block (layer, first + done, MIN (BLOCK_ROWS, n - done), samples + done, error))
      return FALSE;
  return TRUE;
}

gboolean
assay_layer_scan (const AssayLayer *layer, AssaySamplesFunc func, gpointer data,
                  GCancellable *cancellable, GError **error)
{
  const gsize rows = assay_layer_count_samples (layer);
  AssaySample samples[BLOCK_ROWS];

  for (gsize first = 0; first < rows; first += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, rows - first);

      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !read_block (layer, first, n, samples, error))
        return FALSE;
      func (data, samples, n);
    }
  return TRUE;
}
