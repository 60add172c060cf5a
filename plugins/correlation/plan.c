/* What a run will read and count, and what that will cost, before any of it is done. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/select.h"
#include "correlation/estimate.h"
#include "data/input.h"
#include "study.h"

/* The rows whose separations tell how crowded a catalogue is. */
#define SAMPLE_ROWS 96
#define SAMPLE_PAIRS (SAMPLE_ROWS * (SAMPLE_ROWS - 1) / 2)

const char *
slot_get_title (Slot slot)
{
  static const char *const titles[N_SLOTS] = { N_ ("Data"), N_ ("Second data"), N_ ("Randoms"),
                                               N_ ("Second randoms") };

  return _ (titles[slot]);
}

CorrelationShape
term_get_shape (const Term *term)
{
  return term->name >= TERM_DDD ? CORRELATION_TRIANGLES : CORRELATION_PAIRS;
}

int
term_get_order (const Term *term)
{
  return (term_get_shape (term) == CORRELATION_TRIANGLES ? 3 : 2) - (term->second != SLOT_NONE);
}

gboolean
plan_check_options (const AssayCall *call, GError **error)
{
  const Params *params = call->params;
  const gboolean by_column = params->columns[ROLE_PATCH].n > 0;

  if (call->n_tables > 1 && params->kind == KIND_THREE_POINT)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--kind three-point takes one catalogue of data, not two. Give randoms "
                          "with --randoms."));
  if (params->randoms2.path != NULL && call->n_tables < 2)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--randoms2 is for the second catalogue of a cross-correlation, and "
                          "there is only one."));
  if (params->randoms2.path != NULL && !params_have_randoms (params))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--randoms2 needs --randoms, for the first catalogue."));
  if ((by_column || params->patches != ASSAY_UNSET) && !params_have_randoms (params))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--%s needs randoms. Give --randoms or --random-box."),
                       by_column ? "patch-column" : "patches");
  if (by_column && params->random_box.n > 0)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--patch-column needs labels on the randoms too, and those of "
                          "--random-box have none. Use --patches instead."));
  return randoms_check_box (params, error);
}

const AssayTable *
plan_get_table (const AssayCall *call, Slot slot)
{
  const Params *params = call->params;

  if (slot <= SLOT_DATA2)
    return slot < call->n_tables ? call->tables[slot] : NULL;

  const AssayInput *input = slot == SLOT_RANDOMS ? params->randoms.input : params->randoms2.input;
  return input != NULL ? assay_input_get_table (input) : NULL;
}

guint
plan_list_terms (const AssayCall *call, Term terms[N_TERMS])
{
  const Params *params = call->params;
  const gboolean cross = call->n_tables > 1, has_randoms = params_have_randoms (params);
  const gboolean shared = params->randoms2.path == NULL;
  guint n = 0;

  terms[n++] = (Term){ TERM_DD, SLOT_DATA, cross ? SLOT_DATA2 : SLOT_NONE };
  if (has_randoms)
    {
      terms[n++] = (Term){ TERM_DR, SLOT_DATA, shared ? SLOT_RANDOMS : SLOT_RANDOMS2 };
      if (cross)
        terms[n++] = (Term){ TERM_RD, SLOT_RANDOMS, SLOT_DATA2 };
      terms[n++] = (Term){ TERM_RR, SLOT_RANDOMS, shared ? SLOT_NONE : SLOT_RANDOMS2 };
    }
  if (params->kind != KIND_THREE_POINT)
    return n;

  terms[n++] = (Term){ TERM_DDD, SLOT_DATA, SLOT_NONE };
  if (has_randoms)
    {
      terms[n++] = (Term){ TERM_DDR, SLOT_DATA, SLOT_RANDOMS };
      terms[n++] = (Term){ TERM_DRR, SLOT_RANDOMS, SLOT_DATA };
      terms[n++] = (Term){ TERM_RRR, SLOT_RANDOMS, SLOT_NONE };
    }
  return n;
}

static CorrelationSample
take_sample (const Layout *layout, gsize rows, const CorrelationBins *bins,
             double chords[SAMPLE_PAIRS])
{
  const gsize wanted = MIN (rows, SAMPLE_ROWS);
  double ra[SAMPLE_ROWS] = { 0 }, dec[SAMPLE_ROWS] = { 0 }, z[SAMPLE_ROWS] = { 0 };
  gsize n = 0, pairs = 0, close_in_z = 0;

  for (gsize k = 0; k < wanted; k++)
    {
      const gsize row = k * rows / wanted;

      ra[n] = columns_get_cell (layout->columns[ROLE_RA], row)
              * angle_unit_radians (layout->units[ROLE_RA]);
      dec[n] = columns_get_cell (layout->columns[ROLE_DEC], row)
               * angle_unit_radians (layout->units[ROLE_DEC]);
      z[n] = bins->n_dz > 0 ? columns_get_cell (layout->columns[ROLE_Z], row) : 0;
      n += isfinite (ra[n]) && isfinite (dec[n]);
    }
  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j < i; j++, pairs++)
      {
        const double squared =
            correlation_squared_chord (dec[i] - dec[j])
            + cos (dec[i]) * cos (dec[j]) * correlation_squared_chord (ra[i] - ra[j]);

        chords[pairs] = sqrt (fmax (squared, 0));
        close_in_z += bins->n_dz == 0 || fabs (z[i] - z[j]) < bins->dz_edges[bins->n_dz];
      }
  assay_sort (chords, pairs);
  return (CorrelationSample){ chords, pairs, ((double) close_in_z + 1) / ((double) pairs + 1) };
}

AssayCost
study_estimate (const AssayCall *call)
{
  /* No GPU is started for a run that will be refused. */
  const AssayCost refused = { 0, INFINITY };
  const Params *params = call->params;
  g_autofree Binning *binning = binning_new (params, NULL);
  gsize rows[N_SLOTS + 1] = { 0 };
  Layout layouts[N_SLOTS + 1] = { 0 };

  if (binning == NULL || !plan_check_options (call, NULL))
    return refused;
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    {
      const AssayTable *table = plan_get_table (call, slot);

      if (table != NULL && !columns_find (&layouts[slot], table, params, NULL))
        return refused;
      rows[slot] = table != NULL ? assay_table_get_rows (table) : 0;
    }
  if (params->random_box.n > 0)
    {
      const double n = params->random_factor * (double) rows[SLOT_DATA];

      if (n > MOST_GENERATED_RANDOMS)
        return refused;
      rows[SLOT_RANDOMS] = (gsize) n;
    }

  double chords[SAMPLE_PAIRS];
  const CorrelationSample sample =
      take_sample (&layouts[SLOT_DATA], rows[SLOT_DATA], &binning->bins, chords);
  Term terms[N_TERMS];
  const guint n_terms = plan_list_terms (call, terms);
  AssayCost sum = correlation_estimate_sorting (rows[SLOT_DATA] + rows[SLOT_DATA2]
                                                + rows[SLOT_RANDOMS] + rows[SLOT_RANDOMS2]);

  for (const Term *term = terms; term < terms + n_terms; term++)
    {
      const AssayCost cost = correlation_estimate (
          term_get_shape (term), &binning->bins, &sample, rows[term->first], rows[term->second],
          layouts[term->first].columns[ROLE_WEIGHT] || layouts[term->second].columns[ROLE_WEIGHT]);

      sum = (AssayCost){ sum.cpu_seconds + cost.cpu_seconds, sum.gpu_seconds + cost.gpu_seconds };
    }
  return sum;
}
