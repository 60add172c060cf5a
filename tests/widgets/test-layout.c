#include "fixtures.h"

static AssayRect
area_of (const AssayScene *scene, guint panel)
{
  return scene->layout->panels[panel].projection.area;
}

/* Nothing is painted on the page's outermost pixels, so nothing is cut off there. */
static void
assert_unclipped (const AssayScene *scene)
{
  g_autoptr (cairo_surface_t) image = fixture_paint (scene);
  const AssayColour blank = scene->page.theme->background;
  const AssayRect page = { 0, 0, scene->page.width, scene->page.height };
  const gsize border = 2 * (page.width + page.height) - 4;

  g_assert_cmpuint (fixture_count_pixels (image, page, blank)
                        - fixture_count_pixels (image, assay_rect_grow (page, -1), blank),
                    ==, border);
}

static void
test_strips_hug_the_square (void)
{
  static const AssayPoint pages[] = { { 660, 480 }, { 1010, 760 }, { 420, 900 } };
  g_autoptr (AssayFigure) figure = fixture_raster_plot (900, 900, fixture_render_chequers, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      g_autoptr (AssayScene) scene = fixture_scene (figure, pages[i].x, pages[i].y);
      const AssayRect square = area_of (scene, 0);
      const AssayRect above = area_of (scene, 1), beside = area_of (scene, 2);

      g_assert_cmpfloat (square.width, ==, square.height);
      g_assert_cmpfloat (square.width, >, 0.35 * MIN (pages[i].x, pages[i].y));
      g_assert_true (above.x == square.x && above.width == square.width);
      g_assert_true (beside.y == square.y && beside.height == square.height);
      g_assert_cmpfloat_with_epsilon (square.y - above.y - above.height, 5, 4);
      g_assert_cmpfloat_with_epsilon (beside.x - square.x - square.width, 5, 4);
      g_assert_cmpfloat (scene->layout->panels[0].colour_bar.x, >, beside.x + beside.width);
      assert_unclipped (scene);
    }
}

static void
test_long_plot_is_no_sliver (void)
{
  g_autoptr (AssayFigure) figure = fixture_raster_plot (50000, 40, fixture_render_chequers, NULL);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 700, 500);

  g_assert_cmpfloat (area_of (scene, 0).height, >, 120);
  g_assert_cmpfloat (area_of (scene, 0).width, >, 2 * area_of (scene, 0).height);
}

static void
test_alike_rasters_share_a_bar (void)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("row", "Row");
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);

  for (guint column = 0; column < 3; column++)
    {
      const AssayRasterInfo info = {
        8, 8, 0, 1, 0, 1, .label = "Share", .high = column > 0 ? 1 : 2
      };
      g_autoptr (AssayRaster) raster =
          assay_raster_new (&info, job, fixture_render_chequers, NULL, NULL);
      const guint x = assay_figure_add_axis (figure, &(AssayAxis){ "x" });
      const guint y = assay_figure_add_axis (figure, &(AssayAxis){ "y" });

      assay_figure_add_panel (figure, &(AssayPanel){ 0, column, x, y });
      assay_figure_add_layer (figure, column,
                              &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
    }

  g_autoptr (AssayScene) scene = fixture_scene (figure, 900, 300);
  for (guint column = 0; column < 3; column++)
    g_assert_cmpint (scene->layout->panels[column].has_colour_bar, ==, column != 1);
  assert_unclipped (scene);
}

