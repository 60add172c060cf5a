#include "fixtures.h"

#include "figure/readout.h"

#define ROWS 200000
#define SPIKE 61234
#define SPIKE_HEIGHT 9

static double
spiky (gsize row)
{
  if (row >= 150000 && row < 160000)
    return NAN;
  return row == SPIKE ? SPIKE_HEIGHT : 2 + fixture_wave (row);
}

static int
blueness (AssayColour colour)
{
  return (int) (colour & 0xff) - (int) (colour >> 16);
}

/* Whether there is colour, which grid lines lack, within two pixels. */
static gboolean
has_data_near (cairo_surface_t *image, AssayPoint place)
{
  for (int y = -2; y <= 2; y++)
    for (int x = -2; x <= 2; x++)
      if (blueness (fixture_pixel (image, (AssayPoint){ place.x + x, place.y + y })) > 40)
        return TRUE;
  return FALSE;
}

static void
test_outlier_survives (gconstpointer kind)
{
  const AssayLayer style = { GPOINTER_TO_INT (kind), .bar_width = 1 };
  g_autoptr (AssayFigure) figure = fixture_plot (&style, ROWS, fixture_row_number, spiky);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);
  const AssayPoint spike = place_of (scene, SPIKE + 1, SPIKE_HEIGHT);
  const AssayReadout readout = assay_scene_read_out (scene, (AssayPoint){ spike.x + 1, spike.y });
  g_autofree char *text = readout.text;

  g_assert_nonnull (scene->layers[0].detail->picture.pixels);
  g_assert_true (has_data_near (image, spike));
  g_assert_true (has_data_near (image, place_of (scene, 100000, 2)));
  g_assert_false (has_data_near (image, place_of (scene, 100000, 5)));
  g_assert_false (has_data_near (image, place_of (scene, 155000, 2)));
  g_assert_cmpstr (text, ==, "Time (s): 61,235\nHeight (m): 9");
}

static void
test_upward_line (void)
{
  g_autoptr (AssayFigure) figure =
      fixture_plot (&(AssayLayer){ ASSAY_LAYER_LINE }, ROWS, spiky, fixture_row_number);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);

  g_assert_true (has_data_near (image, place_of (scene, SPIKE_HEIGHT - 1, SPIKE)));
  g_assert_false (has_data_near (image, place_of (scene, SPIKE_HEIGHT - 1, 100000)));
  g_assert_false (has_data_near (image, place_of (scene, 2, 155000)));
}

static void
test_samples_when_near (void)
{
  g_autoptr (AssayFigure) figure =
      fixture_plot (&(AssayLayer){ ASSAY_LAYER_LINE }, ROWS, fixture_row_number, spiky);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);

  /* The view lies between two rows, so only their segment crosses it. */
  assay_axis_view_show (&scene->viewport->axes[0], 1e-4, SPIKE + 0.5, 0.5);
  fixture_update (scene);

  const AssayDetail *detail = scene->layers[0].detail;
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);

  g_assert_null (detail->picture.pixels);
  g_assert_cmpuint (detail->samples->len, ==, 2);
  g_assert_true (
      has_data_near (image, place_of (scene, SPIKE + 0.5, (spiky (SPIKE - 1) + SPIKE_HEIGHT) / 2)));
}

static double
mostly_zero (gsize row)
{
  return row == 0;
}

static void
test_crowding_is_shaded (void)
{
  g_autoptr (AssayFigure) figure =
      fixture_plot (&(AssayLayer){ ASSAY_LAYER_POINTS }, 10000, mostly_zero, mostly_zero);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
  const AssayPicture *picture = &scene->layers[0].detail->picture;
  guint32 alphas[2] = { 0 };
  gsize n = 0;

  for (int i = 0; i < picture->width * picture->height; i++)
    if (picture->pixels[i] != 0)
      alphas[n++ % 2] = picture->pixels[i] >> 24;
  g_assert_cmpuint (n, ==, 2);
  g_assert_cmpuint (alphas[0], >, 127);
  g_assert_cmpuint (alphas[0], <, alphas[1]);
}

