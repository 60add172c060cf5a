#include "table-paint.h"

#include <math.h>

#include "base/format.h"
#include "data/row-numbers.h"
#include "figure/detail.h"

#define SELECTION_EDGE 3

typedef struct
{
  const AssayTableGrid *grid;
  const AssayTableMarks *marks;
  GtkSnapshot *snapshot;
  PangoLayout *layout;
  GdkRGBA ink;
  double x, y;
  int width, height;
  gsize first_row, end_row;
  guint first_column, end_column;
} Painter;

/* Doubles hold the offsets of billions of rows; only what is left of them becomes a float. */
static double
get_top (const Painter *painter, gsize row)
{
  return round ((double) (row + 1) * painter->grid->row_height - painter->y);
}

static graphene_rect_t
get_box (const Painter *painter, guint column, double top)
{
  const AssayTableGrid *grid = painter->grid;

  return GRAPHENE_RECT_INIT (round (grid->gutter + grid->edges[column] - painter->x), top,
                             grid->edges[column + 1] - grid->edges[column], grid->row_height);
}

static GdkRGBA
faded (GdkRGBA colour, float share)
{
  colour.alpha *= share;
  return colour;
}

static void
fill (const Painter *painter, graphene_rect_t box, GdkRGBA colour)
{
  gtk_snapshot_append_color (painter->snapshot, &colour, &box);
}

static void
write_text (const Painter *painter, graphene_rect_t box, const char *text, gboolean at_left,
            GdkRGBA colour)
{
  int height = 0;

  pango_layout_set_text (painter->layout, text, -1);
  pango_layout_set_width (painter->layout,
                          (int) (box.size.width - 2 * ASSAY_CELL_PADDING) * PANGO_SCALE);
  pango_layout_set_alignment (painter->layout, at_left ? PANGO_ALIGN_LEFT : PANGO_ALIGN_RIGHT);
  pango_layout_get_pixel_size (painter->layout, NULL, &height);

  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (
      painter->snapshot,
      &GRAPHENE_POINT_INIT (box.origin.x + ASSAY_CELL_PADDING,
                            box.origin.y + floorf ((box.size.height - height) / 2)));
  gtk_snapshot_append_layout (painter->snapshot, painter->layout, &colour);
  gtk_snapshot_restore (painter->snapshot);
}

static gboolean
is_text (const Painter *painter, guint column)
{
  return assay_column_get_type (assay_table_get_column (painter->grid->table, column))
         == ASSAY_COLUMN_TEXT;
}

static void
clip_from (const Painter *painter, int left, int top)
{
  gtk_snapshot_push_clip (painter->snapshot,
                          &GRAPHENE_RECT_INIT (left, top, MAX (painter->width - left, 0),
                                               MAX (painter->height - top, 0)));
}

gsize
assay_table_marks_get_row (const AssayTableMarks *self, gsize row)
{
  return self->numbers != NULL ? assay_row_from_cell (assay_column_get_number (self->numbers, row))
                               : 0;
}

static gboolean
is_among (const Painter *painter, const AssayRowSet *rows, gsize row)
{
  return rows != NULL
         && assay_row_set_contains (rows, assay_table_marks_get_row (painter->marks, row));
}

static void
paint_marks (const Painter *painter, gsize row, double top)
{
  const AssayTableGrid *grid = painter->grid;
  const GdkRGBA lit = { (ASSAY_SELECTION_COLOUR >> 16) / 255.0F,
                        (ASSAY_SELECTION_COLOUR >> 8 & 0xff) / 255.0F,
                        (ASSAY_SELECTION_COLOUR & 0xff) / 255.0F, 1 };
  const double end = grid->gutter + grid->edges[grid->columns] - painter->x;

  if (is_among (painter, painter->marks->selection, row))
    {
      fill (painter, GRAPHENE_RECT_INIT (0, top, painter->width, grid->row_height),
            faded (lit, 0.2F));
      fill (painter, GRAPHENE_RECT_INIT (0, top, SELECTION_EDGE, grid->row_height), lit);
    }
  if (is_among (painter, painter->marks->excluded, row))
    fill (painter,
          GRAPHENE_RECT_INIT (grid->gutter, top + floor (grid->row_height / 2.0),
                              MIN (end, painter->width) - grid->gutter, 1),
          faded (painter->ink, 0.45F));
}

