/* The points that runs have in common. Each run may split them into layers in its own way, as into
 * inliers and outliers, so they are matched by their rows in the file. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "overlay.h"

#define TOLERANCE 1e-9
#define BLOCK_ROWS 1024

/* Indexed by the row less 1; NaN where there is no point. */
typedef struct
{
  GArray *x, *y;
  gboolean met; /* The part in hand has a row that was there already. */
} Cloud;

gboolean
assay_places_agree (double a, double b)
{
  return a == b || (isnan (a) && isnan (b))
         || fabs (a - b) <= TOLERANCE * MIN (fabs (a), fabs (b)) + TOLERANCE * TOLERANCE;
}

static gboolean
add_point (Cloud *self, gsize index, double x, double y)
{
  static const double nothing = NAN;

  while (self->x->len <= index)
    {
      g_array_append_val (self->x, nothing);
      g_array_append_val (self->y, nothing);
    }

  double *old_x = &g_array_index (self->x, double, index);
  double *old_y = &g_array_index (self->y, double, index);

  if (!isnan (*old_x))
    {
      self->met = TRUE;
      return assay_places_agree (*old_x, x) && assay_places_agree (*old_y, y);
    }
  *old_x = x;
  *old_y = y;
  return TRUE;
}

static gboolean
add_layer (Cloud *self, const AssayLayer *layer)
{
  const gsize total = assay_column_get_rows (layer->x);
  double x[BLOCK_ROWS], y[BLOCK_ROWS], rows[BLOCK_ROWS];

  for (gsize first = 0; first < total; first += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, total - first);

      if (!assay_column_read (layer->x, first, n, x, NULL)
          || !assay_column_read (layer->y, first, n, y, NULL)
          || !assay_column_read (layer->rows, first, n, rows, NULL))
        return FALSE;
      for (gsize i = 0; i < n; i++)
        if (!isnan (x[i]) && !isnan (y[i])
            && !(rows[i] >= 1 && rows[i] < G_MAXINT
                 && add_point (self, (gsize) rows[i] - 1, x[i], y[i])))
          return FALSE;
    }
  return TRUE;
}

static gboolean
add_part (Cloud *self, const AssayFigure *figure, guint panel)
{
  guint n = 0;
  const AssayLayer *layers = assay_figure_get_layers (figure, panel, &n);

  self->met = FALSE;
  for (const AssayLayer *layer = layers; layer < layers + n; layer++)
    if (layer->kind == ASSAY_LAYER_POINTS && layer->rows != NULL && !add_layer (self, layer))
      return FALSE;
  return TRUE;
}

static AssayColumn *
steal_column (GArray *array)
{
  gsize rows = 0;
  double *values = g_array_steal (array, &rows);

  return assay_column_new_numbers ("", NULL, values, rows);
}

gboolean
assay_figure_add_shared_points (AssayFigure *self, guint panel, const AssayOverlayPart *parts,
                                guint n)
{
  g_autoptr (GArray) xs = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) ys = g_array_new (FALSE, FALSE, sizeof (double));
  Cloud cloud = { xs, ys };

  /* Runs of quite different rows are better told apart by colour. */
  for (guint i = 0; i < n; i++)
    if (!add_part (&cloud, parts[i].figure, panel) || (i > 0 && !cloud.met))
      return FALSE;

  g_autoptr (AssayColumn) rows = assay_column_new_ordinals ("row", NULL, xs->len);
  g_autoptr (AssayColumn) x = steal_column (xs);
  g_autoptr (AssayColumn) y = steal_column (ys);

  assay_figure_add_layer (self, panel,
                          &(AssayLayer){ ASSAY_LAYER_POINTS, _ ("Data"), ASSAY_COLOUR_MUTED, .x = x,
                                         .y = y, .rows = rows });
  return TRUE;
}
