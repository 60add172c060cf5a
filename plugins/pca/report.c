/* The values, tables and warnings of the components. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "base/memory.h"
#include "columns.h"
#include "numbering.h"
#include "preparation.h"
#include "study.h"

/* Of the largest variance; below it, few digits are left. */
#define LEAST_SOUND_SHARE 1e-10

#define ENOUGH_SHARE 0.9

static AssayColumn *
new_component_column (gsize c, double *values, gsize rows)
{
  g_autofree char *name = g_strdup_printf ("pc%zu", c + 1);

  return assay_column_new_numbers (name, NULL, values, rows);
}

static void
add_components (const Pca *pca, AssayResult *result)
{
  static const char *const names[] = { "variance", "sd", "proportion", "cumulative" };
  g_autoptr (AssayTable) table = assay_table_new ();
  guint64 *numbers = g_new (guint64, pca->k);
  double *values[G_N_ELEMENTS (names)];
  long double sum = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    values[i] = g_new (double, pca->k);
  for (gsize c = 0; c < pca->k; c++)
    {
      sum += pca->variances[c];
      numbers[c] = c + 1;
      values[0][c] = pca->variances[c];
      values[1][c] = sqrt (pca->variances[c]);
      values[2][c] = MIN (pca->variances[c] / pca->total_variance, 1);
      values[3][c] = MIN ((double) (sum / pca->total_variance), 1);
    }

  assay_table_add (table, assay_column_new_counts ("component", numbers, pca->k));
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assay_table_add (table, assay_column_new_numbers (names[i], NULL, values[i], pca->k));
  assay_result_add_table (result, "components", _ ("Components"), table);
}

static gboolean
add_loadings (const Study *study, GError **error)
{
  const gsize d = study->pca->d, k = study->pca->k;
  g_autoptr (AssayTable) table = assay_table_new ();

  if (!assay_memory_check ((double) (d * k) * sizeof (double), _ ("the loadings"), error))
    return FALSE;
  assay_table_add (table, mining_make_names_column ("column", study->columns));
  for (gsize c = 0; c < k; c++)
    assay_table_add (
        table,
        new_component_column (c, g_memdup2 (study->pca->loadings + c * d, d * sizeof (double)), d));
  assay_result_add_table (study->result, "loadings", _ ("Loadings"), table);
  return TRUE;
}

static gboolean
add_scores (const Study *study, GError **error)
{
  const gsize n = study->rows->n;
  g_autoptr (AssayTable) table = assay_table_new ();
  AssayColumn *numbers = mining_number_rows (study->rows, study->job, error);

  if (numbers == NULL)
    return FALSE;
  assay_table_add (table, numbers);
  for (gsize c = 0; c < study->pca->k; c++)
    assay_table_add (table, new_component_column (c, g_steal_pointer (&study->pca->scores[c]), n));
  assay_result_add_row_table (study->result, "scores", C_ ("principal components", "Scores"),
                              table);
  return TRUE;
}

/* What --apply needs besides the loadings. */
static void
add_preparation (const Study *study)
{
  const gsize d = study->rows->d;

  if (study->rows->scaled)
    {
      mining_add_scaling (study->result, study->columns, study->rows);
      return;
    }

  g_autoptr (AssayTable) table = assay_table_new ();
  double *means = g_memdup2 (study->pca->centre, d * sizeof (double));

  assay_table_add (table, mining_make_names_column ("column", study->columns));
  assay_table_add (table, assay_column_new_numbers ("mean", NULL, means, d));
  assay_result_add_table (study->result, "centre", _ ("Centre"), table);
}

static void
warn_of_rounding (const Study *study)
{
  const Pca *pca = study->pca;
  gsize sound = 1;

  while (sound < pca->k && pca->variances[sound] >= LEAST_SOUND_SHARE * pca->variances[0])
    sound++;
  if (sound < pca->k)
    assay_result_warn (study->result,
                       _ ("From PC%zu on, the variance is below 1e-10 of the largest and may be "
                          "only rounding: some columns are constant, follow from others or are far "
                          "narrower. Set --components to %zu to leave these out."),
                       sound + 1, sound);
}

static void
note_enough (AssayResult *result)
{
  const AssayTable *table = assay_result_find_table (result, "components");
  const double *shares = assay_column_peek (assay_table_find (table, "cumulative", NULL));
  gsize n = 1;

  while (n < assay_table_get_rows (table) && shares[n - 1] < ENOUGH_SHARE)
    n++;
  assay_result_note (result,
                     g_dngettext (GETTEXT_PACKAGE, "%zu component holds %s%% of the variance.",
                                  "%zu components hold %s%% of the variance.", n),
                     n, assay_format_rounded (100 * shares[n - 1], 3).text);
}

gboolean
report_add (const Study *study, GError **error)
{
  AssayResult *result = study->result;

  mining_add_sizes (result, study->rows);
  assay_result_add_count (result, "components", _ ("Components"), study->pca->k);
  assay_result_add_number (result, "total_variance", _ ("Total variance"),
                           study->pca->total_variance);
  if (study->params->apply.path == NULL)
    warn_of_rounding (study);

  add_components (study->pca, result);
  note_enough (result);
  if (!add_loadings (study, error) || !add_scores (study, error))
    return FALSE;
  add_preparation (study);
  return TRUE;
}
