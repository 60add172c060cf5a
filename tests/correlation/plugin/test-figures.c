/* What the figures show, and the examples. */
#include <math.h>

#include "support/files.h"
#include "surveys.h"

#define FIELD "random-box=358,2,10,14 random-factor=2 min=0.2 max=2 bins=6 "
#define DEGREE (G_PI / 180)

static AssayResult *
run_field (const char *settings)
{
  g_autoptr (GArray) data = scatter (5, 100, -2, 4, 10, 4);

  write_rows ("d.csv", data);
  return correlate ("d.csv", settings);
}

static const AssayLayer *
get_top_layer (const AssayResult *result, const char *name)
{
  guint n;
  const AssayLayer *layers = assay_figure_get_layers (find_figure (result, name), 0, &n);

  return &layers[n - 1];
}

static void
test_names (void)
{
  static const char *const cases[][2] = {
    { "", "sky counts " },
    { "kind=three-point", "sky counts equilateral shapes " },
    { FIELD "patches=4", "correlation linear sky covariance " },
    { FIELD "kind=redshift patches=4", "correlation slices counts sky covariance " },
    { FIELD "kind=three-point", "equilateral shapes correlation linear sky " },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autoptr (AssayResult) result = run_field (cases[k][0]);
      g_autoptr (GString) names = g_string_new (NULL);
      guint n;
      const AssayFigure *const *figures = assay_result_get_figures (result, &n);

      for (guint i = 0; i < n; i++)
        g_string_append_printf (names, "%s ", assay_figure_get_name (figures[i]));
      g_assert_cmpstr (names->str, ==, cases[k][1]);
    }
}

static void
test_negative_values (void)
{
  g_autoptr (AssayResult) result = run_field (FIELD);
  const AssayLayer *open = get_top_layer (result, "correlation");

  g_assert_true (open->open);
  for (gsize k = 0; k < 6; k++)
    {
      const double w = get_cell (result, "correlation", "w", k);

      assert_close (assay_column_get_number (open->y, k), w < 0 ? -w : NAN, 0);
    }
}

static void
assert_cell (const AssayResult *result, const char *figure, gsize column, gsize row,
             double expected)
{
  float value = 0;

  g_assert_true (assay_raster_render (get_top_layer (result, figure)->raster,
                                      &(AssayRegion){ column, row, 1, 1, 1, 1 }, &value, NULL,
                                      NULL));
  assert_close (value, expected, 1e-6);
}

static void
test_maps (void)
{
  g_autoptr (AssayResult) pairs = run_field (FIELD "kind=redshift dz-bins=3 patches=4");
  g_autoptr (AssayResult) triangles = run_field (FIELD "kind=three-point theta1=1.9");

  assert_cell (pairs, "correlation", 4, 1, get_cell (pairs, "correlation", "w", 4 * 3 + 1));
  assert_cell (pairs, "covariance", 7, 7, 1);

  /* Rows 50 and 5 are the bins 3, 4, 5 and 0, 0, 5, which no triangle can have. */
  g_assert_cmpfloat (get_cell (triangles, "triangles", "bin2", 50), ==, 4);
  assert_cell (triangles, "shapes", 3, 4, get_cell (triangles, "triangles", "zeta", 50));
  assert_cell (triangles, "shapes", 4, 3, get_cell (triangles, "triangles", "zeta", 50));
  assert_cell (triangles, "shapes", 0, 0, NAN);
}

static void
test_plain_sky (void)
{
  g_autoptr (AssayResult) result = run_field (FIELD "patches=4");
  const AssayLayer *data = get_top_layer (result, "sky");
  guint n;

  g_assert_true (assay_figure_get_axes (find_figure (result, "sky"), &n)[0].reversed);
  for (gsize row = 0; row < 100; row++)
    {
      g_assert_cmpfloat_with_epsilon (assay_column_get_number (data->x, row), 360, 2);
      g_assert_cmpfloat (assay_column_get_number (data->categories, row), ==,
                         assay_column_get_number (data->notes[2], row) + 1);
    }
}

