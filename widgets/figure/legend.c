#include "figure/legend.h"

#include "figure/paint-layer.h"

#define ENTRY_GAP 16
#define TEXT_OFFSET (ASSAY_SWATCH_WIDTH + ASSAY_SWATCH_GAP)

static gboolean
needs_entry (const GArray *entries, const AssayLayer *layer)
{
  /* Marks carry their own labels, and rasters have a colour bar. */
  if (layer->label == NULL || layer->kind == ASSAY_LAYER_MARK || layer->kind == ASSAY_LAYER_RASTER)
    return FALSE;

  for (guint i = 0; i < entries->len; i++)
    {
      const AssayLayer *listed = g_array_index (entries, AssayLegendEntry, i).layer;

      if (listed->kind == layer->kind && listed->colour == layer->colour
          && g_str_equal (listed->label, layer->label))
        return FALSE;
    }
  return TRUE;
}

double
assay_legend_arrange (GArray *entries, const AssayFigure *figure, PangoContext *fonts, double width)
{
  AssayPoint next = { 0, 0 };
  double height = 0;
  guint n_panels;

  g_array_set_size (entries, 0);
  assay_figure_get_panels (figure, &n_panels);
  for (guint p = 0; p < n_panels; p++)
    {
      guint n_layers;
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n_layers);

      for (const AssayLayer *layer = layers; layer < layers + n_layers; layer++)
        {
          if (!needs_entry (entries, layer))
            continue;

          const AssayLabel label = { layer->label, .max_length = MAX (width - TEXT_OFFSET, 1) };
          const AssayPoint size = assay_label_measure (&label, fonts);

          if (next.x > 0 && next.x + TEXT_OFFSET + size.x > width)
            next = (AssayPoint){ 0, height };

          const AssayLegendEntry entry = { layer,
                                           { next.x, next.y, TEXT_OFFSET + size.x, size.y } };

          g_array_append_val (entries, entry);
          next.x += entry.area.width + ENTRY_GAP;
          height = MAX (height, next.y + size.y);
        }
    }
  return height;
}

void
assay_legend_paint (const GArray *entries, const AssayPainter *painter)
{
  for (guint i = 0; i < entries->len; i++)
    {
      const AssayLegendEntry *entry = &g_array_index (entries, AssayLegendEntry, i);
      const AssayRect area = entry->area;
      const AssayLabel label = { entry->layer->label, .max_length = area.width - TEXT_OFFSET + 1 };
      const double middle = round (area.y + area.height / 2);

      assay_paint_swatch (painter, entry->layer,
                          (AssayRect){ area.x, middle - 5, ASSAY_SWATCH_WIDTH, 10 });
      assay_set_colour (painter->cr, painter->theme->text, 1);
      assay_label_paint (&label, painter->fonts, painter->cr,
                         (AssayPoint){ area.x + TEXT_OFFSET, area.y }, (AssayPoint){ 0, 0 });
    }
}
