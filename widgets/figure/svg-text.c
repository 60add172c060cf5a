#include "figure/svg-text.h"

#include <math.h>

/* For readers that lack the figure's font. These are about as wide. */
#define OTHER_FAMILIES "Helvetica, Arial, sans-serif"

static const cairo_user_data_key_t elements_key;

void
assay_svg_text_collect (cairo_t *cr, GString *elements)
{
  cairo_set_user_data (cr, &elements_key, elements, NULL);
}

static void
append_number (GString *out, const char *before, double number, const char *after)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (out, "%s%s%s", before,
                          g_ascii_formatd (text, sizeof text, "%.6g", number), after);
}

/* XML has no way to write most control characters. */
static void
append_escaped (GString *out, const char *text, gsize length)
{
  g_autoptr (GString) plain = g_string_new (NULL);

  for (const char *place = text; place < text + length; place = g_utf8_next_char (place))
    {
      const gunichar character = g_utf8_get_char (place);
      const gboolean is_barred =
          g_unichar_iscntrl (character) || character == 0xfffe || character == 0xffff;

      g_string_append_unichar (plain, is_barred ? ' ' : character);
    }

  g_autofree char *escaped = g_markup_escape_text (plain->str, -1);

  g_string_append (out, escaped);
}

static void
append_place (GString *out, cairo_t *cr, double x, double y)
{
  cairo_matrix_t matrix;

  cairo_get_matrix (cr, &matrix);
  cairo_matrix_translate (&matrix, x, y);
  append_number (out, " transform=\"matrix(", matrix.xx, " ");
  append_number (out, "", matrix.yx, " ");
  append_number (out, "", matrix.xy, " ");
  append_number (out, "", matrix.yy, " ");
  append_number (out, "", matrix.x0, " ");
  append_number (out, "", matrix.y0, ")\"");
}

static void
append_colour (GString *out, cairo_t *cr)
{
  double red = 0, green = 0, blue = 0;

  cairo_pattern_get_rgba (cairo_get_source (cr), &red, &green, &blue, NULL);
  g_string_append_printf (out, " fill=\"#%02lx%02lx%02lx\"", lround (255 * red),
                          lround (255 * green), lround (255 * blue));
}

/* The size and the rise of a piece of text, in logical pixels. */
typedef struct
{
  double size, rise;
  gboolean bold;
} Face;

static Face
find_face (PangoLayout *layout, const PangoItem *item)
{
  const PangoFontDescription *font =
      pango_context_get_font_description (pango_layout_get_context (layout));
  const double size = pango_units_to_double (pango_font_description_get_size (font));
  g_autoptr (PangoAttrIterator) iterator =
      pango_attr_list_get_iterator (pango_layout_get_attributes (layout));
  int start, end;

  do
    pango_attr_iterator_range (iterator, &start, &end);
  while (end <= item->offset && pango_attr_iterator_next (iterator));

  const PangoAttrFloat *scale = (gpointer) pango_attr_iterator_get (iterator, PANGO_ATTR_SCALE);
  const PangoAttrInt *rise = (gpointer) pango_attr_iterator_get (iterator, PANGO_ATTR_RISE);

  return (Face){ size * (scale != NULL ? scale->value : 1),
                 rise != NULL ? pango_units_to_double (rise->value) : 0,
                 pango_attr_iterator_get (iterator, PANGO_ATTR_WEIGHT) != NULL };
}

static int
compare_runs (gconstpointer a, gconstpointer b)
{
  return ((const PangoGlyphItem *) a)->item->offset - ((const PangoGlyphItem *) b)->item->offset;
}

/* Ends the opening tag, and writes the runs in the order of reading. A raised one lasts to the end
 * of its line. */
static void
append_runs (GString *out, PangoLayout *layout, const PangoLayoutLine *line)
{
  g_autoptr (GSList) runs = g_slist_sort (g_slist_copy (line->runs), compare_runs);
  const Face first = find_face (layout, ((const PangoGlyphItem *) runs->data)->item);
  gboolean raised = FALSE;

  append_number (out, " font-size=\"", first.size, first.bold ? "\" font-weight=\"bold\">" : "\">");
  for (const GSList *run = runs; run != NULL; run = run->next)
    {
      const PangoItem *item = ((const PangoGlyphItem *) run->data)->item;
      const Face face = find_face (layout, item);

      if (face.rise != first.rise && !raised)
        {
          append_number (out, "<tspan dy=\"", first.rise - face.rise, "\"");
          append_number (out, " font-size=\"", face.size, "\">");
          raised = TRUE;
        }
      if (item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS)
        g_string_append (out, "…");
      else
        append_escaped (out, pango_layout_get_text (layout) + item->offset, item->length);
    }
  g_string_append (out, raised ? "</tspan>" : "");
}

static void
append_family (GString *out, PangoLayout *layout)
{
  const PangoFontDescription *font =
      pango_context_get_font_description (pango_layout_get_context (layout));
  g_auto (GStrv) families = g_strsplit (pango_font_description_get_family (font), ",", 2);

  g_string_append_printf (out, " font-family=\"%s, " OTHER_FAMILIES "\"", families[0]);
}

gboolean
assay_svg_text_add (cairo_t *cr, PangoLayout *layout, double anchor)
{
  static const char *const anchors[] = { "start", "middle", "end" };
  GString *out = cairo_get_user_data (cr, &elements_key);

  if (out == NULL)
    return FALSE;

  g_autoptr (PangoLayoutIter) lines = pango_layout_get_iter (layout);
  const long side = CLAMP (lround (2 * anchor), 0, 2);
  double x, y;

  cairo_get_current_point (cr, &x, &y);
  do
    {
      const PangoLayoutLine *line = pango_layout_iter_get_line_readonly (lines);
      PangoRectangle extents;

      if (line->runs == NULL)
        continue;
      pango_layout_iter_get_line_extents (lines, NULL, &extents);
      g_string_append_printf (out, "<text xml:space=\"preserve\" text-anchor=\"%s\"",
                              anchors[side]);
      append_place (out, cr, x + (extents.x + extents.width * (double) side / 2) / PANGO_SCALE,
                    y + pango_units_to_double (pango_layout_iter_get_baseline (lines)));
      append_colour (out, cr);
      append_family (out, layout);
      append_runs (out, layout, line);
      g_string_append (out, "</text>\n");
    }
  while (pango_layout_iter_next_line (lines));
  return TRUE;
}
