#include "fixtures.h"

#include <string.h>

static char *
scratch_path (const char *name)
{
  g_assert_cmpint (g_mkdir_with_parents (g_get_user_cache_dir (), 0700), ==, 0);
  return g_build_filename (g_get_user_cache_dir (), name, NULL);
}

static char *
export_to_file (const AssayFigure *figure, const AssayViewport *viewport, AssayFigureFormat format)
{
  char *path = scratch_path (assay_figure_format_get_suffix (format));
  g_autoptr (GError) error = NULL;

  fixture_export (figure, viewport, path, format, NULL, &error);
  g_assert_no_error (error);
  return path;
}

static gsize
count_in_png (const AssayFigure *figure, const AssayViewport *viewport, AssayColour colour)
{
  g_autofree char *path = export_to_file (figure, viewport, ASSAY_FIGURE_PNG);
  g_autoptr (cairo_surface_t) image = cairo_image_surface_create_from_png (path);
  const AssayRect all = { 0, 0, cairo_image_surface_get_width (image),
                          cairo_image_surface_get_height (image) };

  g_assert_cmpfloat (all.width, >, 1400);
  g_assert_cmphex (fixture_pixel (image, (AssayPoint){ 0, 0 }), ==, 0xffffff);
  return fixture_count_pixels (image, all, colour);
}

static void
test_png_follows_viewport (void)
{
  g_autoptr (AssayFigure) figure = fixture_raster_plot (100, 100, fixture_render_chequers, NULL);
  g_autofree AssayViewport *viewport = assay_viewport_new (figure, NULL, NULL);
  const AssayColour gap = assay_theme_get (FALSE)->gap;
  const gsize in_whole = count_in_png (figure, NULL, gap);

  /* Gaps are 7.84% of all cells, and all of this view. */
  assay_axis_view_show (&viewport->axes[0], 4, FIXTURE_GAP_START + 0.5, 0);
  assay_axis_view_show (&viewport->axes[1], 4, 60.5, 0);
  g_assert_cmpfloat_with_epsilon ((double) in_whole / count_in_png (figure, viewport, gap), 0.0784,
                                  0.004);
}

static gboolean
export_contains (const AssayFigure *figure, AssayFigureFormat format, const char *text)
{
  g_autofree char *path = export_to_file (figure, NULL, format);
  g_autofree char *content = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (path, &content, &length, NULL));
  return memmem (content, length, text, strlen (text)) != NULL;
}

static void
test_only_dense_layers_are_bitmaps (void)
{
  const AssayLayer line = { ASSAY_LAYER_LINE };
  g_autoptr (AssayFigure) sparse = fixture_plot (&line, 100, fixture_row_number, fixture_wave);
  g_autoptr (AssayFigure) dense = fixture_plot (&line, 50000, fixture_row_number, fixture_wave);

  g_assert_true (export_contains (sparse, ASSAY_FIGURE_SVG, "</svg>"));
  g_assert_false (export_contains (sparse, ASSAY_FIGURE_SVG, "<image"));
  g_assert_true (export_contains (dense, ASSAY_FIGURE_SVG, "<image"));
  g_assert_false (export_contains (sparse, ASSAY_FIGURE_PDF, "/Subtype /Image"));
  g_assert_true (export_contains (dense, ASSAY_FIGURE_PDF, "/Subtype /Image"));
  g_assert_true (export_contains (dense, ASSAY_FIGURE_PDF, "/FontFile"));
}

static void
test_text_is_plain (void)
{
  PangoContext *fonts = fixture_page (1, 1).fonts;
  const double bare = assay_label_measure (&(AssayLabel){ "x" }, fonts).x;

  g_assert_cmpfloat (assay_label_measure (&(AssayLabel){ "<b>x</b>" }, fonts).x, >, 4 * bare);
  g_assert_cmpfloat (assay_label_measure (&(AssayLabel){ "x & \xff" }, fonts).x, >, 2 * bare);
}

static void
test_failure_leaves_no_file (void)
{
  g_autoptr (AssayFigure) figure = fixture_raster_plot (100, 100, fixture_render_chequers, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *path = scratch_path ("cancelled.png");
  g_autofree char *nowhere = scratch_path ("absent/figure.pdf");
  g_autoptr (GError) cancelled = NULL;
  g_autoptr (GError) unwritable = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_false (fixture_export (figure, NULL, path, ASSAY_FIGURE_PNG, cancellable, &cancelled));
  g_assert_error (cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));

  g_assert_false (fixture_export (figure, NULL, nowhere, ASSAY_FIGURE_PDF, NULL, &unwritable));
  g_assert_nonnull (strstr (unwritable->message, "figure.pdf"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/figure/export/png-follows-viewport", test_png_follows_viewport);
  g_test_add_func ("/figure/export/only-dense-layers-are-bitmaps",
                   test_only_dense_layers_are_bitmaps);
  g_test_add_func ("/figure/export/text-is-plain", test_text_is_plain);
  g_test_add_func ("/figure/export/failure-leaves-no-file", test_failure_leaves_no_file);
  return g_test_run ();
}
