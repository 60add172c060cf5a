/* From counts to w, its errors, ζ and Q. NaN stands for undefined throughout. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "base/shared.h"
#include "study.h"

/* Products of deviations that a thread adds up at a time. */
#define PRODUCTS_IN_A_PIECE (1 << 20)

static double
divide (double numerator, double divisor)
{
  const double quotient = numerator / divisor;

  return isfinite (quotient) ? quotient : NAN;
}

const CorrelationCount *
study_find_count (const Study *self, TermName name)
{
  for (guint t = 0; t < self->n_terms; t++)
    if (self->terms[t].name == name)
      return &self->counts[t];
  return NULL;
}

static double
get_norm (const Study *self, Slot slot, int order, int patch)
{
  if (slot == SLOT_NONE)
    return 1;

  const Weighing *weighing = &self->weighings[slot];
  return (patch == WHOLE_SAMPLE ? &weighing->whole : &weighing->without[patch])->of_order[order];
}

double
study_normalise (const Study *self, TermName name, gsize cell, int patch)
{
  const CorrelationCount *count = study_find_count (self, name);
  const Term *term = &self->terms[count - self->counts];
  const double sum =
      patch == WHOLE_SAMPLE ? count->sums[cell] : count->sums_without[patch * count->cells + cell];

  return divide (sum, get_norm (self, term->first, term_get_order (term), patch)
                          * get_norm (self, term->second, 1, patch));
}

static double
estimate_w (const Study *study, Estimator estimator, gsize cell, int patch)
{
  const double dd = study_normalise (study, TERM_DD, cell, patch);
  const double rr = study_normalise (study, TERM_RR, cell, patch);

  if (estimator == ESTIMATOR_NATURAL)
    return divide (dd, rr) - 1;

  const double dr = study_normalise (study, TERM_DR, cell, patch);

  if (study->catalogues[SLOT_DATA2] == NULL)
    return divide (dd - 2 * dr + rr, rr);
  return divide (dd - dr - study_normalise (study, TERM_RD, cell, patch) + rr, rr);
}

/* Makes a column, and gives its cells to be filled. */
static double *
add_column (AssayColumn **column, const char *name, gsize rows, GError **error)
{
  double *cells = assay_new (double, rows, _ ("the results of so many bins"), error);

  if (cells != NULL)
    *column = assay_column_new_numbers (name, NULL, cells, rows);
  return cells;
}

typedef struct
{
  const Study *study;
  gsize cells, rows_in_a_piece;
  double *deviations; /* [patches][cells]: each w without a patch, less their mean. */
  double *covariance;
} Jackknife;

static gboolean
leave_out (gpointer data, gsize patch, guint thread, GError **error)
{
  const Jackknife *self = data;

  for (gsize cell = 0; cell < self->cells; cell++)
    self->deviations[patch * self->cells + cell] =
        estimate_w (self->study, self->study->params->estimator, cell, (int) patch);
  return TRUE;
}

static void
subtract_means (const Jackknife *self)
{
  const gsize patches = self->study->n_patches;
  g_autofree double *sums = g_new0 (double, self->cells);

  for (gsize patch = 0; patch < patches; patch++)
    for (gsize cell = 0; cell < self->cells; cell++)
      sums[cell] += self->deviations[patch * self->cells + cell];
  for (gsize patch = 0; patch < patches; patch++)
    for (gsize cell = 0; cell < self->cells; cell++)
      self->deviations[patch * self->cells + cell] -= sums[cell] / (double) patches;
}

static gboolean
covary_rows (gpointer data, gsize piece, guint thread, GError **error)
{
  const Jackknife *self = data;
  const gsize patches = self->study->n_patches, cells = self->cells;
  const gsize end = MIN ((piece + 1) * self->rows_in_a_piece, cells);

  for (gsize i = piece * self->rows_in_a_piece; i < end; i++)
    {
      double *restrict row = self->covariance + i * cells;

      for (gsize patch = 0; patch < patches; patch++)
        {
          const double *restrict deviations = self->deviations + patch * cells;

          for (gsize j = 0; j < cells; j++)
            row[j] += deviations[i] * deviations[j];
        }
      for (gsize j = 0; j < cells; j++)
        row[j] = divide (row[j] * (double) (patches - 1), (double) patches);
    }
  return TRUE;
}

