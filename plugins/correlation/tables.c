/* The result's tables. Only the covariance can be large. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "study.h"

static const char *const term_names[N_TERMS] = {
  "dd", "dr", "rd", "rr", "ddd", "ddr", "drr", "rrr"
};

static double *
add_numbers (AssayTable *table, const char *name, const char *unit, gsize rows)
{
  double *cells = g_new (double, rows);

  assay_table_add (table, assay_column_new_numbers (name, unit, cells, rows));
  return cells;
}

static guint64 *
add_counts (AssayTable *table, const char *name, const guint64 *counts, gsize rows)
{
  guint64 *cells = counts ? g_memdup2 (counts, rows * sizeof (guint64)) : g_new (guint64, rows);

  assay_table_add (table, assay_column_new_counts (name, cells, rows));
  return cells;
}

static gboolean
has_weights (const Study *study)
{
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    if (study->catalogues[slot] != NULL && study->catalogues[slot]->points.weights != NULL)
      return TRUE;
  return FALSE;
}

/* The counts, the two estimates made from them if there are any, and then the weighted counts. */
static void
add_outcome (AssayTable *table, const Study *study, CorrelationShape shape,
             const AssayColumn *estimate, const AssayColumn *other_estimate)
{
  for (guint t = 0; t < study->n_terms; t++)
    if (study->counts[t].shape == shape)
      add_counts (table, term_names[study->terms[t].name], study->counts[t].counts,
                  study->counts[t].cells);
  if (estimate != NULL)
    {
      assay_table_add (table, assay_column_ref (estimate));
      assay_table_add (table, assay_column_ref (other_estimate));
    }

  for (guint t = 0; t < study->n_terms; t++)
    if (study->counts[t].shape == shape && has_weights (study))
      {
        const CorrelationCount *count = &study->counts[t];
        g_autofree char *name = g_strconcat (term_names[study->terms[t].name], "_weighted", NULL);
        double *sums = g_memdup2 (count->sums, count->cells * sizeof (double));

        assay_table_add (table, assay_column_new_numbers (name, NULL, sums, count->cells));
      }
}

static void
add_correlation (const Study *study)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  const Binning *binning = study->binning;
  const char *unit = angle_units[binning->unit].symbol;
  const gsize rows = correlation_pair_cells (&binning->bins), depth = MAX (binning->bins.n_dz, 1);
  double *low = add_numbers (table, "theta_low", unit, rows);
  double *high = add_numbers (table, "theta_high", unit, rows);
  double *centre = add_numbers (table, "theta", unit, rows);

  for (gsize row = 0; row < rows; row++)
    {
      low[row] = binning->edges[row / depth];
      high[row] = binning->edges[row / depth + 1];
      centre[row] = binning->centres[row / depth];
    }
  if (binning->bins.n_dz > 0)
    {
      unit = assay_column_get_unit (study->catalogues[SLOT_DATA]->layout.columns[ROLE_Z]);
      low = add_numbers (table, "dz_low", unit, rows);
      high = add_numbers (table, "dz_high", unit, rows);
      for (gsize row = 0; row < rows; row++)
        {
          low[row] = binning->dz_edges[row % depth];
          high[row] = binning->dz_edges[row % depth + 1];
        }
    }
  add_outcome (table, study, CORRELATION_PAIRS, study->w, study->w_error);
  assay_result_add_table (study->result, "correlation", _ ("Pairs"), table);
}

static void
add_triangles (const Study *study)
{
  static const char *const bin_names[] = { "bin1", "bin2", "bin3" };
  static const char *const theta_names[] = { "theta1", "theta2", "theta3" };
  g_autoptr (AssayTable) table = assay_table_new ();
  const Binning *binning = study->binning;
  const guint n = binning->bins.n;
  const gsize rows = correlation_triangle_cells (n);
  guint64 *bins[3];
  gsize row = 0;

  for (int side = 0; side < 3; side++)
    bins[side] = add_counts (table, bin_names[side], NULL, rows);
  for (guint a = 0; a < n; a++)
    for (guint b = a; b < n; b++)
      for (guint c = b; c < n; c++, row++)
        bins[0][row] = a, bins[1][row] = b, bins[2][row] = c;

  for (int side = 0; side < 3; side++)
    {
      double *thetas =
          add_numbers (table, theta_names[side], angle_units[binning->unit].symbol, rows);

      for (gsize k = 0; k < row; k++)
        thetas[k] = binning->centres[bins[side][k]];
    }
  add_outcome (table, study, CORRELATION_TRIANGLES, study->zeta, study->q);
  assay_result_add_table (study->result, "triangles", _ ("Triangles"), table);
}

static gboolean
add_covariance (const Study *study, GError **error)
{
  const gsize n = study->counts[0].cells;
  g_autoptr (AssayTable) table = assay_table_new ();

  for (int across = 0; across < 2; across++)
    {
      guint64 *places = assay_new (guint64, n * n, _ ("the results of so many bins"), error);

      if (places == NULL)
        return FALSE;
      for (gsize row = 0; row < n; row++)
        for (gsize column = 0; column < n; column++)
          places[row * n + column] = across ? column : row;
      assay_table_add (table, assay_column_new_counts (across ? "column" : "row", places, n * n));
    }
  assay_table_add (table, assay_column_ref (study->covariance));
  assay_result_add_table (study->result, "covariance", _ ("Covariance"), table);
  return TRUE;
}

static void
add_patches (const Study *study)
{
  static const char *const names[N_SLOTS] = { "n_data", "n_data2", "n_randoms", "n_randoms2" };
  g_autoptr (AssayTable) table = assay_table_new ();
  double *labels = add_numbers (table, "patch", NULL, study->n_patches);

  for (guint patch = 0; patch < study->n_patches; patch++)
    labels[patch] = study->patch_labels[patch];
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    if (study->catalogues[slot] != NULL)
      add_counts (table, names[slot], study->weighings[slot].sizes, study->n_patches);
  assay_result_add_table (study->result, "patches", _ ("Patches"), table);
}

gboolean
tables_add (const Study *study, GError **error)
{
  if (study->params->kind == KIND_THREE_POINT)
    add_triangles (study);
  add_correlation (study);
  if (study->n_patches == 0)
    return TRUE;
  add_patches (study);
  return add_covariance (study, error);
}
