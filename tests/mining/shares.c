#include "shares.h"

#include "base/random.h"
#include "data/column-private.h"
#include "data/share.h"
#include "engine/result-private.h"
#include "support/ranks.h"

void
shares_clear (Shares *self)
{
  for (guint rank = 0; rank < RANKS; rank++)
    {
      g_clear_pointer (&self->results[rank], assay_result_unref);
      g_clear_error (&self->errors[rank]);
    }
}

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
    assay_registry_find (self->plugin, NULL),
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

gboolean
shares_run (Shares *self)
{
  return run_ranks (RANKS, run_share, self);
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

AssayResult *
assert_same_on_ranks (const char *plugin, const AssayInput *input, const gsize *cuts,
                      const char *settings)
{
  AssayResult *whole = must_run (plugin, input, settings);
  g_auto (Shares) shares = { plugin, input, cuts, settings };
  guint n;
  const AssayNamedTable *tables = assay_result_get_tables (whole, &n);

  g_assert_true (shares_run (&shares));
  for (guint rank = 0; rank < RANKS; rank++)
    assert_same_result (shares.results[rank], whole);
  for (guint t = 0; t < n; t++)
    assert_same_table (&shares, &tables[t]);

  g_autoptr (AssayResult) unshared = must_run_on_ranks (3, plugin, input, settings);

  assert_same_result (unshared, whole);
  g_assert_cmpstr (assay_result_find_difference (unshared, whole), ==, NULL);
  return whole;
}

void
assert_refused_on_shares (const char *plugin, const AssayInput *input, const gsize *cuts,
                          const Refusal *refusal)
{
  g_auto (Shares) shares = { plugin, input, cuts, refusal->settings };

  g_assert_false (shares_run (&shares));
  for (guint rank = 0; rank < RANKS; rank++)
    {
      g_assert_error (shares.errors[rank], ASSAY_ERROR, (int) refusal->code);
      assert_contains (shares.errors[rank]->message, refusal->words);
    }
}

void
draw_cuts (guint64 seed, gsize rows, gsize cuts[RANKS + 1])
{
  cuts[0] = 0;
  cuts[RANKS] = rows;
  for (guint rank = 1; rank < RANKS; rank++)
    {
      const gsize least = cuts[rank - 1];
      const gsize any = least + assay_random (seed, rank) % ((rows - least) * 2 / 3 + 1);
      const gsize choices[] = { least, MAX (any / 4096 * 4096, least), any, any, any };

      cuts[rank] = choices[assay_random (seed, RANKS + rank) % G_N_ELEMENTS (choices)];
    }
}
