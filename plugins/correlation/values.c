/* The result's values, and the defaults that were taken. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "study.h"

/* One that does not apply is kept out of sight, and is undefined in files. */
static void
add_count_if (AssayResult *result, gboolean applies, const char *name, const char *label,
              guint64 count)
{
  if (applies)
    assay_result_add_count (result, name, label, count);
  else
    assay_result_add_number (result, name, NULL, NAN);
}

static void
add_sizes (const Study *study)
{
  static const char *const names[N_SLOTS] = { "n_data", "n_data2", "n_randoms", "n_randoms2" };
  const guint inputs[N_SLOTS] = { 0, 1, study->params->randoms.index,
                                  study->params->randoms2.index };

  assay_result_begin_section (study->result, _ ("Rows Used"));
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    {
      const Catalogue *catalogue = study->catalogues[slot];

      add_count_if (study->result, catalogue != NULL, names[slot], slot_get_title (slot),
                    catalogue != NULL ? catalogue->n : 0);
      if (catalogue != NULL && catalogue->dropped > 0)
        assay_result_set_rows_dropped (study->result, inputs[slot], catalogue->dropped);
    }
}

/* For files. People read the notes, which cover every catalogue. */
static void
add_columns (const Study *study)
{
  static const char *const names[] = { "ra_column", "dec_column", "z_column", "weight_column" };

  for (Role role = 0; role <= ROLE_WEIGHT; role++)
    {
      const AssayColumn *column = study->catalogues[SLOT_DATA]->layout.columns[role];

      if (column != NULL)
        assay_result_add_text (study->result, names[role], NULL, assay_column_get_name (column));
      else
        assay_result_add_number (study->result, names[role], NULL, NAN);
    }
}

void
values_add (const Study *study)
{
  AssayResult *result = study->result;
  const Binning *binning = study->binning;
  const CorrelationCount *dd = study_find_count (study, TERM_DD);
  guint64 total = 0;

  for (gsize cell = 0; cell < dd->cells; cell++)
    total += dd->counts[cell];

  add_sizes (study);
  assay_result_begin_section (result, _ ("Pairs"));
  assay_result_add_count (result, "dd_total", _ ("Pairs of data in range"), total);
  if (study->w != NULL)
    assay_result_add_text (result, "error_method", _ ("Errors"),
                           study->n_patches > 0 ? "jackknife" : "poisson");
  else
    assay_result_add_number (result, "error_method", NULL, NAN);
  add_count_if (result, study->n_patches > 0, "patches", _ ("Patches"), study->n_patches);
  add_columns (study);

  assay_result_set_parameter (result, "min", binning->edges[0]);
  assay_result_set_parameter (result, "max", binning->edges[binning->bins.n]);
  assay_result_set_parameter (result, "bins", binning->bins.n);
}
