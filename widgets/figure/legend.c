#include "figure/legend.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "figure/paint-layer.h"
#include "figure/style.h"

#define ENTRY_GAP 16
#define MOST_LINES 3

/* Of a legend inside a panel. */
#define BOX_MARGIN 6
#define BOX_PADDING 5
#define LEAST_BOX_WIDTH 80

/* Categories may be many, so they stand closer. */
#define CATEGORY_GAP 12
#define CATEGORY_SWATCH_WIDTH 12
#define CATEGORY_SWATCH_GAP 4
#define LONGEST_CATEGORY 180
#define FEW_CATEGORIES 6 /* Whose names are not cut to that length. */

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
dup_text (const AssayLegendEntry *entry, const AssayFigure *figure)
{
  const AssayColumn *names = entry->layer->category_names;

  if (entry->category == 0)
    return g_strdup (entry->layer->label);
  if (is_overflow (entry))
    /* Translators: ends a legend that has too many entries. */
    return g_strdup_printf (
        _ ("and %s more"),
        assay_format_count (assay_column_get_rows (names) - ASSAY_N_SERIES_COLOURS).text);

  g_autofree char *name = assay_column_format_cell (names, entry->category - 1);

  return assay_style_dup_label (assay_figure_get_style (figure), name);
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

static AssayLabel
make_label (const AssayLegendEntry *entry, const char *text, double room)
{
  return (AssayLabel){ text, .max_length = MAX (room - text_offset (entry), 1),
                       .max_lines = entry->category > 0 ? 1 : MOST_LINES };
}

/* With their sizes, but no places yet. */
static void
append_entries (const AssayLegend *self, const AssayLayer *layer, double width)
{
  const gsize n_names =
      layer->category_names != NULL ? assay_column_get_rows (layer->category_names) : 0;

  for (guint category = 0; category <= MIN (n_names, ASSAY_N_SERIES_COLOURS + 1); category++)
    {
      AssayLegendEntry entry = { layer, .category = category };
      g_autofree char *text = dup_text (&entry, self->figure);
      const double room = n_names > FEW_CATEGORIES && category > 0 ? LONGEST_CATEGORY : width;
      const AssayLabel label = make_label (&entry, text, MIN (room, width));
      const AssayPoint size = assay_label_measure (&label, self->fonts);

      entry.area = (AssayRect){ 0, 0, text_offset (&entry) + size.x, size.y };
      if (*text != '\0')
        g_array_append_val (self->entries, entry);
    }
}

/* Appends the entries in lines, from the origin, and gives the size of them all. */
static AssayPoint
flow (const AssayLegend *self, double width, gboolean one_a_line)
{
  g_autoptr (GPtrArray) listed = list_layers (self->figure, self->first_panel, self->n_panels);
  const guint first = self->entries->len;
  AssayPoint next = { 0, 0 }, size = { 0, 0 };

  if (assay_figure_get_style (self->figure)->legend == ASSAY_LEGEND_HIDDEN)
    return size;

  for (guint i = 0; i < listed->len; i++)
    append_entries (self, listed->pdata[i], width);
  for (guint i = first; i < self->entries->len; i++)
    {
      AssayLegendEntry *entry = &g_array_index (self->entries, AssayLegendEntry, i);

      if (next.x > 0 && (one_a_line || next.x + entry->area.width > width))
        next = (AssayPoint){ 0, size.y };
      entry->area.x = next.x;
      entry->area.y = next.y;
      size.x = MAX (size.x, next.x + entry->area.width);
      size.y = MAX (size.y, next.y + entry->area.height);
      next.x +=
          entry->area.width + (entry->layer->category_names != NULL ? CATEGORY_GAP : ENTRY_GAP);
    }
  return size;
}

static void
move_entries (GArray *entries, guint first, AssayPoint origin)
{
  for (guint i = first; i < entries->len; i++)
    {
      g_array_index (entries, AssayLegendEntry, i).area.x += origin.x;
      g_array_index (entries, AssayLegendEntry, i).area.y += origin.y;
    }
}

double
assay_legend_arrange (const AssayLegend *self, AssayPoint corner, double width)
{
  const guint first = self->entries->len;
  const double height = flow (self, width, FALSE).y;

  move_entries (self->entries, first, (AssayPoint){ corner.x, corner.y - height });
  return height;
}

gboolean
assay_legend_arrange_inside (const AssayLegend *self, AssayRect area)
{
  const AssayLegendPlace place = assay_figure_get_style (self->figure)->legend;
  const AssayRect room = assay_rect_grow (area, -BOX_MARGIN - BOX_PADDING);
  const guint first = self->entries->len;

  if (place == ASSAY_LEGEND_ABOVE || room.width < LEAST_BOX_WIDTH)
    return FALSE;

  const AssayPoint size = flow (self, room.width, TRUE);

  if (size.y == 0 || size.y > room.height)
    {
      g_array_set_size (self->entries, first);
      return FALSE;
    }

  const gboolean left = place == ASSAY_LEGEND_TOP_LEFT || place == ASSAY_LEGEND_BOTTOM_LEFT;
  const gboolean top = place == ASSAY_LEGEND_TOP_LEFT || place == ASSAY_LEGEND_TOP_RIGHT;
  const AssayPoint origin = { left ? room.x : room.x + room.width - size.x,
                              top ? room.y : room.y + room.height - size.y };

  move_entries (self->entries, first, origin);
  g_array_index (self->entries, AssayLegendEntry, first).box =
      assay_rect_grow ((AssayRect){ origin.x, origin.y, size.x, size.y }, BOX_PADDING);
  return TRUE;
}

static void
paint_box (const AssayPainter *painter, AssayRect box)
{
  cairo_rectangle (painter->cr, assay_painter_snap_line (painter, box.x),
                   assay_painter_snap_line (painter, box.y), box.width, box.height);
  assay_set_colour (painter->cr, painter->theme->background, 0.9);
  cairo_fill_preserve (painter->cr);
  assay_set_colour (painter->cr, painter->theme->frame, 0.5);
  cairo_set_line_width (painter->cr, 1);
  cairo_stroke (painter->cr);
}

void
assay_legend_paint (const GArray *entries, const AssayFigure *figure, const AssayPainter *painter)
{
  const double line_height = assay_label_measure (&(AssayLabel){ "0" }, painter->fonts).y;

  for (guint i = 0; i < entries->len; i++)
    {
      const AssayLegendEntry *entry = &g_array_index (entries, AssayLegendEntry, i);
      const AssayRect area = entry->area;
      const double offset = text_offset (entry);
      g_autofree char *text = dup_text (entry, figure);
      const AssayLabel label = make_label (entry, text, area.width + 1);
      const double middle = round (area.y + line_height / 2);

      if (entry->box.width > 0)
        paint_box (painter, entry->box);
      if (offset > 0)
        assay_paint_swatch (painter, entry->layer, entry->category,
                            (AssayRect){ area.x, middle - 5, swatch_width (entry), 10 });
      assay_set_colour (painter->cr, offset > 0 ? painter->theme->text : painter->theme->faint_text,
                        1);
      assay_label_paint (&label, painter->fonts, painter->cr,
                         (AssayPoint){ area.x + offset, area.y }, (AssayPoint){ 0, 0 });
    }
}