static void
test_band_and_mark (void)
{
  g_autoptr (AssayColumn) top = fixture_column (5, spiky);
  const AssayLayer band = { ASSAY_LAYER_BAND, .y_high = top };
  g_autoptr (AssayFigure) figure = fixture_plot (&band, 5, fixture_row_number, fixture_wave);

  assay_figure_add_layer (
      figure, 0, &(AssayLayer){ ASSAY_LAYER_MARK, .colour = 1, .position = 6, .horizontal = TRUE });

  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);
  const AssayPoint mark = place_of (scene, 2, 6);

  g_assert_cmpint (blueness (fixture_pixel (image, place_of (scene, 2.2, 1.3))), >, 20);
  g_assert_cmphex (fixture_pixel (image, place_of (scene, 2.2, 3.3)), ==, 0xffffff);
  g_assert_cmpuint (fixture_count_pixels (image, (AssayRect){ mark.x, mark.y - 1, 90, 3 },
                                          scene->page.theme->series[1]),
                    ==, 50);
}

static void
test_single_cells (void)
{
  g_autoptr (AssayFigure) figure =
      fixture_raster_plot (90000, 90000, fixture_render_chequers, NULL);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 700, 560);
  const AssayTheme *theme = scene->page.theme;
  const AssayRect area = scene->layout->panels[0].projection.area;

  g_assert_cmpuint (scene->layers[0].detail->region.width, ==, area.width);
  assay_axis_view_show (&scene->viewport->axes[0], 10, 14.8, 0);
  assay_axis_view_show (&scene->viewport->axes[1], 10, 70000.5, 0);
  fixture_update (scene);

  g_autoptr (cairo_surface_t) image = fixture_paint (scene);
  g_autofree char *text = assay_scene_read_out (scene, place_of (scene, 17, 70003)).text;
  const AssayRect drawn = scene->layout->panels[0].projection.area;

  g_assert_cmpuint (scene->layers[0].detail->region.columns, ==, 11);
  g_assert_cmpuint (scene->layers[0].detail->region.rows, ==, 10);
  g_assert_cmphex (fixture_pixel (image, place_of (scene, 17, 70003)), ==, theme->text);
  g_assert_cmphex (fixture_pixel (image, place_of (scene, 17, 70004)), ==, theme->background);
  g_assert_cmphex (fixture_pixel (image, place_of (scene, 21, 70004)), ==, theme->gap);
  g_assert_cmpstr (text, ==, "Cell 17 / 70,003\nDensity: 1");

  /* Crisp: no pixel is a blend of two cells. */
  g_assert_cmpuint (fixture_count_pixels (image, drawn, theme->text)
                        + fixture_count_pixels (image, drawn, theme->background)
                        + fixture_count_pixels (image, drawn, theme->gap),
                    ==, drawn.width * drawn.height);
}

/* Ten years in 120 cells, whose centres fall at odd fractions of a second. */
static void
test_cells_of_months (void)
{
  const double end = 3652 * 86400.0 + 1;
  const AssayRasterInfo info = { 120, 120, 0, end, 0, end, 1, 1, "Density", 0, 1 };
  const AssayAxis time = { "Time", .scale = ASSAY_SCALE_TIME };
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayRaster) raster =
      assay_raster_new (&info, job, fixture_render_chequers, NULL, NULL);
  g_autoptr (AssayFigure) figure = assay_figure_new ("months", "Months");

  assay_figure_add_layer (figure, assay_figure_add_plot (figure, &time, &time),
                          &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });

  g_autoptr (AssayScene) scene = fixture_scene (figure, 700, 560);
  g_autofree char *text =
      assay_scene_read_out (scene, place_of (scene, 45 * 86400, 15 * 86400)).text;

  g_assert_true (g_str_has_suffix (text, "Time: 15 Feb 1970\nTime: 16 Jan 1970"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/figure/detail/outlier-survives/line", GINT_TO_POINTER (ASSAY_LAYER_LINE),
                        test_outlier_survives);
  g_test_add_data_func ("/figure/detail/outlier-survives/bars", GINT_TO_POINTER (ASSAY_LAYER_BARS),
                        test_outlier_survives);
  g_test_add_data_func ("/figure/detail/outlier-survives/points",
                        GINT_TO_POINTER (ASSAY_LAYER_POINTS), test_outlier_survives);
  g_test_add_func ("/figure/detail/upward-line", test_upward_line);
  g_test_add_func ("/figure/detail/samples-when-near", test_samples_when_near);
  g_test_add_func ("/figure/detail/crowding-is-shaded", test_crowding_is_shaded);
  g_test_add_func ("/figure/detail/band-and-mark", test_band_and_mark);
  g_test_add_func ("/figure/detail/single-cells", test_single_cells);
  g_test_add_func ("/figure/detail/cells-of-months", test_cells_of_months);
  return g_test_run ();
}