static void
paint_rows (const Painter *painter)
{
  const AssayTableGrid *grid = painter->grid;

  clip_from (painter, 0, grid->row_height);
  for (gsize row = painter->first_row; row < painter->end_row; row++)
    {
      const double top = get_top (painter, row);

      if (row % 2 == 1)
        fill (painter, GRAPHENE_RECT_INIT (0, top, painter->width, grid->row_height),
              faded (painter->ink, 0.04F));
      paint_marks (painter, row, top);
      write_text (painter, GRAPHENE_RECT_INIT (0, top, grid->gutter, grid->row_height),
                  assay_format_count (assay_table_grid_get_row_number (grid, row)).text, FALSE,
                  faded (painter->ink, 0.55F));
    }
  gtk_snapshot_pop (painter->snapshot);
}

static void
paint_cells (const Painter *painter, const AssayCell *cursor, GdkRGBA accent)
{
  clip_from (painter, painter->grid->gutter, painter->grid->row_height);
  for (gsize row = painter->first_row; row < painter->end_row; row++)
    for (guint column = painter->first_column; column < painter->end_column; column++)
      {
        const graphene_rect_t box = get_box (painter, column, get_top (painter, row));
        g_autofree char *text = assay_table_grid_format_cell (painter->grid, row, column);

        if (cursor != NULL && cursor->row == row && cursor->column == column)
          fill (painter, box, faded (accent, 0.25F));
        write_text (
            painter, box, text, is_text (painter, column),
            faded (painter->ink, is_among (painter, painter->marks->excluded, row) ? 0.55F : 1));
      }
  gtk_snapshot_pop (painter->snapshot);
}

static void
paint_header (const Painter *painter)
{
  const AssayTableGrid *grid = painter->grid;
  const GdkRGBA rule = faded (painter->ink, 0.15F);
  g_autoptr (PangoAttrList) bold = pango_attr_list_new ();

  pango_attr_list_insert (bold, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes (painter->layout, bold);
  clip_from (painter, grid->gutter, 0);
  for (guint column = painter->first_column; column < painter->end_column; column++)
    {
      g_autofree char *text = assay_table_grid_format_header (grid, column);

      write_text (painter, get_box (painter, column, 0), text, is_text (painter, column),
                  painter->ink);
    }
  gtk_snapshot_pop (painter->snapshot);
  fill (painter, GRAPHENE_RECT_INIT (0, grid->row_height - 1, painter->width, 1), rule);
  fill (painter, GRAPHENE_RECT_INIT (grid->gutter - 1, 0, 1, painter->height), rule);
}

void
assay_table_paint (const AssayTableGrid *grid, GtkWidget *widget, GtkSnapshot *snapshot, double x,
                   double y, const AssayCell *cursor, const AssayTableMarks *marks)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, NULL);
  g_autoptr (PangoAttrList) even_digits = pango_attr_list_new ();
  const int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  Painter painter = {
    .grid = grid,
    .marks = marks,
    .snapshot = snapshot,
    .layout = layout,
    .x = x,
    .y = y,
    .width = width,
    .height = height,
    .first_row = (gsize) (y / grid->row_height),
    .end_row = MIN (grid->rows, (gsize) ((y + height) / grid->row_height)),
    .first_column = assay_table_grid_find_column (grid, x),
    .end_column = MIN (grid->columns, assay_table_grid_find_column (grid, x + width) + 1),
  };
  GdkRGBA accent;

  gtk_style_context_get_color (style, &painter.ink);
  if (!gtk_style_context_lookup_color (style, "accent_bg_color", &accent))
    accent = painter.ink;
  pango_attr_list_insert (even_digits, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (layout, even_digits);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode (layout, TRUE);

  paint_rows (&painter);
  paint_cells (&painter, cursor, accent);
  paint_header (&painter);
}
