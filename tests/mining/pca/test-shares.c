/* Principal components on ranks, with shares of any size, have the bits of one device. */
#include <math.h>

#include "base/random.h"
#include "engine/devices.h"
#include "shares.h"

typedef struct
{
  gsize n, d;
  const char *settings;
} Case;

/* The first column has gaps, the second a far offset, and the third four values. Of the two texts
 * only the second has classes, and one of those comes late. */
static AssayInput *
make_table (gsize n, gsize d)
{
  static const char *const kinds[] = { "oak", NULL, "ash", "elm", "=" };
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree const char **classes = g_new (const char *, n);

  for (gsize j = 0; j < d; j++)
    {
      g_autofree char *name = g_strdup_printf ("x%zu", j + 1);
      double *values = g_new (double, n);

      for (gsize i = 0; i < n; i++)
        {
          const double x = assay_random_normal (j + 1, i) + assay_random_normal (0, i);
          const double special[] = { i % 13 == 5 ? NAN : x, 1.7e9 + x, (double) ((n - i) % 4) };

          values[i] = j < G_N_ELEMENTS (special) ? special[j] : x;
        }
      assay_table_add (table, assay_column_new_numbers (name, NULL, values, n));
    }
  for (gsize i = 0; i < n; i++)
    {
      g_ptr_array_add (names, g_strdup_printf ("tree %zu", i * 50 / n));
      classes[i] = kinds[assay_random (7, i) % (2 + 4 * i / n)];
    }
  assay_table_add (table, assay_column_new_texts ("name", (const char *const *) names->pdata, n));
  assay_table_add (table, assay_column_new_texts ("kind", classes, n));
  return assay_input_new_for_table ("generated", table);
}

static void
check_cases (const char *device, guint draws)
{
  static const Case cases[] = {
    { 3, 2, "" },
    { 200, 1, "" },
    { 300, 5, "colour=name" },
    { 300, 5, "scale=true colour=x3 plot=3,1" },
    { 9000, 12, "components=2" },
    { 30000, 5, "columns=x2,x3,x4,x5 components=2 colour=none" },
    { 21000, 4, "scale=true components=1" },
    { 9, 20, "" },
    { 7, 9000, "scale=true components=2" },
  };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (AssayInput) input = make_table (cases[c].n, cases[c].d);
      g_autofree char *settings = g_strdup_printf ("device=%s %s", device, cases[c].settings);

      for (guint draw = 0; draw < draws; draw++)
        {
          gsize cuts[RANKS + 1];

          draw_cuts (100 * c + draw, cases[c].n, cuts);
          assay_result_unref (assert_same_on_ranks ("pca", input, cuts, g_strstrip (settings)));
        }
    }
}

static void
test_results (void)
{
  check_cases ("cpu", 3);
}

static void
test_tiny_pieces (void)
{
  g_setenv ("ASSAY_TINY_PIECES", "1", TRUE);
  check_cases ("cpu", 1);
  g_unsetenv ("ASSAY_TINY_PIECES");
}

static void
test_gpu (void)
{
  if (assay_devices_get_gpus ()->n == 0)
    g_test_skip ("There is no GPU");
  else
    check_cases ("gpu", 1);
}

static void
test_sampled_figures (void)
{
  g_autoptr (AssayInput) input = make_table (110000, 3);
  g_auto (Shares) shares = { "pca", input, (gsize[]){ 0, 100, 70000, 90000, 110000 },
                             "device=cpu columns=x2,x3" };
  g_autoptr (AssayResult) whole = must_run ("pca", input, shares.settings);
  guint n;

  g_assert_true (shares_run (&shares));

  const AssayLayer *points =
      assay_figure_get_layers (*assay_result_get_figures (shares.results[0], &n), 0, &n);

  g_assert_cmpuint (assay_column_get_rows (points->categories), ==, 100000);
  for (gsize i = 0; i < 100000; i += 99)
    g_assert_cmpfloat (
        assay_column_get_number (points->x, i), ==,
        get_cell (whole, "scores", "pc1", assay_column_get_count (points->rows, i) - 1));

  const char *const *notes = assay_result_get_notes (shares.results[0], &n);

  assert_contains (notes[n - 1], "show a sample");
}

/* Every rank refuses for the same reason, though its own rows would not tell. */
static void
test_refusals (void)
{
  static const Refusal refusals[] = {
    { "columns=x,same components=3", ASSAY_ERROR_INPUT, "that of rows (4)" },
    { "columns=same", ASSAY_ERROR_INPUT, "Every column is constant" },
    { "columns=x,lone", ASSAY_ERROR_INPUT, "there is only 1" },
  };
  g_autoptr (AssayInput) input =
      make_input (4, "x", (double[]){ 1, 2, 1, 3 }, "same", (double[]){ 5, 5, 5, 5 }, "lone",
                  (double[]){ NAN, NAN, 1, NAN }, NULL);

  for (const Refusal *r = refusals; r < refusals + G_N_ELEMENTS (refusals); r++)
    assert_refused_on_shares ("pca", input, (gsize[]){ 0, 1, 2, 3, 4 }, r);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pca/shares/results", test_results);
  g_test_add_func ("/pca/shares/tiny-pieces", test_tiny_pieces);
  g_test_add_func ("/pca/shares/gpu", test_gpu);
  g_test_add_func ("/pca/shares/sampled-figures", test_sampled_figures);
  g_test_add_func ("/pca/shares/refusals", test_refusals);
  return g_test_run ();
}
