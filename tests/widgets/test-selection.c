#include "fixtures.h"

#include "figure/binning.h"
#include "figure/brush.h"
#include "figure/readout.h"
#include "figure/tabulate.h"

/* Enough for two threads. The outlier is in the second one's half. */
#define MANY 600000
#define OUTLIER 512345

static double
wave_with_outlier (gsize row)
{
  return row == OUTLIER ? 9 : row == 20 ? NAN : 2 + fixture_wave (row);
}

static double
one_of_three (gsize row)
{
  return (double) (row % 3 + 1);
}

/* Its rows are numbered as they stand. */
static AssayFigure *
make_plot (AssayLayer style, gsize n)
{
  g_autoptr (AssayColumn) rows = assay_column_new_ordinals ("row", NULL, n);

  style.rows = rows;
  return fixture_plot (&style, n, fixture_row_number, wave_with_outlier);
}

static void
assert_collects (const AssayScene *scene, AssayBrush brush, const char *expected)
{
  g_autoptr (AssayRowSet) rows = assay_brush_collect (&brush, scene->figure, NULL, NULL);
  g_autofree char *list = assay_row_set_format (rows);

  g_assert_cmpstr (list, ==, expected);
}

static AssayBrush
drag (const AssayScene *scene, AssayPoint from, AssayPoint to)
{
  return assay_scene_brush_box (
      scene, assay_scene_find_brush_grip (scene, from),
      assay_rect_between (from, to, scene->layout->panels[0].projection.area));
}

static gsize
count_lit (cairo_surface_t *image, AssayPoint place)
{
  return fixture_count_pixels (image, assay_rect_grow ((AssayRect){ place.x, place.y }, 3),
                               ASSAY_SELECTION_COLOUR);
}

static void
test_outlier_among_many (void)
{
  g_autoptr (AssayFigure) figure = make_plot ((AssayLayer){ ASSAY_LAYER_POINTS }, MANY);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
  const AssayPoint outlier = place_of (scene, OUTLIER + 1, 9);
  const AssayReadout readout =
      assay_scene_read_out (scene, (AssayPoint){ outlier.x, outlier.y + 9 });

  g_free (readout.text);
  g_assert_cmpuint (readout.row, ==, OUTLIER + 1);
  assert_collects (scene, drag (scene, place_of (scene, 1, 5), place_of (scene, MANY, 20)),
                   "512346");
}

static void
test_lights_up (gconstpointer list)
{
  g_autoptr (AssayFigure) figure = make_plot ((AssayLayer){ ASSAY_LAYER_POINTS }, MANY);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
  g_autoptr (AssayRowSet) rows = assay_row_set_parse (list, MANY, NULL);

  scene->selection = rows;
  fixture_update (scene);

  g_autoptr (cairo_surface_t) image = fixture_paint (scene);

  g_assert_cmpuint (count_lit (image, place_of (scene, OUTLIER + 1, 9)), >, 0);
  g_assert_cmpuint (count_lit (image, place_of (scene, 100000, 2)), ==, 0);
  g_assert_cmpint (count_lit (image, place_of (scene, 450000, 2)) > 0, ==,
                   assay_row_set_contains (rows, 450000));
}

static void
test_single_points_when_near (void)
{
  g_autoptr (AssayFigure) figure = make_plot ((AssayLayer){ ASSAY_LAYER_POINTS }, MANY);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);

  /* The view lies across the seam between the threads. */
  assay_axis_view_show (&scene->viewport->axes[0], 10, MANY / 2.0 + 0.5, 0.5);
  fixture_update (scene);

  const GArray *samples = scene->layers[0].detail->samples;

  g_assert_null (scene->layers[0].detail->picture.pixels);
  g_assert_cmpuint (samples->len, ==, 10);
  for (guint i = 0; i < samples->len; i++)
    g_assert_cmpuint (g_array_index (samples, AssaySample, i).index, ==, MANY / 2 - 5 + i);
}

static void
test_span_keeps_gaps (void)
{
  g_autoptr (AssayFigure) figure = make_plot ((AssayLayer){ ASSAY_LAYER_LINE }, 50);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);

  assert_collects (scene, drag (scene, place_of (scene, 10.5, 2), place_of (scene, 30.5, 2.1)),
                   "11:30");
}

