/* Categories, boxes, segments, matrices and the kinds of axes: as painted, and under the pointer.
 */
#include <string.h>

#include "figure/navigation.h"
#include "figure/readout.h"
#include "fixtures.h"

#define NUMBERS(...)                                                                               \
  numbers ((const double[]){ __VA_ARGS__ }, sizeof ((double[]){ __VA_ARGS__ }) / sizeof (double))

static AssayColumn *
numbers (const double *values, gsize n)
{
  return assay_column_new_numbers ("Value", NULL, g_memdup2 (values, n * sizeof *values), n);
}

static AssayScene *
show (AssayAxis x, AssayAxis y, const AssayLayer *layer)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("plot", "Plot");

  assay_figure_add_layer (figure, assay_figure_add_plot (figure, &x, &y), layer);
  return fixture_scene (figure, 640, 480);
}

static AssayColour
colour_at (const AssayScene *scene, double x, double y)
{
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);

  return fixture_pixel (image, place_of (scene, x, y));
}

static void
assert_readout (const AssayScene *scene, double x, double y, const char *expected)
{
  g_autofree char *text = assay_scene_read_out (scene, place_of (scene, x, y)).text;

  g_assert_cmpstr (text, ==, expected);
}

static void
test_text_categories (void)
{
  const AssayTheme *theme = assay_theme_get (FALSE);
  g_autoptr (AssayColumn) x = NUMBERS (1, 2, 3, 4), weights = NUMBERS (1, 1, 0, 1);
  g_autoptr (AssayColumn) kinds =
      assay_column_new_texts ("kind", (const char *[]){ "oak", "<ash>", "oak", NULL }, 4);
  g_autoptr (AssayScene) scene =
      show ((AssayAxis){ "x" }, (AssayAxis){ "y", .hidden = TRUE },
            &(AssayLayer){ ASSAY_LAYER_POINTS, "Tree", .x = x, .y = x, .categories = kinds,
                           .weights = weights, .notes = { weights } });

  g_assert_cmphex (colour_at (scene, 1, 1), ==, theme->series[0]);
  g_assert_cmphex (colour_at (scene, 2, 2), ==, theme->series[1]);
  g_assert_cmphex (
      colour_at (scene, 3, 3), ==,
      assay_colour_mix (theme->background, theme->series[0], assay_weight_strength (0)));
  g_assert_cmphex (colour_at (scene, 4, 4), ==, theme->muted);
  g_assert_cmpuint (scene->layout->legend->len, ==, 3);
  g_assert_cmpuint (scene->layout->panels[0].y.ticks.n, ==, 0);
  assert_readout (scene, 2, 2, "Tree: <ash>\nx: 2\nValue: 1");
}

static double
stripe (gsize row)
{
  return row % 40 + 1.0;
}

static double
height (gsize row)
{
  return fmod (row * 0.618034, 1);
}

/* Crowded, each stripe is still nearest in colour to its own category, on a reversed axis too. */
static void
test_dense_categories (void)
{
  const AssayTheme *theme = assay_theme_get (FALSE);
  g_autoptr (AssayColumn) x = fixture_column (40000, stripe), y = fixture_column (40000, height);
  g_autoptr (AssayColumn) names = fixture_column (40, fixture_row_number);
  g_autoptr (AssayScene) scene = show ((AssayAxis){ "x", .reversed = TRUE }, (AssayAxis){ "y" },
                                       &(AssayLayer){ ASSAY_LAYER_POINTS, "Group", .x = x, .y = y,
                                                      .categories = x, .category_names = names });
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);

  g_assert_nonnull (scene->layers[0].detail->picture.pixels);
  g_assert_cmpuint (scene->layout->legend->len, ==, ASSAY_N_SERIES_COLOURS + 2);
  for (guint category = 1; category <= 40; category++)
    {
      const AssayPoint place = place_of (scene, category, 0.5);
      const AssayColour deepest =
          assay_colour_mix (assay_theme_get_series (theme, category - 1), theme->text, 0.24);

      g_assert_cmpuint (
          fixture_count_pixels (image, (AssayRect){ place.x - 3, place.y - 150, 6, 300 }, deepest),
          >, 0);
    }
}

static void
test_boxes (void)
{
  const AssayTheme *theme = assay_theme_get (FALSE);
  g_autoptr (AssayColumn) left = NUMBERS (0, 1), right = NUMBERS (1, 10);
  g_autoptr (AssayColumn) bottom = NUMBERS (0, 0), top = NUMBERS (100, 2);

  for (AssayScale scale = ASSAY_SCALE_LINEAR; scale <= ASSAY_SCALE_LOG; scale++)
    {
      g_autoptr (AssayScene) scene =
          show ((AssayAxis){ "x", .reversed = TRUE }, (AssayAxis){ "y", .scale = scale },
                &(AssayLayer){ ASSAY_LAYER_BOXES, .x = left, .x_high = right, .y = bottom,
                               .y_high = top });

      g_assert_cmphex (colour_at (scene, 0.5, 50), ==, theme->series[0]);
      g_assert_cmphex (colour_at (scene, 9.3, 1.7), ==, theme->series[0]);
      g_assert_cmphex (colour_at (scene, 9.3, 55), ==, theme->background);
      assert_readout (scene, 0.5, 90, "x: 0 – 1\ny: 0 – 100");
    }

  g_autoptr (AssayScene) histogram = show (
      (AssayAxis){ "x" }, (AssayAxis){ "Count", .whole = TRUE },
      &(AssayLayer){ ASSAY_LAYER_BOXES, .x = left, .x_high = right, .y = bottom, .y_high = top });

  assert_readout (histogram, 0.5, 90, "x: 0 – 1\nCount: 100");
}

