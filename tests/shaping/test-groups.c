/* A group's result is that of a file which holds nothing else. */
#include "commands.h"
#include "engine/result-document.h"

#define PLOTS "site,x,y\n1,0,1\n2,10,5\n1,1,0\n2,12,9\n1,8,7\n2,0,1\n1,9,9\n2,1,3\n"

static void
write_result (const AssayResult *result)
{
  FILE *stream = fopen ("result.json", "w");

  assay_result_write_json (result, stream);
  g_assert_no_errno (fclose (stream));
}

static void
test_default_columns (void)
{
  write_file ("in.csv", PLOTS);

  g_autoptr (AssayResult) usual = run_command ("summary in.csv --group site");
  g_autoptr (AssayResult) named = run_command ("summary in.csv --group site --columns 1");
  g_autoptr (AssayResult) defined = run_command ("pca in.csv --define 'far=x>5' --group far");

  assert_column (usual, "columns", "name", "x y x y");
  assert_column (named, "columns", "mean", "1 2");
  assert_column (defined, "loadings", "column", "site x y site x y");
}

static void
test_apply (void)
{
  write_file ("in.csv", PLOTS);
  write_file ("new.csv", "site,x,y\n2,0,1\n3,0,1\n1,0,1\n");

  g_autoptr (AssayResult) clusters = run_command ("cluster in.csv --k 2 --scale --group site");
  write_result (clusters);

  g_autoptr (AssayResult) labels = run_command ("cluster new.csv --apply result.json --group site");
  assert_column (labels, "points", "row", "1 3");
  g_assert_cmpfloat (get_cell (labels, "points", "cluster", 0), ==,
                     get_cell (clusters, "points", "cluster", 5));
  g_assert_cmpfloat_with_epsilon (get_cell (labels, "points", "distance", 0),
                                  get_cell (clusters, "points", "distance", 5), 1e-12);
  g_assert_cmpfloat_with_epsilon (get_cell (labels, "points", "distance", 1),
                                  get_cell (clusters, "points", "distance", 0), 1e-12);
  g_assert_true (has_warning (labels, "Group “3” has no result. The result in --apply has none"));
  assert_command_fails ("cluster new.csv --apply result.json", "Give --group here too");

  g_autoptr (AssayResult) components = run_command ("pca in.csv --group site --with-input");
  write_result (components);

  g_autoptr (AssayResult) scores = run_command ("pca new.csv --apply result.json --group site");
  g_assert_cmpfloat (get_cell (scores, "scores", "pc1", 0), ==,
                     get_cell (components, "scores", "pc1", 5));
  g_assert_cmpfloat (get_cell (scores, "scores", "pc2", 1), ==,
                     get_cell (components, "scores", "pc2", 0));
}

/* Each station repeats its own cycle exactly, so nothing is left of it, and all states recur. */
static void
test_seasons_of_stations (void)
{
  for (int alternate = 0; alternate < 2; alternate++)
    {
      g_autoptr (GString) text = g_string_new ("station,year,month,x\n");

      for (int row = 0; row < 48; row++)
        {
          const int station = alternate ? row % 2 : row / 24,
                    month = alternate ? row / 2 : row % 24;

          g_string_append_printf (text, "%d,%d,%d,%d\n", station, 2020 + month / 12, 1 + month % 12,
                                  month % 12 * (1 + 4 * station));
        }
      write_file ("in.csv", text->str);

      g_autoptr (AssayResult) by_rows =
          run_command ("recurrence in.csv --column x --threshold 0 --group station --deseason 12");
      g_autoptr (AssayResult) by_dates = run_command (
          "recurrence in.csv --column x --threshold 0 --group station --time year,month "
          "--deseason calendar");

      assert_column (by_rows, "groups", "RR", "1 1");
      assert_column (by_dates, "groups", "RR", "1 1");
    }
  assert_command_fails ("recurrence in.csv --column x --threshold 0 --group station --deseason 24",
                        "the group has only 24");
}

static void
test_long_numbers (void)
{
  write_file ("in.csv", "id,dose,x\n5853498713190525696,1e17,1\n5853498713190525697,3.3e18,2\n");

  g_autoptr (AssayResult) ids = run_command ("summary in.csv --group id");
  g_autoptr (AssayResult) doses = run_command ("summary in.csv --group dose");

  g_assert_true (has_warning (ids, "more than 15 digits"));
  g_assert_false (has_warning (doses, "more than 15 digits"));
}

/* The second site has no values of y. */
#define SITES "site,x,y,z\na,0,0,1\na,1,500,2\nb,2,,3\nb,4,,4\nc,1,500,5\nc,3,1000,6\n"

static void
test_histograms_line_up (void)
{
  guint n_axes, n_panels, n_layers;

  write_file ("in.csv", SITES);

  g_autoptr (AssayResult) result = run_command ("summary in.csv --group site");
  const AssayFigure *figure = find_figure (result, "histograms");
  const AssayAxis *axes = assay_figure_get_axes (figure, &n_axes);
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);

  g_assert_cmpuint (n_panels, ==, 9);
  for (guint p = 0; p < n_panels; p++)
    {
      const AssayPanel *panel = &panels[p], *top = &panels[p - p % 3];

      g_assert_true (panel->row == p % 3 && panel->column == p / 3);
      g_assert_true (panel->x_axis == top->x_axis && panel->y_axis == top->y_axis);
      g_assert_cmpint (*panel->title, ==, "abc"[panel->row]);
      g_assert_cmpint (*axes[panel->x_axis].title, ==, "xyz"[panel->column]);
      assay_figure_get_layers (figure, p, &n_layers);
      g_assert_cmpuint (n_layers, ==, p != 4);
    }
  g_assert_true (axes[panels->x_axis].min < 0 && axes[panels->x_axis].max > 4);
}

static void
test_boxes_share_a_scale (void)
{
  static const double medians[] = { 12.5, 75, 50 }; /* Of x, in per cent of 0 to 4. */
  guint n, g = 0;
  double below = 0.5;

  write_file ("in.csv", SITES);

  g_autoptr (AssayResult) result = run_command ("summary in.csv --group site");
  const AssayFigure *figure = find_figure (result, "boxes");
  const AssayLayer *layers = assay_figure_get_layers (figure, 0, &n);

  for (const AssayLayer *layer = layers; layer < layers + n; layer++)
    if (layer->kind == ASSAY_LAYER_BOXES && g < G_N_ELEMENTS (medians))
      {
        g_assert_cmpint (*layer->label, ==, "abc"[g]);
        g_assert_cmpuint (layer->colour, ==, g);
        g_assert_cmpfloat (assay_column_get_number (layer->notes[1], 0), ==, medians[g++]);
        g_assert_cmpfloat (assay_column_get_number (layer->y, 0), >, below);
        below = assay_column_get_number (layer->y_high, 0);
      }
  g_assert_cmpuint (g, ==, 3);
  g_assert_cmpfloat (below, <, 1.5);
}

int
main (int argc, char **argv)
{
  init_commands (&argc, &argv);
  add_command_test ("/shaping/groups/default-columns", test_default_columns);
  add_command_test ("/shaping/groups/apply", test_apply);
  add_command_test ("/shaping/groups/seasons-of-stations", test_seasons_of_stations);
  add_command_test ("/shaping/groups/long-numbers", test_long_numbers);
  add_command_test ("/shaping/groups/histograms-line-up", test_histograms_line_up);
  add_command_test ("/shaping/groups/boxes-share-a-scale", test_boxes_share_a_scale);
  return g_test_run ();
}
