#include "study.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "base/memory.h"
#include "figures.h"

static void
study_clear (Study *self)
{
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    {
      g_clear_pointer (&self->catalogues[slot], catalogue_free);
      weighing_clear (&self->weighings[slot]);
    }
  for (guint t = 0; t < self->n_terms; t++)
    correlation_count_clear (&self->counts[t]);
  g_clear_pointer (&self->binning, g_free);
  g_clear_pointer (&self->patch_labels, g_free);
  g_clear_pointer (&self->w, assay_column_unref);
  g_clear_pointer (&self->w_error, assay_column_unref);
  g_clear_pointer (&self->covariance, assay_column_unref);
  g_clear_pointer (&self->zeta, assay_column_unref);
  g_clear_pointer (&self->q, assay_column_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Study, study_clear)

/* Says which file an error is about, unless it is the first. */
static gboolean
blame (Slot slot, GError **error)
{
  if (slot != SLOT_DATA && error != NULL && (*error)->domain == ASSAY_ERROR)
    g_prefix_error (error, "%s: ", slot_get_title (slot));
  return FALSE;
}

static gboolean
check_size (const Study *self, const Catalogue *catalogue, GError **error)
{
  const guint least = self->params->kind == KIND_THREE_POINT ? 3 : 2;

  if (catalogue->n >= least)
    return TRUE;
  if (catalogue->layout.columns[ROLE_RA] == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--random-factor must give at least %u randoms, and gives %zu."), least,
                       catalogue->n);
  if (catalogue->dropped > 0)
    {
      g_autofree char *names = columns_join_names (&catalogue->layout);

      return assay_fail (
          error, ASSAY_ERROR_INPUT,
          _ ("At least %u rows are needed, but only %zu of %s have a value in each of %s."), least,
          catalogue->n, assay_format_count (catalogue->n + catalogue->dropped).text, names);
    }
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("At least %u rows are needed, and the table has %zu."), least,
                     catalogue->n);
}

static gboolean
load_catalogue (Study *self, Slot slot, GError **error)
{
  const AssayTable *table = plan_get_table (self->call, slot);

  if (table == NULL && (slot != SLOT_RANDOMS || self->params->random_box.n == 0))
    return TRUE;

  Catalogue *catalogue = self->catalogues[slot] = g_new0 (Catalogue, 1);

  if (table == NULL)
    return randoms_generate (catalogue, self->catalogues[SLOT_DATA], self->params, self->job, error)
           && check_size (self, catalogue, error);
  return (columns_find (&catalogue->layout, table, self->params, error)
          && catalogue_read (catalogue, self->job, error) && check_size (self, catalogue, error))
         || blame (slot, error);
}

static gboolean
load_catalogues (Study *self, GError **error)
{
  assay_job_set_stage (self->job, _ ("Reading the positions"), 0);
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    if (!load_catalogue (self, slot, error)
        || (self->catalogues[slot] != NULL
            && !catalogue_make_points (self->catalogues[slot], self->job, error)))
      return FALSE;
  return TRUE;
}

static gboolean
make_patches (Study *self, GError **error)
{
  if (self->params->patches == ASSAY_UNSET && self->params->columns[ROLE_PATCH].n == 0)
    return TRUE;

  assay_job_rename_stage (self->job, _ ("Making the patches"));
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    {
      Catalogue *catalogue = self->catalogues[slot];

      if (catalogue == NULL)
        continue;
      catalogue->patches = assay_new (guint32, catalogue->n, _ ("the patches"), error);
      catalogue->points.patches = catalogue->patches;
      if (catalogue->patches == NULL)
        return FALSE;
    }
  if (self->params->patches != ASSAY_UNSET ? !patches_cut (self, error)
                                           : !patches_number_labels (self, error))
    return FALSE;
  self->binning->bins.n_patches = self->n_patches;
  return TRUE;
}

static gboolean
check_norm (const Study *self, Slot slot, int order, GError **error)
{
  static const char *const sums[] = {
    [1] = N_ ("The weights of column “%s” add up to 0"),
    [2] = N_ ("The weights of column “%s”, multiplied in pairs, add up to 0"),
    [3] = N_ ("The weights of column “%s”, multiplied in threes, add up to 0"),
  };

  if (slot == SLOT_NONE || self->weighings[slot].whole.of_order[order] != 0)
    return TRUE;

  const AssayColumn *weights = self->catalogues[slot]->layout.columns[ROLE_WEIGHT];
  g_autofree char *cause = g_strdup_printf (_ (sums[order]), assay_column_get_name (weights));

  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               _ ("%s, so the counts cannot be normalised. Choose other weights, or set --weight "
                  "to none."),
               cause);
  return blame (slot, error);
}

static gboolean
weigh (Study *self, GError **error)
{
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    if (self->catalogues[slot] != NULL
        && !weighing_init (&self->weighings[slot], self->catalogues[slot], self, error))
      return FALSE;
  for (const Term *term = self->terms; term < self->terms + self->n_terms; term++)
    if (!check_norm (self, term->first, term_get_order (term), error)
        || !check_norm (self, term->second, 1, error))
      return FALSE;
  return TRUE;
}

/* Every pair or triple of rows that the term covers, in range or not. */
static double
count_combinations (const Study *self, const Term *term)
{
  const double n = self->catalogues[term->first]->n;
  double combinations = term->second != SLOT_NONE ? self->catalogues[term->second]->n : 1;

  for (int k = 0; k < term_get_order (term); k++)
    combinations *= (n - k) / (k + 1);
  return combinations;
}

static gboolean
count (Study *self, GError **error)
{
  static const char *const stages[N_TERMS] = {
    [TERM_DD] = N_ ("Counting pairs of data"),
    [TERM_DR] = N_ ("Counting pairs of data and randoms"),
    [TERM_RD] = N_ ("Counting pairs of randoms and data"),
    [TERM_RR] = N_ ("Counting pairs of randoms"),
    [TERM_DDD] = N_ ("Counting triangles of data"),
    [TERM_DDR] = N_ ("Counting triangles with one random"),
    [TERM_DRR] = N_ ("Counting triangles with two randoms"),
    [TERM_RRR] = N_ ("Counting triangles of randoms"),
  };
  const CorrelationShape shape = term_get_shape (&self->terms[self->n_terms - 1]);
  double size = 0;

  for (guint t = 0; t < self->n_terms; t++)
    {
      const Term *term = &self->terms[t];

      self->counts[t] = (CorrelationCount){
        term_get_shape (term),
        &self->catalogues[term->first]->points,
        term->second != SLOT_NONE ? &self->catalogues[term->second]->points : NULL,
        _ (stages[term->name]),
      };
      size += term_get_shape (term) == shape ? count_combinations (self, term) : 0;
    }
  assay_job_set_size (self->job, size, shape == CORRELATION_PAIRS ? _ ("pairs") : _ ("triples"));
  return correlation_count (self->job, &self->binning->bins, self->counts, self->n_terms, error);
}

gboolean
study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  g_auto (Study) study = { call, call->params, job, result };

  if (!plan_check_options (call, error))
    return FALSE;
  study.binning = binning_new (study.params, error);
  study.n_terms = plan_list_terms (call, study.terms);
  if (study.binning == NULL || !load_catalogues (&study, error) || !make_patches (&study, error)
      || !weigh (&study, error) || !remarks_on_catalogues (&study, error) || !count (&study, error)
      || !estimators_run (&study, error) || !tables_add (&study, error))
    return FALSE;

  values_add (&study);
  remarks_on_counts (&study);
  return !assay_job_wants_figures (job) || figures_add (&study, error);
}
