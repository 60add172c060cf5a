/* Figures on paper, as poppler and libxml2 read them. */
#include <string.h>

#include "base/error.h"
#include "engine/figure-join.h"
#include "figure/png.h"
#include "figure/sheet.h"
#include "figure/style.h"
#include "fixtures.h"
#include "support/tools.h"

#define TEXTS "//*[local-name()='text']"

static const char *const run_names[] = { "Run 1: least median of squares",
                                         "Run 2: <b>&amp; \"OLS\"", "Run 3",
                                         "Run 4: a name so long that it cannot stand "
                                         "on one line of a single column at all" };

/* From names and values in turn. */
static AssayFigure *
restyle (const AssayFigure *figure, const char *const *words)
{
  g_autoptr (AssaySettings) style = assay_settings_new ();

  for (; *words != NULL; words += 2)
    assay_settings_set (style, words[0], words[1]);
  g_assert_true (assay_style_check (style, NULL));
  return assay_figure_restyle (figure, style);
}

#define STYLE(...) ((const char *const[]){ __VA_ARGS__, NULL })

static char *
write_as (const AssayFigure *figure, AssayFigureFormat format, const char *const *words)
{
  g_autoptr (AssayFigure) restyled = restyle (figure, words);
  char *path =
      g_build_filename (g_get_user_cache_dir (), assay_figure_format_get_suffix (format), NULL);
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (g_mkdir_with_parents (g_get_user_cache_dir (), 0700));
  fixture_export (restyled, NULL, path, format, NULL, &error);
  g_assert_no_error (error);
  return path;
}

static AssayFigure *
make_four_curves (void)
{
  AssayFigure *figure = assay_figure_new ("curves", "Curves");
  g_autoptr (AssayColumn) x = fixture_column (50, fixture_row_number);

  assay_figure_add_plot (figure, &(AssayAxis){ "Time", "s" },
                         &(AssayAxis){ "Flux", .scale = ASSAY_SCALE_LOG, .min = 1, .max = 1e7 });
  for (guint i = 0; i < G_N_ELEMENTS (run_names); i++)
    assay_figure_add_layer (figure, 0,
                            &(AssayLayer){ ASSAY_LAYER_LINE, run_names[i], i, .x = x, .y = x });
  return figure;
}

static void
test_pdf (void)
{
  g_autoptr (AssayFigure) figure = make_four_curves ();
  g_autofree char *path =
      write_as (figure, ASSAY_FIGURE_PDF, STYLE ("width", "85", "title", "Größe & flux"));
  g_autofree char *text = read_pdf_text (path);

  assert_pdf_size (path, 85, 0);
  assert_pdf_is_legible (path);
  g_assert_nonnull (strstr (text, "Größe & flux"));
  g_assert_nonnull (strstr (text, "Time (s)"));
  g_assert_nonnull (strstr (text, run_names[0]));
  g_assert_nonnull (strstr (text, run_names[1]));

  g_free (write_as (figure, ASSAY_FIGURE_PDF,
                    STYLE ("width", "170", "height", "60.5", "legend", "top-left")));
  assert_pdf_size (path, 170, 60.5);
  assert_pdf_is_legible (path);
}

static void
assert_query (const char *path, const char *expression, const char *expected)
{
  g_autofree char *found = query_xml (path, expression);

  g_assert_cmpstr (found, ==, expected);
}

static void
test_svg (void)
{
  g_autoptr (AssayFigure) figure = make_four_curves ();
  g_autofree char *path = write_as (
      figure, ASSAY_FIGURE_SVG,
      STYLE ("width", "127", "font-size", "7", "title", "</text><script>\x01\xff שלום עולם"));

  assert_query (path, "string(/*/@width)", "360pt");
  assert_query (path, "count(//*[local-name()='script' or local-name()='symbol'])", "0");
  assert_query (path, "string(" TEXTS "[@font-weight='bold'])", "</text><script> \ufffd שלום עולם");
  assert_query (path, "string(" TEXTS "[starts-with(., 'Run 2')])", run_names[1]);

  /* An exponent is raised, and the y axis reads upwards in text of 14 × 0.5 points. */
  assert_query (path, "string(" TEXTS "[.='106']/*[@dy<0])", "6");
  assert_query (path, "string(" TEXTS "[.='Flux']/@font-size)", "14");
  assert_query (path, "starts-with(" TEXTS "[.='Flux']/@transform, 'matrix(0 -0.5 0.5 0 ')",
                "true");
}

static void
test_comma_locale (void)
{
  if (!use_german_locale ())
    return;
  test_svg ();
  test_pdf ();
  use_plain_locale ();
}

static void
test_png (void)
{
  static const char resolution[] = "\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76";
  g_autoptr (AssayFigure) figure = make_four_curves ();
  g_autofree char *path =
      write_as (figure, ASSAY_FIGURE_PNG, STYLE ("width", "85", "height", "76.2", "dpi", "300"));
  g_autoptr (cairo_surface_t) image = cairo_image_surface_create_from_png (path);
  g_autofree char *content = NULL;

  g_assert_cmpint (cairo_image_surface_get_width (image), ==, 1004);
  g_assert_cmpint (cairo_image_surface_get_height (image), ==, 900);
  g_assert_cmpint (cairo_image_surface_get_format (image), ==, CAIRO_FORMAT_RGB24);
  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_cmpmem (content + 33, sizeof resolution - 1, resolution, sizeof resolution - 1);
}

