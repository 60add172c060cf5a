#include "figure/scene.h"

#include "figure/legend.h"
#include "figure/paint-frame.h"
#include "figure/paint-layer.h"
#include "figure/paint-selection.h"
#include "figure/style.h"

/* How far the ends of a successor's x axis may move, as a share of its span. Some options, such as
 * an embedding's, trim a few rows. */
#define SUCCESSOR_DRIFT 0.02

AssayScene *
assay_scene_new (const AssayFigure *figure, GCancellable *cancellable, GError **error)
{
  AssayViewport *viewport = assay_viewport_new (figure, cancellable, error);

  if (viewport == NULL)
    return NULL;

  AssayScene *self = g_new0 (AssayScene, 1);
  GArray *all = g_array_new (FALSE, FALSE, sizeof (AssaySceneLayer));
  guint n_panels;

  assay_figure_get_panels (figure, &n_panels);
  for (guint panel = 0; panel < n_panels; panel++)
    {
      guint n_layers;
      const AssayLayer *layers = assay_figure_get_layers (figure, panel, &n_layers);

      for (guint i = 0; i < n_layers; i++)
        g_array_append_vals (all, &(AssaySceneLayer){ .layer = &layers[i], .panel = panel }, 1);
    }

  self->figure = assay_figure_ref (figure);
  self->viewport = viewport;
  self->n_layers = all->len;
  self->layers = (AssaySceneLayer *) g_array_free (all, FALSE);
  return self;
}

void
assay_scene_free (AssayScene *self)
{
  for (guint i = 0; i < self->n_layers; i++)
    {
      g_clear_pointer (&self->layers[i].detail, assay_detail_unref);
      g_clear_pointer (&self->layers[i].overview, assay_detail_unref);
    }
  g_clear_pointer (&self->layout, assay_figure_layout_free);
  g_clear_object (&self->page.fonts);
  g_free (self->layers);
  g_free (self->viewport);
  assay_figure_unref (self->figure);
  g_free (self);
}

void
assay_scene_arrange (AssayScene *self, const AssayPage *page)
{
  g_set_object (&self->page.fonts, page->fonts);
  self->page = *page;
  self->page.theme = assay_style_adapt_theme (assay_figure_get_style (self->figure), page->theme);
  g_clear_pointer (&self->layout, assay_figure_layout_free);
  self->layout = assay_figure_layout_new (self->figure, self->viewport, page->fonts, page->width,
                                          page->height);
}

AssayDetailRequest
assay_scene_get_request (const AssayScene *self, guint layer)
{
  return (AssayDetailRequest){
    .projection = self->layout->panels[self->layers[layer].panel].projection,
    .theme = self->page.theme,
    .scale = self->page.scale,
    .selection = self->selection,
  };
}

gboolean
assay_scene_complete (AssayScene *self, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < self->n_layers; i++)
    {
      AssaySceneLayer *item = &self->layers[i];
      const AssayDetailRequest request = assay_scene_get_request (self, i);

      g_clear_pointer (&item->detail, assay_detail_unref);
      item->detail = assay_detail_new (item->layer, &request, cancellable, error);
      if (item->detail == NULL)
        return FALSE;
    }
  return TRUE;
}

static void
paint_layer (const AssayPainter *painter, const AssayProjection *projection,
             const AssaySceneLayer *item)
{
  const AssayDetail *detail = item->detail;

  if (item->layer->kind == ASSAY_LAYER_MARK)
    assay_paint_mark (painter, projection, item->layer);
  else if (item->layer->kind == ASSAY_LAYER_RASTER)
    {
      const gboolean is_current =
          detail != NULL && assay_projection_matches (&detail->request.projection, projection);

      assay_paint_pictures (painter, projection, detail != NULL ? &detail->picture : NULL,
                            item->overview != NULL && !is_current ? &item->overview->picture
                                                                  : NULL);
    }
  else if (detail != NULL && detail->picture.pixels != NULL)
    assay_paint_pictures (painter, projection, &detail->picture, NULL);
  else if (detail != NULL)
    {
      /* Labels go first, so that they hide none of their layer's points. */
      if (item->layer->labels != NULL)
        assay_paint_point_labels (painter, projection, item->layer, detail->samples);
      assay_paint_samples (painter, projection, item->layer, detail->samples);
    }
}

static void
paint_title (const AssayScene *self, const AssayPainter *painter)
{
  const AssayRect area = self->layout->title;
  const AssayLabel title =
      assay_make_title (assay_figure_get_style (self->figure)->title, area.width);

  assay_set_colour (painter->cr, painter->theme->text, 1);
  assay_label_paint (&title, painter->fonts, painter->cr, (AssayPoint){ area.x, area.y },
                     (AssayPoint){ 0, 0 });
}

/* Selected rows stand on the last layer that has rows, and so under any fitted line. */
static void
paint_layers (const AssayPainter *painter, const AssayProjection *projection,
              const AssaySceneLayer *items, guint n)
{
  guint below = 0;

  for (guint i = 0; i < n; i++)
    if (items[i].detail != NULL && items[i].detail->selected != NULL)
      below = i + 1;
  for (guint i = 0; i < n; i++)
    {
      paint_layer (painter, projection, &items[i]);
      if (i + 1 == below)
        assay_paint_selection (painter, projection, items, below);
    }
}

void
assay_scene_paint (const AssayScene *self, cairo_t *cr)
{
  const AssayPainter painter = { cr, self->page.theme, self->page.fonts, self->page.scale };
  guint next_layer = 0;

  for (guint p = 0; p < self->layout->n_panels; p++)
    {
      const AssayPanelLayout *panel = &self->layout->panels[p];
      const AssayRect area = panel->projection.area;
      const guint first_layer = next_layer;

      cairo_save (cr);
      cairo_rectangle (cr, area.x, area.y, area.width, area.height);
      cairo_clip (cr);
      assay_paint_grid (&painter, panel);
      while (next_layer < self->n_layers && self->layers[next_layer].panel == p)
        next_layer++;
      paint_layers (&painter, &panel->projection, self->layers + first_layer,
                    next_layer - first_layer);
      if (self->viewport->axes[panel->panel->y_axis].is_empty)
        assay_paint_empty_note (&painter, area);
      cairo_restore (cr);
      assay_paint_frame (&painter, panel);
    }
  assay_legend_paint (self->layout->legend, self->figure, &painter);
  paint_title (self, &painter);
}

gboolean
assay_scene_has_name_of (const AssayScene *self, const AssayFigure *figure)
{
  return g_str_equal (assay_figure_get_name (self->figure), assay_figure_get_name (figure));
}

gboolean
assay_scene_succeeds (const AssayScene *self, const AssayScene *earlier)
{
  guint n_panels;
  const AssayPanel *panels = assay_figure_get_panels (self->figure, &n_panels);

  if (!assay_scene_has_name_of (self, earlier->figure)
      || self->viewport->n_axes != earlier->viewport->n_axes)
    return FALSE;

  for (const AssayPanel *panel = panels; panel < panels + n_panels; panel++)
    {
      const AssayInterval now = self->viewport->axes[panel->x_axis].whole;
      const AssayInterval before = earlier->viewport->axes[panel->x_axis].whole;
      const double drift = MAX (fabs (now.min - before.min), fabs (now.max - before.max));

      if (!panel->marginal && drift > SUCCESSOR_DRIFT * assay_range_span (before))
        return FALSE;
    }
  return TRUE;
}