static gboolean
run_jackknife (Study *study, double *errors, GError **error)
{
  const gsize cells = study->counts[0].cells, patches = study->n_patches;
  g_autofree double *deviations = assay_new (double, patches *cells, _ ("the jackknife"), error);
  Jackknife jackknife = { study, cells, PRODUCTS_IN_A_PIECE / (patches * cells + 1) + 1,
                          deviations };

  if (deviations == NULL)
    return FALSE;
  assay_job_rename_stage (study->job, _ ("Estimating the covariance"));
  jackknife.covariance = add_column (&study->covariance, "value", cells * cells, error);
  if (jackknife.covariance == NULL
      || !assay_job_for_each (study->job, patches, 0, leave_out, &jackknife, error))
    return FALSE;
  subtract_means (&jackknife);
  if (!assay_job_for_each (study->job, assay_divide_up (cells, jackknife.rows_in_a_piece), 0,
                           covary_rows, &jackknife, error))
    return FALSE;

  for (gsize cell = 0; cell < cells; cell++)
    errors[cell] = sqrt (jackknife.covariance[cell * cells + cell]);
  return TRUE;
}

static gboolean
estimate_pairs (Study *study, GError **error)
{
  const CorrelationCount *dd = study_find_count (study, TERM_DD);
  double *w = add_column (&study->w, "w", dd->cells, error);
  double *errors = w != NULL ? add_column (&study->w_error, "w_error", dd->cells, error) : NULL;

  if (errors == NULL)
    return FALSE;
  for (gsize cell = 0; cell < dd->cells; cell++)
    {
      w[cell] = estimate_w (study, study->params->estimator, cell, WHOLE_SAMPLE);
      errors[cell] = divide (fabs (1 + w[cell]), sqrt ((double) dd->counts[cell]));
    }
  return study->n_patches == 0 || run_jackknife (study, errors, error);
}

static double
estimate_zeta (const Study *study, gsize cell)
{
  const double ddd = study_normalise (study, TERM_DDD, cell, WHOLE_SAMPLE);
  const double ddr = study_normalise (study, TERM_DDR, cell, WHOLE_SAMPLE);
  const double drr = study_normalise (study, TERM_DRR, cell, WHOLE_SAMPLE);
  const double rrr = study_normalise (study, TERM_RRR, cell, WHOLE_SAMPLE);

  return divide (ddd - 3 * ddr + 3 * drr - rrr, rrr);
}

static gboolean
estimate_triangles (Study *study, GError **error)
{
  const guint bins = study->binning->bins.n;
  const gsize cells = correlation_triangle_cells (bins);
  double *zeta = add_column (&study->zeta, "zeta", cells, error);
  double *q = zeta != NULL ? add_column (&study->q, "q", cells, error) : NULL;
  double w[CORRELATION_MAX_TRIANGLE_BINS];
  gsize cell = 0;

  if (q == NULL)
    return FALSE;
  for (guint k = 0; k < bins; k++)
    w[k] = estimate_w (study, ESTIMATOR_LANDY_SZALAY, k, WHOLE_SAMPLE);
  for (guint a = 0; a < bins; a++)
    for (guint b = a; b < bins; b++)
      for (guint c = b; c < bins; c++, cell++)
        {
          zeta[cell] = estimate_zeta (study, cell);
          q[cell] = divide (zeta[cell], w[a] * w[b] + w[b] * w[c] + w[c] * w[a]);
        }
  return TRUE;
}

gboolean
estimators_run (Study *study, GError **error)
{
  return study->catalogues[SLOT_RANDOMS] == NULL
         || (estimate_pairs (study, error)
             && (study->params->kind != KIND_THREE_POINT || estimate_triangles (study, error)));
}