static void
test_arrows (void)
{
  g_autoptr (AssayColumn) zero = NUMBERS (0, 0), x = NUMBERS (3, -2), y = NUMBERS (1, 4);
  g_autoptr (AssayColumn) names = assay_column_new_texts ("name", (const char *[]){ "a", "b" }, 2);
  g_autoptr (AssayScene) scene =
      show ((AssayAxis){ "x" }, (AssayAxis){ "y" },
            &(AssayLayer){ ASSAY_LAYER_SEGMENTS, .x = zero, .y = zero, .x_high = x, .y_high = y,
                           .labels = names, .arrow = TRUE });

  g_assert_cmphex (colour_at (scene, 2.95, 2.95 / 3), ==, assay_theme_get (FALSE)->series[0]);
  assert_readout (scene, -2, 4, "b\nx: −2\ny: 4");
}

static void
test_error_bar_through_zero (void)
{
  g_autoptr (AssayColumn) x = NUMBERS (1.3, 2.3), low = NUMBERS (-1, 0.01), high = NUMBERS (3, 10);
  g_autoptr (AssayScene) scene =
      show ((AssayAxis){ "x" }, (AssayAxis){ "y", .scale = ASSAY_SCALE_LOG },
            &(AssayLayer){ ASSAY_LAYER_ERROR_BARS, .x = x, .y = low, .y_high = high });

  g_assert_cmphex (colour_at (scene, 1.3, 0.008), !=, assay_theme_get (FALSE)->background);
  assert_readout (scene, 1.3, 3, "x: 1.3\ny: −1 – 3");
}

static void
test_matrix (void)
{
  const AssayTheme *theme = assay_theme_get (FALSE);
  const AssayRasterInfo info = {
    2, 2, 1, 100, 0.5, 2.5, .label = "w", .palette = ASSAY_PALETTE_DIVERGING
  };
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayRaster) raster =
      assay_raster_new_matrix (&info, job, (double[]){ 4, -1, NAN, -4 });
  g_autoptr (AssayColumn) names = assay_column_new_texts ("name", (const char *[]){ "a", "b" }, 2);
  g_autoptr (AssayScene) scene = show ((AssayAxis){ "x", .scale = ASSAY_SCALE_LOG },
                                       (AssayAxis){ "y", .names = names, .reversed = TRUE },
                                       &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });

  g_assert_cmpfloat (place_of (scene, 1, 1).y, <, place_of (scene, 1, 2).y);
  g_assert_cmphex (colour_at (scene, 9, 1), ==, theme->diverging[4]);
  g_assert_cmphex (colour_at (scene, 11, 2), ==, theme->diverging[0]);
  g_assert_cmphex (colour_at (scene, 9, 2), ==, theme->background);
  assert_readout (scene, 5, 1, "w: 4\nx: 3.16228\ny: a");
}

static void
test_wrapped_axis (void)
{
  g_autoptr (AssayColumn) x = NUMBERS (345, 375);
  g_autoptr (AssayScene) scene =
      show ((AssayAxis){ "RA", .reversed = TRUE, .period = 360 }, (AssayAxis){ .hidden = TRUE },
            &(AssayLayer){ ASSAY_LAYER_POINTS, .x = x, .y = x });
  const AssayTicks *ticks = &scene->layout->panels[0].x.ticks;
  const AssayPoint before = place_of (scene, 350, 360);

  g_assert_cmpstr (ticks->ticks[0].text, ==, "345");
  g_assert_cmpstr (ticks->ticks[ticks->n - 1].text, ==, "15");
  g_assert_cmpfloat (ticks->ticks[0].place, >, ticks->ticks[1].place);
  assert_readout (scene, 375, 375, "RA: 15");

  assay_scene_zoom (scene, (AssayGrip){ 0, TRUE, TRUE }, before, 3);
  fixture_update (scene);
  g_assert_cmpfloat_with_epsilon (place_of (scene, 350, 360).x, before.x, 1e-6);
}

static void
test_named_ticks (void)
{
  for (guint n = 3; n <= 3000; n *= 10)
    {
      g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);

      for (guint i = 1; i <= n; i++)
        g_ptr_array_add (
            texts, g_strdup_printf (
                       "température moyenne de l’été à la station météorologique numéro %u", i));

      g_autoptr (AssayColumn) names =
          assay_column_new_texts ("name", (const char **) texts->pdata, n);
      g_autoptr (AssayColumn) x = fixture_column (n, fixture_row_number);
      g_autoptr (AssayScene) scene = show ((AssayAxis){ .names = names }, (AssayAxis){ "y" },
                                           &(AssayLayer){ ASSAY_LAYER_LINE, .x = x, .y = x });
      const AssayTicks *ticks = &scene->layout->panels[0].x.ticks;

      g_assert_cmpuint (ticks->n, >=, MIN (n, 20));
      g_assert_cmpint (ticks->ticks[0].upright, ==, n > 3);
      g_assert_true (g_str_has_suffix (ticks->ticks[0].text, " 1"));
      g_assert_true (g_utf8_validate (ticks->ticks[0].text, -1, NULL));
      g_assert_cmpfloat (scene->layout->panels[0].projection.area.height, >, 300);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/figure/layers/text-categories", test_text_categories);
  g_test_add_func ("/figure/layers/dense-categories", test_dense_categories);
  g_test_add_func ("/figure/layers/boxes", test_boxes);
  g_test_add_func ("/figure/layers/arrows", test_arrows);
  g_test_add_func ("/figure/layers/error-bar-through-zero", test_error_bar_through_zero);
  g_test_add_func ("/figure/layers/matrix", test_matrix);
  g_test_add_func ("/figure/layers/wrapped-axis", test_wrapped_axis);
  g_test_add_func ("/figure/layers/named-ticks", test_named_ticks);
  return g_test_run ();
}
