/* What a style does to a figure. */
#include <string.h>

#include "figure/describe.h"
#include "figure/style-parts.h"
#include "fixtures.h"

#define RED 0xff0000

static AssayFigure *
make_line (void)
{
  return fixture_plot (&(AssayLayer){ ASSAY_LAYER_LINE, "Wave" }, 100, fixture_row_number,
                       fixture_wave);
}

static AssayScene *
make_scene (const AssayFigure *figure, const char *option, const char *text)
{
  g_autoptr (AssaySettings) style = assay_settings_new ();

  assay_settings_set (style, option, text);

  g_autoptr (AssayFigure) restyled = assay_figure_restyle (figure, style);

  return fixture_scene (restyled, 600, 400);
}

static gsize
count_pixels (const AssayScene *scene, AssayColour colour)
{
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);

  return fixture_count_pixels (image, scene->layout->panels[0].projection.area, colour);
}

static void
test_lines (void)
{
  g_autoptr (AssaySettings) style = assay_settings_new ();

  assay_style_set_line (style, "labels", "b\tc\nd", "two\nlines");
  assay_style_set_line (style, "labels", "b", "old");
  assay_style_set_line (style, "labels", "b", "");
  assay_style_set_line (style, "labels", "", "=");

  const char *lines = assay_settings_get (style, "labels");
  g_autofree char *found = assay_style_dup_line (lines, "b\tc\nd");

  g_assert_cmpstr (lines, ==, "\t=\nb\t\nb c d\ttwo lines");
  g_assert_cmpstr (found, ==, "two lines");
  g_assert_null (assay_style_dup_line (lines, "b c"));

  assay_style_set_line (style, "labels", "b\tc\nd", NULL);
  assay_style_set_line (style, "labels", "b", NULL);
  assay_style_set_line (style, "labels", "", NULL);
  g_assert_null (assay_settings_get (style, "labels"));
}