static cairo_status_t
read_cb (void *data, unsigned char *bytes, unsigned int length)
{
  const guint8 **next = data;

  memcpy (bytes, *next, length);
  *next += length;
  return CAIRO_STATUS_SUCCESS;
}

/* Stretches that repeat the row above lie between random ones, and widths end within a stretch. */
static void
test_png_keeps_every_pixel (void)
{
  for (int width = 1; width < 120; width += 17)
    {
      const int height = 9;
      g_autofree guint32 *pixels = g_new (guint32, (gsize) width * height);

      for (int i = 0; i < width * height; i++)
        pixels[i] = i >= width && i % width % 50 < 40 ? pixels[i - width]
                                                      : (guint32) g_test_rand_int () | 0xff000000;

      const gsize size = sizeof *pixels * width * height;
      g_autofree guint8 *copy = g_memdup2 (pixels, size);
      g_autoptr (cairo_surface_t) drawn =
          cairo_image_surface_create_for_data (copy, CAIRO_FORMAT_ARGB32, width, height, 4 * width);
      g_autoptr (GBytes) png = assay_png_encode (drawn, 96, NULL);
      const guint8 *next = g_bytes_get_data (png, NULL);
      g_autoptr (cairo_surface_t) read =
          cairo_image_surface_create_from_png_stream (read_cb, &next);

      g_assert_cmpint (cairo_image_surface_get_width (read), ==, width);
      g_assert_cmpint (cairo_image_surface_get_height (read), ==, height);
      g_assert_cmpmem (cairo_image_surface_get_data (read), size, pixels, size);
    }
}

static void
test_dense_layers_have_the_dpi (void)
{
  g_autoptr (AssayFigure) figure =
      fixture_plot (&(AssayLayer){ ASSAY_LAYER_LINE }, 50000, fixture_row_number, fixture_wave);
  g_autofree char *path = write_as (figure, ASSAY_FIGURE_PDF, STYLE ("width", "85", "dpi", "450"));
  g_autofree char *images = run_tool ("pdfimages", "-list", path, NULL);

  g_assert_true (g_regex_match_simple ("image .* 450 +450 ", images, 0, 0));
}

static AssaySheet *
try_sheet (const AssayFigure *figure, const char *const *words, GError **error)
{
  g_autoptr (AssayFigure) restyled = restyle (figure, words);

  return assay_sheet_new (restyled, NULL, NULL, ASSAY_FIGURE_PNG, NULL, error);
}

static void
test_ranges (void)
{
  g_autoptr (AssayFigure) figure = make_four_curves ();
  g_autoptr (AssaySheet) sheet = try_sheet (
      figure, STYLE ("x-min", "Time (s)\t-10", "x-max", "Time (s)\t20", "y-max", "Flux\t100"),
      NULL);
  const AssayProjection *shown = &sheet->scene->layout->panels[0].projection;

  g_assert_true (assay_range_equal (shown->x, (AssayInterval){ -10, 20 }));
  g_assert_true (assay_range_equal (shown->y, (AssayInterval){ 0, 2 }));
}

