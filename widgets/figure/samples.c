#include "figure/samples.h"

#define BLOCK_ROWS 1024

gsize
assay_layer_count_samples (const AssayLayer *layer)
{
  if (layer->x == NULL || layer->y == NULL)
    return 0;
  return MIN (assay_column_get_rows (layer->x), assay_column_get_rows (layer->y));
}

gboolean
assay_layer_scan (const AssayLayer *layer, AssaySamplesFunc func, gpointer data,
                  GCancellable *cancellable, GError **error)
{
  const gsize rows = assay_layer_count_samples (layer);
  double x[BLOCK_ROWS], y[BLOCK_ROWS], y_high[BLOCK_ROWS];
  const double *upper = layer->y_high != NULL ? y_high : y;
  AssaySample samples[BLOCK_ROWS];

  for (gsize first = 0; first < rows; first += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, rows - first);

      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !assay_column_read (layer->x, first, n, x, error)
          || !assay_column_read (layer->y, first, n, y, error)
          || (layer->y_high != NULL && !assay_column_read (layer->y_high, first, n, y_high, error)))
        return FALSE;

      for (gsize i = 0; i < n; i++)
        samples[i] = (AssaySample){ x[i], y[i], upper[i], first + i };
      func (data, samples, n);
    }
  return TRUE;
}