static void
test_bad_values (void)
{
  static const char *const cases[][3] = {
    { "width", "5", "from 20 to 1200" },     { "legend", "left", "top-left" },
    { "colours", "1\tred", "#0072b2" },      { "x-min", "Time\tsoon", "“soon”" },
    { "labels", "no tab", "lacks the tab" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (AssaySettings) style = assay_settings_new ();
      g_autoptr (GError) error = NULL;

      assay_settings_set (style, "title", "Kept");
      assay_settings_set (style, cases[i][0], cases[i][1]);
      g_assert_false (assay_style_check (style, &error));
      g_assert_nonnull (strstr (error->message, cases[i][2]));

      g_autoptr (AssaySettings) good = assay_style_dup_good (style);

      g_assert_null (assay_settings_get (good, cases[i][0]));
      g_assert_cmpstr (assay_settings_get (good, "title"), ==, "Kept");
    }
}

static void
test_words (void)
{
  g_autoptr (AssayFigure) figure = make_line ();
  g_autoptr (AssayScene) scene = make_scene (figure, "x-labels", "Time (s)\tt\nHeight (m)\tnot x");
  g_autoptr (AssayScene) renamed = make_scene (figure, "labels", "Wave\tSwell");
  g_autoptr (AssayScene) emptied = make_scene (figure, "labels", "Wave\t");
  guint n;

  g_assert_cmpstr (scene->layout->panels[0].x.caption, ==, "t");
  g_assert_cmpstr (scene->layout->panels[0].y.caption, ==, "Height (m)");
  g_assert_cmpstr (renamed->layers[0].layer->label, ==, "Swell");
  g_assert_cmpuint (renamed->layout->legend->len, ==, 1);
  g_assert_cmpuint (emptied->layout->legend->len, ==, 0);

  /* The data is shared. */
  g_assert_true (renamed->layers[0].layer->y == assay_figure_get_layers (figure, 0, &n)->y);
}

static void
test_description (void)
{
  g_autoptr (AssayFigure) figure = make_line ();
  g_autoptr (AssayScene) renamed = make_scene (figure, "labels", "Wave\tSwell");
  g_autofree char *words = assay_figure_describe (renamed->figure);

  g_assert_cmpstr (words, ==, "Height (m) is plotted against Time (s). It shows: Swell.");
}

static void
test_title_and_legend (void)
{
  g_autoptr (AssayFigure) figure = make_line ();
  g_autoptr (AssayScene) titled = make_scene (figure, "title", "Swell");
  g_autoptr (AssayScene) inside = make_scene (figure, "legend", "bottom-right");
  g_autoptr (AssayScene) hidden = make_scene (figure, "legend", "hidden");
  const AssayRect title = titled->layout->title;
  const AssayRect panel = inside->layout->panels[0].projection.area;
  const AssayRect box = g_array_index (inside->layout->legend, AssayLegendEntry, 0).box;

  g_assert_cmpfloat (title.height, >=, titled->layout->line_height);
  g_assert_cmpfloat (title.y + title.height, <=,
                     g_array_index (titled->layout->legend, AssayLegendEntry, 0).area.y);

  g_assert_cmpfloat (box.x, >, assay_rect_centre (panel).x);
  g_assert_cmpfloat (box.y, >, assay_rect_centre (panel).y);
  g_assert_true (
      assay_rect_contains (panel, (AssayPoint){ box.x + box.width, box.y + box.height }));

  g_assert_cmpuint (hidden->layout->legend->len, ==, 0);
  g_assert_cmpfloat (hidden->layout->panels[0].projection.area.height, ==, panel.height);
}

static void
test_colours (void)
{
  const AssayTheme *light = assay_theme_get (FALSE);
  g_autoptr (AssayFigure) bars = fixture_plot (&(AssayLayer){ ASSAY_LAYER_BARS, .bar_width = 1 },
                                               20, fixture_row_number, fixture_wave);
  g_autoptr (AssayScene) plain = make_scene (bars, "colours", "2\t#ff0000");
  g_autoptr (AssayScene) red = make_scene (bars, "colours", "1\t#ff0000");
  g_autoptr (AssayScene) again = make_scene (bars, "colours", "1\t#FF0000");

  g_assert_cmpuint (count_pixels (plain, RED), ==, 0);
  g_assert_cmpuint (count_pixels (red, RED), >, 10000);
  g_assert_cmpuint (count_pixels (red, light->series[0]), ==, 0);
  g_assert_true (red->page.theme == again->page.theme);

  g_autoptr (AssayFigure) raster = fixture_raster_plot (50, 50, fixture_render_chequers, NULL);
  g_autoptr (AssayScene) own = make_scene (raster, "colour-map", "auto");
  g_autoptr (AssayScene) magma = make_scene (raster, "colour-map", "magma");

  g_assert_cmpuint (count_pixels (magma, 0xfcfdbf), ==, count_pixels (own, light->text));
  g_assert_cmpuint (count_pixels (magma, 0xfcfdbf), >, 10000);
}

static void
test_parts (void)
{
  g_autoptr (AssayFigure) figure = make_line ();
  g_autoptr (GArray) parts = assay_figure_list_style_parts (figure);
  g_autoptr (GString) keys = g_string_new (NULL);

  for (guint i = 0; i < parts->len; i++)
    {
      const AssayStylePart *part = &g_array_index (parts, AssayStylePart, i);

      g_string_append_printf (keys, "%c:%s ", "txyc"[part->kind], part -> key);
    }
  g_assert_cmpstr (keys->str, ==, "x:Time (s) y:Height (m) c:1 t:Wave ");
}

static void
test_zoom_becomes_range (void)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("plot", "Plot");
  g_autoptr (AssaySettings) style = assay_settings_new ();

  assay_figure_add_plot (figure, &(AssayAxis){ "When", .scale = ASSAY_SCALE_TIME, .max = 1e9 },
                         &(AssayAxis){ "Size", .scale = ASSAY_SCALE_LOG, .min = 1e-3, .max = 1e3 });

  g_autofree AssayViewport *viewport = assay_viewport_new (figure, NULL, NULL);

  assay_axis_view_show (&viewport->axes[1], 2, log10 (0.0123456), 0);
  assay_style_take_zoom (style, figure, viewport);
  g_assert_null (assay_settings_get (style, "x-min"));
  g_assert_cmpstr (assay_settings_get (style, "y-min"), ==, "Size\t0.01235");
  g_assert_cmpstr (assay_settings_get (style, "y-max"), ==, "Size\t1.235");

  assay_axis_view_show (&viewport->axes[0], 3600, 86400.3, 0);
  assay_style_take_zoom (style, figure, viewport);
  g_assert_cmpstr (assay_settings_get (style, "x-max"), ==, "When\t1970-01-02T01:00:00Z");

  assay_style_set_line (style, "x-min", "When", "1970-01-02");

  g_autoptr (AssayFigure) restyled = assay_figure_restyle (figure, style);
  AssayInterval range;

  assay_figure_get_style_range (restyled, 0, &range.min, &range.max);
  g_assert_cmpfloat (range.min, ==, 86400);
  g_assert_cmpfloat (range.max, ==, 90000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/figure/style/lines", test_lines);
  g_test_add_func ("/figure/style/bad-values", test_bad_values);
  g_test_add_func ("/figure/style/words", test_words);
  g_test_add_func ("/figure/style/description", test_description);
  g_test_add_func ("/figure/style/title-and-legend", test_title_and_legend);
  g_test_add_func ("/figure/style/colours", test_colours);
  g_test_add_func ("/figure/style/parts", test_parts);
  g_test_add_func ("/figure/style/zoom-becomes-range", test_zoom_becomes_range);
  return g_test_run ();
}
