#include "figure/legend.h"

#include "figure/paint-layer.h"

#define ENTRY_GAP 16
#define TEXT_OFFSET (ASSAY_SWATCH_WIDTH + ASSAY_SWATCH_GAP)

static gboolean
look_alike (const AssayLayer *a, const AssayLayer *b)
{
  return a->kind == b->kind && a->colour == b->colour && a->dashed == b->dashed
         && a->shape == b->shape;
}

static gboolean
is_same_entry (gconstpointer a, gconstpointer b)
{
  const AssayLayer *first = a, *second = b;

  return look_alike (first, second) && g_str_equal (first->label, second->label);
}

static GPtrArray *
list_layers (const AssayFigure *figure, guint first_panel, guint n_panels)
{
  GPtrArray *listed = g_ptr_array_new ();

  for (guint p = first_panel; p < first_panel + n_panels; p++)
    {
      guint n_layers;
      const AssayLayer *layers = assay_figure_get_layers (figure, p, &n_layers);

      /* Marks carry their own labels, and rasters have a colour bar. */
      for (guint i = 0; i < n_layers; i++)
        if (layers[i].label != NULL && layers[i].kind != ASSAY_LAYER_MARK
            && layers[i].kind != ASSAY_LAYER_RASTER
            && !g_ptr_array_find_with_equal_func (listed, &layers[i], is_same_entry, NULL))
          g_ptr_array_add (listed, (gpointer) &layers[i]);
    }
  return listed;
}

gboolean
assay_legend_can_be_shared (const AssayFigure *figure)
{
  guint n_panels;

  assay_figure_get_panels (figure, &n_panels);

  g_autoptr (GPtrArray) listed = list_layers (figure, 0, n_panels);

  for (guint i = 0; i < listed->len; i++)
    for (guint k = 0; k < i; k++)
      if (look_alike (listed->pdata[i], listed->pdata[k]))
        return FALSE;
  return TRUE;
}

double
assay_legend_arrange (GArray *entries, const AssayFigure *figure, guint first_panel, guint n_panels,
                      PangoContext *fonts, AssayPoint corner, double width)
{
  g_autoptr (GPtrArray) listed = list_layers (figure, first_panel, n_panels);
  AssayPoint next = { 0, 0 };
  double height = 0;

  for (guint i = 0; i < listed->len; i++)
    {
      const AssayLayer *layer = listed->pdata[i];
      const AssayLabel label = { layer->label, .max_length = MAX (width - TEXT_OFFSET, 1) };
      const AssayPoint size = assay_label_measure (&label, fonts);

      if (next.x > 0 && next.x + TEXT_OFFSET + size.x > width)
        next = (AssayPoint){ 0, height };

      const AssayLegendEntry entry = {
        layer, { corner.x + next.x, next.y, TEXT_OFFSET + size.x, size.y }
      };

      g_array_append_val (entries, entry);
      next.x += entry.area.width + ENTRY_GAP;
      height = MAX (height, next.y + size.y);
    }

  for (guint i = entries->len - listed->len; i < entries->len; i++)
    g_array_index (entries, AssayLegendEntry, i).area.y += corner.y - height;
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
