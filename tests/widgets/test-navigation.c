#include "fixtures.h"

#include "figure/navigation.h"

static const AssayGrip both = { 0, TRUE, TRUE };

static AssayScene *
raster_scene (gsize columns, gsize rows)
{
  g_autoptr (AssayFigure) figure =
      fixture_raster_plot (columns, rows, fixture_render_chequers, NULL);

  return fixture_scene (figure, 800, 600);
}

static double
span_of (const AssayScene *scene, guint axis)
{
  return assay_range_span (scene->viewport->axes[axis].shown);
}

/* The main panel's projection as the viewport now has it, in the area that gestures were given. */
static AssayProjection
current_view (const AssayScene *scene)
{
  AssayProjection view = scene->layout->panels[0].projection;

  view.x = scene->viewport->axes[0].shown;
  view.y = scene->viewport->axes[1].shown;
  return view;
}

static void
assert_shown_at (const AssayScene *scene, AssayPoint values, AssayPoint place)
{
  const AssayProjection view = current_view (scene);

  g_assert_cmpfloat_with_epsilon (assay_project_x (&view, values.x), place.x, 1e-6);
  g_assert_cmpfloat_with_epsilon (assay_project_y (&view, values.y), place.y, 1e-6);
}

static void
test_zoom_and_pan (void)
{
  g_autoptr (AssayScene) scene = raster_scene (1000, 1000);
  const AssayPoint cell = { 300, 800 };
  const AssayPoint place = assay_project (&scene->layout->panels[0].projection, cell.x, cell.y);

  assay_scene_zoom (scene, both, place, 8);
  g_assert_cmpfloat_with_epsilon (span_of (scene, 0), 125, 1e-9);
  assert_shown_at (scene, cell, place);

  assay_scene_pan (scene, both, (AssayPoint){ 30, -20 });
  assert_shown_at (scene, cell, (AssayPoint){ place.x + 30, place.y - 20 });

  assay_scene_pan_all (scene, (AssayPoint){ -100, 100 });
  g_assert_cmpfloat (scene->viewport->axes[0].shown.min, ==, 0.5);
  g_assert_cmpfloat_with_epsilon (scene->viewport->axes[1].shown.max, 1000.5, 1e-9);
}

static void
test_limits (void)
{
  g_autoptr (AssayScene) scene = raster_scene (1000, 1000);

  assay_scene_zoom_all (scene, 1e9);
  g_assert_cmpfloat_with_epsilon (span_of (scene, 0), 4, 1e-9);
  assay_scene_zoom_all (scene, 1e-9);
  g_assert_false (assay_viewport_is_zoomed (scene->viewport));

  for (int i = 0; i < 14; i++)
    assay_scene_zoom_all (scene, i < 7 ? 1.3 : 1 / 1.3);
  g_assert_false (assay_viewport_is_zoomed (scene->viewport));
}

static void
test_box_keeps_cells_square (void)
{
  g_autoptr (AssayScene) scene = raster_scene (1000, 1000);
  const AssayProjection view = current_view (scene);
  const AssayRect box = assay_rect_between (assay_project (&view, 400, 500),
                                            assay_project (&view, 600, 540), view.area);

  assay_scene_zoom_to_box (scene, both, box);
  g_assert_cmpfloat_with_epsilon (span_of (scene, 0), 200, 1e-6);
  g_assert_cmpfloat_with_epsilon (span_of (scene, 1), 200, 1e-6);
  assert_shown_at (scene, (AssayPoint){ 500, 520 }, assay_rect_centre (view.area));
}

static void
test_long_plot_becomes_square (void)
{
  g_autoptr (AssayScene) scene = raster_scene (60000, 100);
  const AssayRect area = current_view (scene).area;

  assay_scene_zoom_all (scene, 10);
  g_assert_cmpfloat (span_of (scene, 1), ==, 100);
  assay_scene_zoom_all (scene, 100);
  g_assert_cmpfloat_with_epsilon (span_of (scene, 0) / area.width, span_of (scene, 1) / area.height,
                                  1e-9);
}

static void
test_strip_moves_the_main_panel (void)
{
  g_autoptr (AssayScene) scene = raster_scene (1000, 1000);
  const AssayPoint place = assay_rect_centre (scene->layout->panels[2].projection.area);
  const AssayGrip grip = assay_scene_find_grip (scene, place);
  const double strip_span = span_of (scene, 3);

  g_assert_true (grip.panel == 0 && !grip.x && grip.y);
  assay_scene_zoom (scene, grip, place, 2);
  g_assert_cmpfloat_with_epsilon (span_of (scene, 0), 500, 1e-9);
  g_assert_cmpfloat_with_epsilon (span_of (scene, 1), 500, 1e-9);
  g_assert_cmpfloat (span_of (scene, 3), ==, strip_span);
}

static void
test_series_zooms_along_x (void)
{
  for (AssayLayerKind kind = ASSAY_LAYER_POINTS; kind <= ASSAY_LAYER_LINE; kind++)
    {
      g_autoptr (AssayFigure) figure =
          fixture_plot (&(AssayLayer){ kind }, 100, fixture_row_number, fixture_wave);
      g_autoptr (AssayScene) scene = fixture_scene (figure, 600, 400);
      const AssayPoint before = { span_of (scene, 0), span_of (scene, 1) };
      const AssayRect area = current_view (scene).area;
      const AssayPoint y_labels = { area.x - 10, area.y + 50 };
      const double y_factor = kind == ASSAY_LAYER_LINE ? 1 : 2;

      assay_scene_zoom_all (scene, 2);
      g_assert_cmpfloat_with_epsilon (before.y / span_of (scene, 1), y_factor, 1e-9);
      assay_scene_zoom (scene, assay_scene_find_grip (scene, y_labels), y_labels, 3);
      g_assert_cmpfloat_with_epsilon (before.y / span_of (scene, 1), 3 * y_factor, 1e-9);
      g_assert_cmpfloat_with_epsilon (before.x / span_of (scene, 0), 2, 1e-9);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/figure/navigation/zoom-and-pan", test_zoom_and_pan);
  g_test_add_func ("/figure/navigation/limits", test_limits);
  g_test_add_func ("/figure/navigation/box-keeps-cells-square", test_box_keeps_cells_square);
  g_test_add_func ("/figure/navigation/long-plot-becomes-square", test_long_plot_becomes_square);
  g_test_add_func ("/figure/navigation/strip-moves-the-main-panel",
                   test_strip_moves_the_main_panel);
  g_test_add_func ("/figure/navigation/series-zooms-along-x", test_series_zooms_along_x);
  return g_test_run ();
}
