#include "figure/paint-selection.h"

#include "figure/paint-layer.h"

#define VEIL_ALPHA 0.45

/* The points of a line stand closer than other points, so they are smaller. */
#define RADIUS 4.0
#define CROWDED_RADIUS 2.6
#define LINE_RADIUS 1.6
#define CROWD 200

static void
paint_dots (const AssayPainter *painter, const AssayProjection *projection, const AssayLayer *layer,
            const GArray *samples)
{
  const double radius = layer->kind == ASSAY_LAYER_LINE && samples->len > 1 ? LINE_RADIUS
                        : samples->len > CROWD                              ? CROWDED_RADIUS
                                                                            : RADIUS;

  assay_set_colour (painter->cr, ASSAY_SELECTION_COLOUR, 1);
  for (guint i = 0; i < samples->len; i++)
    {
      const AssayPoint place =
          assay_sample_place (&g_array_index (samples, AssaySample, i), projection);

      if (!assay_rect_contains (assay_rect_grow (projection->area, radius), place))
        continue;
      cairo_arc (painter->cr, place.x, place.y, radius, 0, 2 * G_PI);
      cairo_fill (painter->cr);
    }
}

void
assay_paint_selection (const AssayPainter *painter, const AssayProjection *projection,
                       const AssaySceneLayer *items, guint n)
{
  assay_set_colour (painter->cr, painter->theme->background, VEIL_ALPHA);
  cairo_paint (painter->cr);
  cairo_new_path (painter->cr);
  for (const AssaySceneLayer *item = items; item < items + n; item++)
    {
      const AssayDetail *selected = item->detail != NULL ? item->detail->selected : NULL;

      if (selected != NULL && selected->picture.pixels != NULL)
        assay_paint_pictures (painter, projection, &selected->picture, NULL);
      else if (selected != NULL)
        paint_dots (painter, projection, item->layer, selected->samples);
    }
}