static void
test_legend (void)
{
  g_autoptr (AssayColumn) categories = fixture_column (12, one_of_three);
  g_autoptr (AssayColumn) names =
      assay_column_new_texts ("kind", (const char *[]){ "a", "b", "c" }, 3);
  g_autoptr (AssayFigure) figure = make_plot (
      (AssayLayer){ ASSAY_LAYER_POINTS, "Kind", .categories = categories, .category_names = names },
      12);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
  const AssayLegendEntry *entries = (const AssayLegendEntry *) scene->layout->legend->data;
  AssayBrush brush;

  g_assert_false (assay_scene_brush_legend (scene, assay_rect_centre (entries[0].area), &brush));
  g_assert_true (assay_scene_brush_legend (scene, assay_rect_centre (entries[2].area), &brush));
  assert_collects (scene, brush, "2,5,8,11");
}

static void
test_tables (void)
{
  g_autoptr (AssayFigure) figure = make_plot ((AssayLayer){ ASSAY_LAYER_POINTS }, 30);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
  g_autoptr (AssayTable) table =
      assay_layer_tabulate (figure, 0, scene->layers[0].layer, NULL, NULL);

  g_assert_cmpuint (assay_table_get_rows (table), ==, 29);
  g_assert_cmpfloat (assay_column_get_number (assay_table_find (table, "Row", NULL), 20), ==, 22);
  g_assert_cmpfloat (assay_column_get_number (assay_table_find (table, "Height", NULL), 20), ==,
                     wave_with_outlier (21));

  g_autoptr (AssayFigure) raster = fixture_raster_plot (6, 4, fixture_render_chequers, NULL);
  g_autoptr (AssayScene) cells = fixture_scene (raster, 600, 400);
  g_autoptr (AssayTable) values =
      assay_layer_tabulate (raster, 0, cells->layers[0].layer, cells->layers[0].detail, NULL);

  g_assert_cmpuint (assay_table_get_rows (values), ==, 24);
  for (guint column = 0; column < 3; column++)
    g_assert_cmpfloat_with_epsilon (
        assay_column_get_number (assay_table_get_column (values, column), 7), column < 2 ? 2 : 1,
        1e-9);
}

/* From the deepest zoom to all that a double can hold. */
static void
test_binning (gconstpointer is_log)
{
  static const AssayInterval views[] = { { 3, 3.000001 }, { -0.3, 0.4 }, { -2, 9 }, { -290, 290 } };
  static const double placeless[] = { NAN, INFINITY, -INFINITY, -1e300 };
  const AssayPlacing row = { 0, 0 };
  AssayPlacing placed;

  for (const AssayInterval *view = views; view < views + G_N_ELEMENTS (views); view++)
    {
      g_auto (AssayBinning) binning = { 0 };

      assay_binning_init (&binning, *view, is_log != NULL, 400, 4);
      for (int tenth = -59; tenth < 4060; tenth += 4)
        {
          const double value =
              assay_unmeasure (assay_range_at (*view, tenth / 4000.0), is_log != NULL);
          const gboolean is_covered = tenth > -40 && tenth < 4040;

          g_assert_cmpuint (assay_binning_place (&binning, &value, 1, &row, 1, &placed), ==,
                            is_covered);
          if (is_covered)
            g_assert_cmpint (placed.bin, ==, (tenth + 40) / 10);
        }
      for (gsize i = 0; i < G_N_ELEMENTS (placeless); i++)
        g_assert_cmpuint (assay_binning_place (&binning, &placeless[i], 1, &row, 1, &placed), ==,
                          0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/figure/selection/outlier-among-many", test_outlier_among_many);
  g_test_add_data_func ("/figure/selection/lights-up/few", "512346", test_lights_up);
  g_test_add_data_func ("/figure/selection/lights-up/many", "400000:600000", test_lights_up);
  g_test_add_func ("/figure/selection/single-points-when-near", test_single_points_when_near);
  g_test_add_func ("/figure/selection/span-keeps-gaps", test_span_keeps_gaps);
  g_test_add_func ("/figure/selection/legend", test_legend);
  g_test_add_func ("/figure/selection/tables", test_tables);
  g_test_add_data_func ("/figure/selection/binning/linear", NULL, test_binning);
  g_test_add_data_func ("/figure/selection/binning/log", "log", test_binning);
  return g_test_run ();
}
