/* The cluster analysis on ranks that each have a share of the table, against one device. */
#include <math.h>

#include "base/random.h"
#include "data/column-private.h"
#include "data/share.h"
#include "engine/result-private.h"
#include "support/ranks.h"
#include "support/runs.h"

#define RANKS 4

typedef struct
{
  const AssayInput *input;
  const gsize *cuts;
  const char *settings;
  AssayResult *results[RANKS];
  GError *errors[RANKS];
} Shares;

static void
shares_clear (Shares *self)
{
  for (guint rank = 0; rank < RANKS; rank++)
    {
      g_clear_pointer (&self->results[rank], assay_result_unref);
      g_clear_error (&self->errors[rank]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Shares, shares_clear)

static gboolean
run_share (AssayRanks *ranks, gpointer data)
{
  Shares *self = data;
  const gsize *cut = self->cuts + ranks->rank;
  g_autoptr (AssayTable) table =
      assay_share_copy (assay_input_get_table (self->input), cut[0], cut[1] - cut[0], NULL);
  g_autoptr (AssayInput) input = assay_input_new_for_table ("share", table);
  g_autoptr (AssaySettings) settings = make_settings (self->settings);
  const AssayRequest request = {
    assay_registry_find ("cluster", NULL),
    (const AssayInput *[]){ input },
    1,
    settings,
    TRUE,
    .ranks = ranks,
    .has_share = TRUE,
  };

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    assay_column_set_first_row (assay_table_get_column (table, c), cut[0]);
  self->results[ranks->rank] = assay_run (&request, NULL, &self->errors[ranks->rank]);
  return self->results[ranks->rank] != NULL;
}

/* Three groups, a column that counts the rows, and one with a run of gaps. */
static AssayInput *
make_groups (gsize n)
{
  g_autofree double *x = g_new (double, 4 * n);

  for (gsize i = 0; i < n; i++)
    {
      x[i] = assay_random_normal (1, i) + 5 * floor (3 * (double) i / (double) n);
      x[n + i] = assay_random_normal (2, i);
      x[2 * n + i] = i < 12 || i % 17 == 0 ? NAN : assay_random_normal (3, i);
      x[3 * n + i] = (double) i;
    }
  return make_input (n, "x", x, "y", x + n, "z", x + 2 * n, "t", x + 3 * n, NULL);
}

static void
assert_run_of (const AssayColumn *run, const AssayColumn *whole, gsize first)
{
  g_assert_cmpint (run == NULL, ==, whole == NULL);
  for (gsize i = 0; run != NULL && i < assay_column_get_rows (run); i++)
    {
      g_autofree char *cell = assay_column_format_cell (run, i);
      g_autofree char *wanted = assay_column_format_cell (whole, first + i);

      g_assert_cmpstr (cell, ==, wanted);
    }
}

static void
assert_same_table (const Shares *self, const AssayNamedTable *whole)
{
  gsize first = 0;

  for (guint rank = 0; rank < RANKS; rank++)
    {
      const AssayTable *table = assay_result_find_table (self->results[rank], whole->name);

      first = whole->per_row ? first : 0;
      for (guint c = 0; c < assay_table_get_n_columns (whole->table); c++)
        assert_run_of (assay_table_get_column (table, c), assay_table_get_column (whole->table, c),
                       first);
      first += assay_table_get_rows (table);
      g_assert_true (whole->per_row || first == assay_table_get_rows (whole->table));
    }
  g_assert_cmpuint (first, ==, assay_table_get_rows (whole->table));
}

static void
assert_same_figure (const AssayFigure *figure, const AssayFigure *whole)
{
  guint n, wanted;
  const AssayLayer *a = assay_figure_get_layers (figure, 0, &n);
  const AssayLayer *b = assay_figure_get_layers (whole, 0, &wanted);

  g_assert_cmpuint (n, ==, wanted);
  for (guint i = 0; i < n; i++)
    {
      g_assert_true (b[i].x == NULL
                     || assay_column_get_rows (a[i].x) == assay_column_get_rows (b[i].x));
      assert_run_of (a[i].x, b[i].x, 0);
      assert_run_of (a[i].y, b[i].y, 0);
      assert_run_of (a[i].rows, b[i].rows, 0);
      assert_run_of (a[i].categories, b[i].categories, 0);
      assert_run_of (a[i].weights, b[i].weights, 0);
    }
}

static void
assert_same_words (const AssayResult *result, const AssayResult *whole,
                   const char *const *(*get) (const AssayResult *, guint *) )
{
  guint n, wanted;
  const char *const *a = get (result, &n), *const *b = get (whole, &wanted);

  g_assert_cmpuint (n, ==, wanted);
  for (guint i = 0; i < n; i++)
    g_assert_cmpstr (a[i], ==, b[i]);
}

static void
assert_same_result (const AssayResult *result, const AssayResult *whole)
{
  guint n, wanted;
  const AssayValue *values = assay_result_get_values (whole, &n);

  for (guint i = 0; i < n; i++)
    {
      g_autofree char *own =
          assay_value_format (assay_result_find_value (result, values[i].name), TRUE);
      g_autofree char *alone = assay_value_format (&values[i], TRUE);

      g_assert_cmpstr (own, ==, alone);
    }
  g_assert_cmpuint (result->rows_dropped[0], ==, whole->rows_dropped[0]);
  assert_same_words (result, whole, assay_result_get_warnings);
  assert_same_words (result, whole, assay_result_get_notes);

  const AssayFigure *const *a = assay_result_get_figures (result, &n);
  const AssayFigure *const *b = assay_result_get_figures (whole, &wanted);

  g_assert_cmpuint (n, ==, wanted);
  for (guint i = 0; i < n; i++)
    assert_same_figure (a[i], b[i]);
}

/* The first share has only rows with gaps, and the third is empty. */
static void
test_results (void)
{
  static const char *const settings[] = {
    "device=cpu k=2..4 restarts=2",
    "device=cpu columns=x,y,z scale=true method=fuzzy k=3 restarts=2 silhouette-rows=90",
    "device=cpu columns=x,z method=bisecting k=3..5 init=first",
    "device=cpu columns=z k=2 restarts=1",
  };
  g_autoptr (AssayInput) input = make_groups (500);

  for (gsize s = 0; s < G_N_ELEMENTS (settings); s++)
    {
      g_autoptr (AssayResult) whole = must_run ("cluster", input, settings[s]);
      g_auto (Shares) shares = { input, (gsize[]){ 0, 7, 301, 301, 500 }, settings[s] };
      guint n;
      const AssayNamedTable *tables = assay_result_get_tables (whole, &n);

      g_assert_cmpint (has_warning (whole, "“t” looks like a row number"), ==, s == 0);
      g_assert_true (run_ranks (RANKS, run_share, &shares));
      for (guint rank = 0; rank < RANKS; rank++)
        assert_same_result (shares.results[rank], whole);
      for (guint t = 0; t < n; t++)
        assert_same_table (&shares, &tables[t]);

      g_autoptr (AssayResult) unshared = must_run_on_ranks (3, "cluster", input, settings[s]);

      assert_same_result (unshared, whole);
      g_assert_cmpstr (assay_result_find_difference (unshared, whole), ==, NULL);
    }
}

static void
test_sampled_scatter (void)
{
  g_autoptr (AssayInput) input = make_groups (130000);
  g_auto (Shares) shares = { input, (gsize[]){ 0, 100, 70000, 90000, 130000 },
                             "device=cpu columns=t,x k=3 init=first silhouette-rows=50" };
  guint n;

  g_assert_true (run_ranks (RANKS, run_share, &shares));

  const AssayLayer *points =
      assay_figure_get_layers (*assay_result_get_figures (shares.results[0], &n), 0, &n);

  g_assert_cmpuint (assay_column_get_rows (points->x), ==, 100000);
  g_assert_cmpuint (assay_column_get_count (points->rows, 99999), >, 129990);
  for (gsize i = 0; i < 100000; i++)
    g_assert_cmpfloat (assay_column_get_number (points->x, i) + 1, ==,
                       assay_column_get_number (points->rows, i));

  const char *const *notes = assay_result_get_notes (shares.results[0], &n);

  assert_contains (notes[n - 1], "scatter plot shows a sample");
}

/* Every rank refuses for the same reason, though its own rows would not tell. */
static void
test_refusals (void)
{
  static const Refusal refusals[] = {
    { "columns=x k=4", ASSAY_ERROR_INPUT, "number only 3" },
    { "columns=x,none k=1", ASSAY_ERROR_INPUT, "no values in “none”" },
    { "columns=early,late k=1", ASSAY_ERROR_INPUT, "No row is left: each" },
  };
  g_autoptr (AssayInput) input = make_input (
      4, "x", (double[]){ 1, 2, 1, 3 }, "none", (double[]){ NAN, NAN, NAN, NAN }, "early",
      (double[]){ 1, 2, NAN, NAN }, "late", (double[]){ NAN, NAN, 1, 2 }, NULL);

  for (const Refusal *r = refusals; r < refusals + G_N_ELEMENTS (refusals); r++)
    {
      g_auto (Shares) shares = { input, (gsize[]){ 0, 1, 2, 3, 4 }, r->settings };

      g_assert_false (run_ranks (RANKS, run_share, &shares));
      for (guint rank = 0; rank < RANKS; rank++)
        {
          g_assert_error (shares.errors[rank], ASSAY_ERROR, (int) r->code);
          assert_contains (shares.errors[rank]->message, r->words);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/cluster/shares/results", test_results);
  g_test_add_func ("/cluster/shares/sampled-scatter", test_sampled_scatter);
  g_test_add_func ("/cluster/shares/refusals", test_refusals);
  return g_test_run ();
}