static void
test_stack (void)
{
  static const char *const titles[] = { "Rate",
                                        "A title far too long for a panel of this height, "
                                        "which goes on and on",
                                        "Entropy" };
  g_autoptr (AssayFigure) figure = assay_figure_new ("stack", "Stack");
  g_autoptr (AssayColumn) values = fixture_column (10, fixture_wave);
  const guint x = assay_figure_add_axis (figure, &(AssayAxis){ "Row" });

  for (guint row = 0; row < G_N_ELEMENTS (titles); row++)
    {
      const guint y = assay_figure_add_axis (figure, &(AssayAxis){ titles[row], .max = 1e6 * row });

      assay_figure_add_panel (figure, &(AssayPanel){ row, 0, x, y, titles[row] });
      assay_figure_add_layer (
          figure, row,
          &(AssayLayer){ ASSAY_LAYER_LINE, titles[row % 2], .x = values, .y = values });
    }

  g_autoptr (AssayScene) scene = fixture_scene (figure, 420, 520);
  const AssayPanelLayout *panels = scene->layout->panels;

  for (guint row = 0; row < G_N_ELEMENTS (titles); row++)
    {
      g_assert_cmpint (panels[row].x.labelled, ==, row == 2);
      g_assert_cmpfloat (area_of (scene, row).x, ==, area_of (scene, 0).x);
      g_assert_cmpfloat (area_of (scene, row).height, ==, area_of (scene, 0).height);
      g_assert_cmpfloat (panels[row].y.caption_offset, ==, panels[0].y.caption_offset);
    }

  /* One colour means different things, so each panel has its own legend. */
  g_assert_cmpuint (scene->layout->legend->len, ==, 3);
  for (guint row = 1; row < G_N_ELEMENTS (titles); row++)
    {
      const AssayRect entry = g_array_index (scene->layout->legend, AssayLegendEntry, row).area;

      g_assert_cmpfloat (entry.y, >, area_of (scene, row - 1).y + area_of (scene, row - 1).height);
      g_assert_cmpfloat (entry.y + entry.height, <, area_of (scene, row).y);
    }
  assert_unclipped (scene);
}

static void
test_groups_share_a_legend (void)
{
  g_autoptr (AssayFigure) figure = assay_figure_new ("groups", "Groups");

  for (guint group = 0; group < 3; group++)
    {
      assay_figure_add_plot (figure, &(AssayAxis){ "x" }, &(AssayAxis){ "y" });
      assay_figure_add_layer (figure, group, &(AssayLayer){ ASSAY_LAYER_POINTS, "Rows" });
      assay_figure_add_layer (figure, group, &(AssayLayer){ ASSAY_LAYER_LINE, "Fit" });
    }

  g_autoptr (AssayScene) scene = fixture_scene (figure, 420, 520);

  g_assert_cmpuint (scene->layout->legend->len, ==, 2);
  assert_unclipped (scene);
}

static double awkward_value;

static double
awkward (gsize row)
{
  return awkward_value;
}

static double
awkward_either_sign (gsize row)
{
  return row % 2 == 0 ? awkward_value : -awkward_value;
}

static void
check_awkward (AssayLayerKind kind, gsize rows, FixtureFunc func)
{
  const AssayLayer style = { kind, .bar_width = 1 };
  g_autoptr (AssayFigure) figure = fixture_plot (&style, rows, func, func);
  g_autoptr (AssayScene) scene = fixture_scene (figure, 400, 240);
  const AssayAxisView *y = &scene->viewport->axes[1];
  const double measure = rows > 0 ? assay_measure (awkward_value, FALSE) : NAN;

  g_assert_true (isfinite (assay_range_span (y->whole)));
  g_assert_cmpfloat (y->whole.min, <, y->whole.max);
  g_assert_false (measure < y->whole.min || measure > y->whole.max);
  g_assert_cmpint (y->is_empty, ==, isnan (measure) != 0);
  g_assert_cmpuint (scene->layout->panels[0].y.ticks.n, >=, 2);
  assert_unclipped (scene);
}

static void
test_awkward_data (void)
{
  static const double values[] = { 0, 7.5, 1e-320, 1e18, G_MAXDOUBLE, NAN, INFINITY };

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    for (AssayLayerKind kind = ASSAY_LAYER_POINTS; kind <= ASSAY_LAYER_BAND; kind++)
      {
        awkward_value = values[i];
        check_awkward (kind, 0, awkward);
        check_awkward (kind, 1, awkward);
        check_awkward (kind, 2 * (gsize) ASSAY_FEW_SAMPLES, awkward);
        check_awkward (kind, 4, awkward_either_sign);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/figure/layout/strips-hug-the-square", test_strips_hug_the_square);
  g_test_add_func ("/figure/layout/long-plot-is-no-sliver", test_long_plot_is_no_sliver);
  g_test_add_func ("/figure/layout/alike-rasters-share-a-bar", test_alike_rasters_share_a_bar);
  g_test_add_func ("/figure/layout/stack", test_stack);
  g_test_add_func ("/figure/layout/groups-share-a-legend", test_groups_share_a_legend);
  g_test_add_func ("/figure/layout/awkward-data", test_awkward_data);
  return g_test_run ();
}
