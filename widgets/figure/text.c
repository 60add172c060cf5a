#include "figure/text.h"

#include "figure/svg-text.h"

#define SMALL_SCALE 0.9
#define EXPONENT_SCALE 0.75

PangoContext *
assay_fonts_new (const char *family, double size)
{
  PangoContext *fonts = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  PangoFontDescription *font = pango_font_description_new ();
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options (fonts, options);
  cairo_font_options_destroy (options);
  pango_context_set_round_glyph_positions (fonts, FALSE);

  pango_font_description_set_family (font, family);
  pango_font_description_set_absolute_size (font, size * PANGO_SCALE);
  pango_context_set_font_description (fonts, font);
  pango_font_description_free (font);
  return fonts;
}

static void
add_attribute (PangoAttrList *list, PangoAttribute *attribute, guint start)
{
  attribute->start_index = start;
  pango_attr_list_insert (list, attribute);
}

static PangoLayout *
lay_out (const AssayLabel *self, PangoContext *fonts)
{
  PangoLayout *layout = pango_layout_new (fonts);
  PangoAttrList *attributes = pango_attr_list_new ();
  g_autofree char *text = g_utf8_make_valid (self->text != NULL ? self->text : "", -1);
  const double scale = self->small ? SMALL_SCALE : 1;

  add_attribute (attributes, pango_attr_scale_new (scale), 0);
  if (self->bold)
    add_attribute (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD), 0);
  if (self->exponent_start > 0)
    {
      const int size = pango_font_description_get_size (pango_context_get_font_description (fonts));

      add_attribute (attributes, pango_attr_scale_new (scale * EXPONENT_SCALE),
                     self->exponent_start);
      add_attribute (attributes, pango_attr_rise_new (size / 3), self->exponent_start);
    }
  pango_layout_set_attributes (layout, attributes);
  pango_attr_list_unref (attributes);

  pango_layout_set_text (layout, text, -1);
  pango_layout_set_alignment (layout, self->alignment);
  if (self->max_length > 0)
    {
      pango_layout_set_single_paragraph_mode (layout, TRUE);
      pango_layout_set_width (layout, pango_units_from_double (self->max_length));
      pango_layout_set_height (layout, -MAX (self->max_lines, 1));
      pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
      pango_layout_set_ellipsize (layout,
                                  self->keeps_end ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
    }
  return layout;
}

static AssayPoint
covered_size (const AssayLabel *self, PangoRectangle extents)
{
  return self->upright ? (AssayPoint){ extents.height, extents.width }
                       : (AssayPoint){ extents.width, extents.height };
}

AssayPoint
assay_label_measure (const AssayLabel *self, PangoContext *fonts)
{
  g_autoptr (PangoLayout) layout = lay_out (self, fonts);
  PangoRectangle extents;

  pango_layout_get_pixel_extents (layout, NULL, &extents);
  return covered_size (self, extents);
}

gboolean
assay_label_is_cut (const AssayLabel *self, PangoContext *fonts)
{
  g_autoptr (PangoLayout) layout = lay_out (self, fonts);

  return pango_layout_is_ellipsized (layout);
}

gboolean
assay_label_wraps_well (const AssayLabel *self, PangoContext *fonts)
{
  g_autoptr (PangoLayout) layout = lay_out (self, fonts);
  int width;

  pango_layout_set_wrap (layout, PANGO_WRAP_WORD);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_NONE);
  pango_layout_get_size (layout, &width, NULL);
  return width <= pango_layout_get_width (layout)
         && pango_layout_get_line_count (layout) <= MAX (self->max_lines, 1);
}

void
assay_label_paint (const AssayLabel *self, PangoContext *fonts, cairo_t *cr, AssayPoint place,
                   AssayPoint anchor)
{
  g_autoptr (PangoLayout) layout = lay_out (self, fonts);
  PangoRectangle extents;

  pango_layout_get_pixel_extents (layout, NULL, &extents);

  const AssayPoint size = covered_size (self, extents);

  cairo_save (cr);
  cairo_translate (cr, round (place.x - anchor.x * size.x), round (place.y - anchor.y * size.y));
  if (self->upright)
    cairo_transform (cr, &(cairo_matrix_t){ .yx = -1, .xy = 1, .y0 = size.y });
  cairo_move_to (cr, -extents.x, -extents.y);
  if (!assay_svg_text_add (cr, layout, self->upright ? 1 - anchor.y : anchor.x))
    pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);
  cairo_restore (cr);
}

char *
assay_axis_dup_caption (const AssayAxis *axis)
{
  const char *title = axis->title != NULL ? axis->title : "";

  if (axis->unit == NULL || *axis->unit == '\0')
    return g_strdup (title);
  return g_strdup_printf ("%s (%s)", title, axis->unit);
}

AssayLabel
assay_make_title (const char *text, double length)
{
  return (AssayLabel){ text, .bold = TRUE, .max_length = length, .max_lines = 3 };
}
