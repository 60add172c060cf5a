#include "figure/legend.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "figure/paint-layer.h"

#define ENTRY_GAP 16

/* Categories may be many, so they stand closer. */
#define CATEGORY_GAP 12
#define CATEGORY_SWATCH_WIDTH 12
#define CATEGORY_SWATCH_GAP 4
#define LONGEST_CATEGORY 180

static gboolean
look_alike (const AssayLayer *a, const AssayLayer *b)
{
  return a->kind == b->kind && a->colour == b->colour && a->dashed == b->dashed
         && a->shape == b->shape && a->open == b->open && a->large == b->large
         && a->arrow == b->arrow && (a->category_names != NULL) == (b->category_names != NULL);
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
        if (layers[i].label != NULL
            && (layers[i].categories == NULL || layers[i].category_names != NULL)
            && layers[i].kind != ASSAY_LAYER_MARK && layers[i].kind != ASSAY_LAYER_RASTER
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

static gboolean
is_heading (const AssayLegendEntry *entry)
{
  return entry->layer->category_names != NULL && entry->category == 0;
}

/* The entry after the last category that has a colour of its own only says that there are more. */
static gboolean
is_overflow (const AssayLegendEntry *entry)
{
  return entry->category > ASSAY_N_SERIES_COLOURS;
}

static char *
dup_text (const AssayLegendEntry *entry)
{
  const AssayColumn *names = entry->layer->category_names;

  if (entry->category == 0)
    return g_strdup (entry->layer->label);
  if (is_overflow (entry))
    /* Translators: ends a legend that has too many entries. */
    return g_strdup_printf (
        _ ("and %s more"),
        assay_format_count (assay_column_get_rows (names) - ASSAY_N_SERIES_COLOURS).text);
  return assay_column_format_cell (names, entry->category - 1);
}

static double
swatch_width (const AssayLegendEntry *entry)
{
  if (is_heading (entry) || is_overflow (entry))
    return 0;
  return entry->category > 0 ? CATEGORY_SWATCH_WIDTH : ASSAY_SWATCH_WIDTH;
}

static double
text_offset (const AssayLegendEntry *entry)
{
  return swatch_width (entry) > 0
             ? swatch_width (entry) + (entry->category > 0 ? CATEGORY_SWATCH_GAP : ASSAY_SWATCH_GAP)
             : 0;
}

static void
append_entries (GArray *entries, const AssayLayer *layer)
{
  const gsize n_names =
      layer->category_names != NULL ? assay_column_get_rows (layer->category_names) : 0;

  for (guint category = 0; category <= MIN (n_names, ASSAY_N_SERIES_COLOURS + 1); category++)
    g_array_append_vals (entries, &(AssayLegendEntry){ layer, .category = category }, 1);
}

double
assay_legend_arrange (GArray *entries, const AssayFigure *figure, guint first_panel, guint n_panels,
                      PangoContext *fonts, AssayPoint corner, double width)
{
  g_autoptr (GPtrArray) listed = list_layers (figure, first_panel, n_panels);
  const guint first = entries->len;
  AssayPoint next = { 0, 0 };
  double height = 0;

  for (guint i = 0; i < listed->len; i++)
    append_entries (entries, listed->pdata[i]);

  for (guint i = first; i < entries->len; i++)
    {
      AssayLegendEntry *entry = &g_array_index (entries, AssayLegendEntry, i);
      const double offset = text_offset (entry);
      const double room = entry->category > 0 ? MIN (width, LONGEST_CATEGORY) : width;
      g_autofree char *text = dup_text (entry);
      const AssayLabel label = { text, .max_length = MAX (room - offset, 1) };
      const AssayPoint size = assay_label_measure (&label, fonts);

      if (next.x > 0 && next.x + offset + size.x > width)
        next = (AssayPoint){ 0, height };
      entry->area = (AssayRect){ corner.x + next.x, next.y, offset + size.x, size.y };
      next.x +=
          entry->area.width + (entry->layer->category_names != NULL ? CATEGORY_GAP : ENTRY_GAP);
      height = MAX (height, next.y + size.y);
    }

  for (guint i = first; i < entries->len; i++)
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
      const double offset = text_offset (entry);
      g_autofree char *text = dup_text (entry);
      const AssayLabel label = { text, .max_length = area.width - offset + 1 };
      const double middle = round (area.y + area.height / 2);

      if (offset > 0)
        assay_paint_swatch (painter, entry->layer, entry->category,
                            (AssayRect){ area.x, middle - 5, swatch_width (entry), 10 });
      assay_set_colour (painter->cr, offset > 0 ? painter->theme->text : painter->theme->faint_text,
                        1);
      assay_label_paint (&label, painter->fonts, painter->cr,
                         (AssayPoint){ area.x + offset, area.y }, (AssayPoint){ 0, 0 });
    }
}
