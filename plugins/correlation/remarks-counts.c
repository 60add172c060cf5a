/* How to read the counts and estimates, and what looks wrong with them. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "study.h"

static gsize
count_empty_cells (const CorrelationCount *count)
{
  gsize empty = 0;

  for (gsize cell = 0; cell < count->cells; cell++)
    empty += count->counts[cell] == 0;
  return empty;
}

static void
check_patches (const Study *study)
{
  const gsize cells = study->counts[0].cells;
  const double *w = assay_column_peek (study->w), *errors = assay_column_peek (study->w_error);
  guint empty = 0;
  gsize without_error = 0;

  for (guint patch = 0; patch < study->n_patches; patch++)
    {
      gboolean lacks_rows = FALSE;

      for (Slot slot = 0; slot < N_SLOTS; slot++)
        lacks_rows |= study->catalogues[slot] != NULL && study->weighings[slot].sizes[patch] == 0;
      empty += lacks_rows;
    }
  for (gsize cell = 0; cell < cells; cell++)
    without_error += !isnan (w[cell]) && isnan (errors[cell]);

  if (study->n_patches <= cells)
    assay_result_warn (study->result,
                       _ ("%u patches are too few for %zu bins: the error bars are noisy, and the "
                          "covariance cannot be inverted. Use more patches than bins."),
                       study->n_patches, cells);
  if (empty > 0)
    assay_result_warn (study->result,
                       _ ("Some catalogue has no rows in %u of %u patches, so the jackknife may "
                          "misjudge the errors. See the table of patches."),
                       empty, study->n_patches);
  if (without_error > 0)
    assay_result_warn (study->result,
                       _ ("The error is undefined in %zu of %zu bins, because w is so without one "
                          "of the patches. Use more randoms, or wider bins."),
                       without_error, cells);
}

static void
check_estimates (const Study *study)
{
  const CorrelationCount *rr = study_find_count (study, TERM_RR);
  const gsize empty = count_empty_cells (rr);

  if (empty > 0)
    assay_result_warn (
        study->result,
        _ ("There is no pair of randoms in %zu of %zu bins, so w is undefined there. Use more "
           "randoms, or bring --min and --max within the field's scales."),
        empty, rr->cells);
  if (study->n_patches > 0)
    check_patches (study);
  else
    assay_result_note (study->result, _ ("The errors of w are Poisson's, which are too small on "
                                         "large scales. --patches gives jackknife errors."));
  if (study->zeta != NULL)
    assay_result_note (study->result, _ ("ζ and Q have no errors, and are undefined where no "
                                         "triangle of randoms has such sides."));
}

void
remarks_on_counts (const Study *study)
{
  const CorrelationCount *dd = study_find_count (study, TERM_DD);
  const Binning *binning = study->binning;

  if (count_empty_cells (dd) == dd->cells)
    assay_result_warn (study->result,
                       _ ("No pair of the data falls in any bin from %s to %s %s. Check --min, "
                          "--max and --sep-units."),
                       assay_format_rounded (binning->edges[0], 6).text,
                       assay_format_rounded (binning->edges[binning->bins.n], 6).text,
                       _ (angle_units[binning->unit].plural));
  if (study->params->kind == KIND_THREE_POINT)
    assay_result_note (study->result, _ ("The table of triangles holds every shape. The "
                                         "equilateral ones are its rows with three equal bins."));

  if (study->w != NULL)
    check_estimates (study);
  else
    assay_result_warn (study->result, _ ("With no randoms, only the data were counted. For a "
                                         "correlation function, give --randoms or --random-box."));
}