/* A small right triangle, with its legs east and north, keeps its area and its handedness. */
static void
test_equal_area (void)
{
  static const double fields[][4] = { { 330, 80, -40, 15 },
                                      { 0, 360, 65, 24 },
                                      { 0, 360, -89, 20 },
                                      { 0, 360, -80, 160 },
                                      { 100, 1, 60, 1 } };

  for (gsize k = 0; k < G_N_ELEMENTS (fields); k++)
    {
      g_autoptr (GArray) data =
          scatter (k, 300, fields[k][0], fields[k][1], fields[k][2], fields[k][3]);
      Row *corners = (gpointer) data->data;

      corners[1] = corners[2] = corners[0];
      corners[1].ra += 1e-4 / cos (corners[0].dec * DEGREE);
      corners[2].dec += 1e-4;
      write_rows ("d.csv", data);

      g_autoptr (AssayResult) result = correlate ("d.csv", "");
      const double *x = assay_column_peek (get_top_layer (result, "sky")->x);
      const double *y = assay_column_peek (get_top_layer (result, "sky")->y);

      assert_close (1e8 * ((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])), 1, 1e-3);
    }
}

static void
test_examples (void)
{
  const AssayPlugin *plugin = assay_registry_find ("correlation", NULL);

  for (const AssayExample *example = plugin->examples; example->name != NULL; example++)
    {
      g_autoptr (AssayInput) input = assay_example_make_input (example);
      g_autoptr (AssaySettings) settings = assay_example_make_settings (example);
      const AssayRequest request = { plugin, (const AssayInput *[]){ input }, 1, settings, TRUE };
      g_autoptr (AssayResult) result = assay_run (&request, NULL, NULL);
      guint warnings;

      assay_result_get_warnings (result, &warnings);
      g_assert_cmpuint (warnings, ==, 0);
      for (gsize k = 1; k < 6; k++)
        g_assert_cmpfloat (get_cell (result, "correlation", "w", k), <,
                           get_cell (result, "correlation", "w", k - 1));
    }
}

static void
test_sky_has_rows (void)
{
  write_file ("d.csv", "ra,dec\n10,1\n11,2\n12,\n13,1\n14,3\n15,2\n");

  g_autoptr (AssayResult) result = correlate ("d.csv", "exclude-rows=2,5");
  const AssayLayer *data = get_top_layer (result, "sky");
  static const double rows[] = { 1, 4, 6 };

  g_assert_cmpmem (assay_column_peek (data->rows),
                   assay_column_get_rows (data->rows) * sizeof (double), rows, sizeof rows);
}

/* As when a box is drawn on the sky map, and its rows are excluded. */
static void
test_hole_in_the_data (void)
{
  g_autoptr (GArray) data = scatter (1, 3000, 100, 4, 10, 4);

  write_rows ("d.csv", data);

  g_autoptr (AssayResult) hole =
      correlate ("d.csv", "random-box=100,104,10,14 random-factor=2 where=ra<103.2");
  g_autoptr (AssayResult) thinned =
      correlate ("d.csv", "random-box=100,104,10,14 random-factor=2 exclude-rows=1:1500");

  g_assert_true (has_warning (hole, "taken out of the randoms too"));
  g_assert_false (has_warning (thinned, "randoms lie far"));
}

int
main (int argc, char **argv)
{
  surveys_init (&argc, &argv);
  g_test_add_func ("/correlation/figures/names", test_names);
  g_test_add_func ("/correlation/figures/negative-values", test_negative_values);
  g_test_add_func ("/correlation/figures/maps", test_maps);
  g_test_add_func ("/correlation/figures/plain-sky", test_plain_sky);
  g_test_add_func ("/correlation/figures/equal-area", test_equal_area);
  g_test_add_func ("/correlation/figures/examples", test_examples);
  g_test_add_func ("/correlation/figures/sky-has-rows", test_sky_has_rows);
  g_test_add_func ("/correlation/figures/hole-in-the-data", test_hole_in_the_data);
  return surveys_run_tests ();
}