static void
assert_refused (const char *const *words, const char *message)
{
  g_autoptr (AssayFigure) figure = make_four_curves ();
  g_autoptr (GError) error = NULL;

  g_assert_null (try_sheet (figure, words, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE);
  g_assert_nonnull (strstr (error->message, message));
}

static void
test_refusals (void)
{
  assert_refused (STYLE ("x-min", "Time (s)\t60"), "“Time (s)” must end above its start");
  assert_refused (STYLE ("y-min", "Flux\t0"), "“Flux” is logarithmic");
  assert_refused (STYLE ("width", "30", "height", "20", "font-size", "12"),
                  "does not fit into 30 × 20 mm");
  assert_refused (STYLE ("width", "20", "font-size", "30"), "does not fit into a width of 20 mm");
  assert_refused (STYLE ("height", "20", "font-size", "30"), "does not fit into a height of 20 mm");
  assert_refused (STYLE ("width", "1000", "height", "1000", "dpi", "600"), "at most 311 dpi");
}

static void
test_text_shrinks_only_if_it_must (void)
{
  g_autoptr (AssayFigure) figure = make_four_curves ();
  g_autoptr (AssaySheet) column = try_sheet (figure, STYLE ("width", "85"), NULL);
  g_autoptr (AssaySheet) stamp = try_sheet (figure, STYLE ("width", "85", "height", "36"), NULL);

  g_assert_cmpfloat (column->size.font_size, ==, 8);
  g_assert_cmpfloat (stamp->size.font_size, <, 8);
  g_assert_cmpfloat (stamp->size.font_size, >=, 6);
}

#define LONG_NAME "Plasma concentration at 24 h after the last dose"

/* Its words may stand on several lines, among those of other labels. */
static void
assert_printed (const AssayFigure *figure, const char *word, guint times)
{
  g_autofree char *path = write_as (figure, ASSAY_FIGURE_PDF, STYLE ("width", "85"));
  g_autofree char *text = read_pdf_text (path);
  g_auto (GStrv) parts = g_strsplit (text, word, -1);

  assert_pdf_is_legible (path);
  g_assert_cmpuint (g_strv_length (parts) - 1, ==, times);
}

static void
test_arrows_are_all_named (void)
{
  static const char *const texts[] = {
    "Ozone a", "Ozone b", "Ozone c", "Ozone d",
    "Ozone e", "Ozone f", "Ozone g", "Ozone in the air at noon, as measured on the roof"
  };
  const gsize n = G_N_ELEMENTS (texts);
  g_autoptr (AssayFigure) figure = assay_figure_new ("biplot", "Biplot");
  g_autoptr (AssayColumn) names = assay_column_new_texts ("name", texts, n);
  g_autoptr (AssayColumn) zero = assay_column_new_numbers ("", NULL, g_new0 (double, n), n);
  g_autoptr (AssayColumn) tips = fixture_column (n, fixture_row_number);

  assay_figure_add_plot (figure, &(AssayAxis){ "x", .min = -9, .max = 9 },
                         &(AssayAxis){ "y", .min = -1, .max = 1 });
  assay_figure_add_layer (figure, 0,
                          &(AssayLayer){ ASSAY_LAYER_SEGMENTS, .x = zero, .y = zero, .x_high = tips,
                                         .y_high = zero, .labels = names, .arrow = TRUE });
  assert_printed (figure, "Ozone", n);

  g_autoptr (AssayFigure) tiles = assay_figure_new ("tiles", "Tiles");
  guint n_panels;

  assay_figure_tile (tiles, (const AssayFigure *[]){ figure, figure, figure }, texts, 3);
  g_assert_cmpuint (assay_figure_get_panels (tiles, &n_panels)[2].row, ==, 1);
}

static AssayFigure *
make_grid (guint n, guint across, const char *const *units)
{
  AssayFigure *figure = assay_figure_new ("grid", "Grid");

  for (guint i = 0; i < n; i++)
    {
      const guint x = assay_figure_add_axis (figure, &(AssayAxis){ "Amount", .max = 9 });
      const guint y =
          assay_figure_add_axis (figure, &(AssayAxis){ LONG_NAME, units[i % 2], .max = 9 });

      assay_figure_add_panel (figure, &(AssayPanel){ i / across, i % across, x, y });
    }
  return figure;
}

static void
test_captions_keep_their_words (void)
{
  g_autoptr (AssayFigure) alike = make_grid (3, 2, (const char *[]){ "mM", "mM" });
  g_autoptr (AssayFigure) unlike = make_grid (4, 2, (const char *[]){ "mM", "nM" });

  assert_printed (alike, "(mM)", 1);
  assert_printed (alike, "Amount", 1);
  assert_printed (unlike, "(mM)", 2);
  assert_printed (unlike, "(nM)", 2);
}

static void
test_names_keep_their_words (void)
{
  static const char *const texts[] = { "Dose (mg/kg)", "Body weight (g)", LONG_NAME };
  static const char *const groups[] = { "A", "B", "C" };
  g_autoptr (AssayColumn) names = assay_column_new_texts ("name", texts, G_N_ELEMENTS (texts));
  const AssayAxis named = { "Column", .names = names }, values = { "Value", .max = 9 };

  for (int vertical = FALSE; vertical <= TRUE; vertical++)
    {
      g_autoptr (AssayFigure) one = assay_figure_new ("one", "One");
      g_autoptr (AssayFigure) tiles = assay_figure_new ("tiles", "Tiles");

      assay_figure_add_plot (one, vertical ? &values : &named, vertical ? &named : &values);
      assay_figure_tile (tiles, (const AssayFigure *[]){ one, one, one }, groups, 3);
      assert_printed (one, "concentration", 1);
      assert_printed (tiles, "weight", vertical ? 1 : 3);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/figure/sheet/pdf", test_pdf);
  g_test_add_func ("/figure/sheet/svg", test_svg);
  g_test_add_func ("/figure/sheet/png", test_png);
  g_test_add_func ("/figure/sheet/png-keeps-every-pixel", test_png_keeps_every_pixel);
  g_test_add_func ("/figure/sheet/comma-locale", test_comma_locale);
  g_test_add_func ("/figure/sheet/dense-layers-have-the-dpi", test_dense_layers_have_the_dpi);
  g_test_add_func ("/figure/sheet/ranges", test_ranges);
  g_test_add_func ("/figure/sheet/refusals", test_refusals);
  g_test_add_func ("/figure/sheet/text-shrinks-only-if-it-must", test_text_shrinks_only_if_it_must);
  g_test_add_func ("/figure/sheet/arrows-are-all-named", test_arrows_are_all_named);
  g_test_add_func ("/figure/sheet/captions-keep-their-words", test_captions_keep_their_words);
  g_test_add_func ("/figure/sheet/names-keep-their-words", test_names_keep_their_words);
  return g_test_run ();
}
