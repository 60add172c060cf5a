/* Whole tasks, with real keys and clicks: chains of analyses, and a figure for a paper. */
#include <math.h>
#include <string.h>

#include "input.h"
#include "pages.h"
#include "steps.h"
#include "support/tools.h"

static AssayPages *
get_pages (Fixture *fixture)
{
  return gui_find (fixture->window, "pages");
}

static void
photograph_figure (Fixture *fixture, const char *name)
{
  gui_wait_for_scene (assay_pages_get_figure_view (get_pages (fixture)),
                      assay_figure_get_name (assay_pages_get_figure (get_pages (fixture))));
  gui_photograph (fixture->window, name);
}

/* New data gives the keyboard to the analysis that it is offered first. */
static const AssayResult *
take_first_offer (Fixture *fixture, const char *analysis, guint run)
{
  gui_settle (fixture);
  g_assert_cmpstr (gtk_widget_get_name (gtk_window_get_focus (GTK_WINDOW (fixture->window))), ==,
                   analysis);
  gui_send_keys ("Return");
  return gui_wait_for_run (fixture, run)->result;
}

static void
append_number (GString *text, double number, char end)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (text, "%s%c", g_ascii_dtostr (digits, sizeof digits, number), end);
}

/* The probe sweeps from 20 to 30 GHz, and the beat rises by 3 MHz with each GHz. */
static void
chain_beat (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new ("I,Q,probe\n");
  double phase = 0;

  for (int i = 0; i < 4000; i++)
    {
      const double probe = 20 + i / 400.0;

      append_number (text, cos (phase), ',');
      append_number (text, sin (phase), ',');
      append_number (text, probe, '\n');
      phase += 2 * G_PI * (3e6 * probe - 40e6) / 200e6;
    }
  gui_open (fixture, "sweep.csv", text->str);

  const guint64 windows =
      assay_result_find_value (take_first_offer (fixture, "beat", 1), "windows")->count;

  g_assert_cmpuint (windows, ==, (4000 - 64) / 8 + 1);
  photograph_figure (fixture, "chain-1-beat");
  gui_send_keys ("ctrl+u");

  const AssayResult *fit = take_first_offer (fixture, "regression", 2);

  g_assert_cmpuint (assay_result_find_value (fit, "n")->count, ==, windows);
  g_assert_cmpfloat_with_epsilon (assay_result_find_value (fit, "slope")->number, 3e6, 3e3);
  g_assert_true (gui_shows (gui_find (fixture->window, "sources"), "Beat Frequency of sweep.csv"));
  photograph_figure (fixture, "chain-2-regression");
}

/* Three kinds take turns, in six columns. */
static void
chain_scores (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new ("a,b,c,d,e,f\n");
  g_autoptr (GRand) random = g_rand_new_with_seed (9);

  for (int row = 0; row < 150; row++)
    for (int column = 0; column < 6; column++)
      append_number (text, (column % 3 == row % 3 ? 6 : 0) + g_rand_double (random),
                     column < 5 ? ',' : '\n');
  gui_open (fixture, "kinds.csv", text->str);
  gui_click (gui_find (gui_find (fixture->window, "offers"), "pca"));
  gui_wait_for_run (fixture, 3);
  photograph_figure (fixture, "chain-3-pca");
  gui_send_keys ("alt+2");
  while (!g_str_equal (assay_pages_get_table (get_pages (fixture))->name, "scores"))
    gui_send_keys ("ctrl+Page_Down");
  gui_photograph (fixture->window, "chain-4-scores");
  gui_click (gui_find_button (fixture->window, "Use as Input"));

  const AssayResult *clusters = take_first_offer (fixture, "cluster", 4);
  const AssayTable *points = assay_result_find_table (clusters, "points");

  g_assert_true (gui_shows (gui_find (fixture->window, "sources"), "Scores of Run 3"));
  gui_assert_value (fixture, "k", "3");
  for (gsize row = 1; row < 150; row++)
    g_assert_cmpint (gui_get_cell (points, "cluster", row) == gui_get_cell (points, "cluster", 0),
                     ==, row % 3 == 0);
  photograph_figure (fixture, "chain-5-cluster");
}

static void
test_chains (Fixture *fixture)
{
  gui_focus_window (fixture->window);
  chain_beat (fixture);
  chain_scores (fixture);
}

static const char *const names[] = { "All rows", "Above 15", "Above 30", "<Last> & best" };

/* Of a parabola, so that each line is steeper than the one before. */
static void
pin_four_runs (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new ("load,strain\n");

  for (int x = 1; x <= 60; x++)
    g_string_append_printf (text, "%d,%d\n", x, x * x);

  g_autofree char *path = gui_write_file (fixture, "bend.csv", text->str);

  gui_launch (fixture, "regression --x load --y strain --method ols", path);
  gui_wait_for_run (fixture, 1);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *filter = g_strdup_printf ("load > %u", 15 * i);

      if (i > 0)
        {
          gui_send_keys ("ctrl+f ctrl+a");
          gui_send_text (filter);
          gui_send_keys ("ctrl+Return");
        }
      gui_wait_for_run (fixture, i + 1);
      gui_send_keys ("ctrl+h ctrl+p F2");
      gui_send_text (names[i]);
      gui_send_keys ("Return");
    }
}

static void
assert_four_lines (const AssayFigure *figure)
{
  guint n = 0, lines = 0;
  const AssayLayer *layers = assay_figure_get_layers (figure, 0, &n);

  for (const AssayLayer *line = layers; line < layers + n; line++)
    if (line->kind == ASSAY_LAYER_LINE && !line->dashed && assay_column_get_rows (line->x) > 1)
      {
        const double rise =
            assay_column_get_number (line->y, 1) - assay_column_get_number (line->y, 0);
        const double run =
            assay_column_get_number (line->x, 1) - assay_column_get_number (line->x, 0);

        g_assert_cmpuint (line->colour, ==, lines);
        g_assert_cmpfloat_with_epsilon (rise / run, 61 + 15 * lines, 1e-6);
        lines++;
      }
  g_assert_cmpuint (lines, ==, 4);
}

static void
test_paper (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "four.pdf");

  gui_focus_window (fixture->window);
  pin_four_runs (fixture);
  gui_send_keys ("alt+5");
  assert_four_lines (
      gui_wait_for_scene (assay_pages_get_figure_view (get_pages (fixture)), "compare-fit")
          ->figure);
  gui_photograph (fixture->window, "paper-1-overlay");

  gui_send_keys ("ctrl+e");

  GtkWindow *dialog = gui_get_dialog (fixture);

  gui_focus_window (dialog);
  gui_send_key_until (gui_find (dialog, "form"), "Tab", "title");
  gui_send_text ("Four fits");
  WAIT_UNTIL (gui_shows (dialog, "85 × "));
  gui_photograph (dialog, "paper-2-dialog");
  gui_send_keys ("ctrl+e");
  gui_choose_file (path);
  WAIT_UNTIL (gui_shows (fixture->window, "Exported “four.pdf”"));

  g_autofree char *text = read_pdf_text (path);

  assert_pdf_size (path, 85, 0);
  assert_pdf_is_legible (path);
  g_assert_nonnull (strstr (text, "Four fits"));
  g_assert_nonnull (strstr (text, "strain"));
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_assert_nonnull (strstr (text, names[i]));
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/tasks/chains", test_chains);
  gui_add_test ("/tasks/paper", test_paper);
  return g_test_run ();
}
