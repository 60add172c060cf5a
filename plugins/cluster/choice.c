/* The choice of k, and its reason in words. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "study.h"

static gboolean
score_fits (Study *self, GError **error)
{
  const gsize n_fits = self->fits->n_fits;

  for (Score score = 0; score < N_SCORES; score++)
    self->scores[score] = g_new (double, n_fits);

  self->silhouettes = scores_measure_silhouettes (self->job, self->rows, self->fits,
                                                  self->params->silhouette_rows, error);
  if (self->silhouettes == NULL)
    return FALSE;

  for (gsize f = 0; f < n_fits; f++)
    {
      const ClusterFit *fit = &self->fits->fits[f];

      self->scores[SCORE_SILHOUETTE][f] = self->silhouettes->means[f];
      self->scores[SCORE_CALINSKI_HARABASZ][f] = scores_calinski_harabasz (self->rows, fit);
      if (!scores_davies_bouldin (self->job, self->rows, fit,
                                  &self->scores[SCORE_DAVIES_BOULDIN][f], error))
        return FALSE;
    }
  scores_measure_elbows (self->fits, self->scores[SCORE_ELBOW]);
  return TRUE;
}

static char *
describe_winner (const Study *self)
{
  const Score score = self->params->choose;
  const gsize k = self->fit->k, first = self->request.k_first, last = self->request.k_last;
  const AssayText value = assay_format_rounded (self->scores[score][self->chosen], 3);

  switch (score)
    {
    case SCORE_SILHOUETTE:
      return g_strdup_printf (
          _ ("k = %zu was chosen from %zu to %zu for the highest silhouette, %s"), k, first, last,
          value.text);
    case SCORE_CALINSKI_HARABASZ:
      return g_strdup_printf (
          _ ("k = %zu was chosen from %zu to %zu for the highest Calinski–Harabasz score, %s"), k,
          first, last, value.text);
    case SCORE_DAVIES_BOULDIN:
      return g_strdup_printf (
          _ ("k = %zu was chosen from %zu to %zu for the lowest Davies–Bouldin score, %s"), k,
          first, last, value.text);
    default:
      return g_strdup_printf (_ ("k = %zu was chosen from %zu to %zu as the elbow, where the fall "
                                 "in inertia levels off"),
                              k, first, last);
    }
}

/* The fit that would have won without the chosen one, or -1. */
static gssize
find_runner_up (const Study *self)
{
  const Score score = self->params->choose;
  g_autofree double *others = g_memdup2 (self->scores[score], self->fits->n_fits * sizeof (double));

  others[self->chosen] = NAN;
  return scores_find_best (others, self->fits->n_fits, score == SCORE_DAVIES_BOULDIN);
}

static void
append_second_opinions (const Study *self, GString *text)
{
  g_autoptr (GString) dissent = g_string_new (NULL);
  guint agreeing = 0;

  for (Score score = 0; score < N_SCORES; score++)
    if (self->best[score] == (gssize) self->chosen)
      agreeing++;
    else if (self->best[score] >= 0)
      g_string_append_printf (dissent, "%s%s (%zu)", dissent->len > 0 ? ", " : "",
                              _ (study_scores[score].label), self->fits->fits[self->best[score]].k);

  if (dissent->len > 0)
    /* Translators: %s lists scores, each with the k that it prefers. */
    g_string_append_printf (text, _ (" Other scores prefer another k: %s."), dissent->str);
  else if (agreeing > 1)
    g_string_append (text, _ (" The other scores agree."));
}

static void
explain (const Study *self)
{
  const Score score = self->params->choose;
  const gssize next = find_runner_up (self);
  g_autofree char *winner = describe_winner (self);
  g_autoptr (GString) text = g_string_new (NULL);

  if (next >= 0 && score != SCORE_ELBOW)
    /* Translators: the first %s says which k was chosen, and its score. */
    g_string_printf (text, _ ("%s; next is k = %zu with %s."), winner, self->fits->fits[next].k,
                     assay_format_rounded (self->scores[score][next], 3).text);
  else
    g_string_printf (text, _ ("%s."), winner);
  append_second_opinions (self, text);
  if (next >= 0 && self->chosen == self->fits->n_fits - 1 && self->fit->k < self->rows->total)
    g_string_append (text, _ (" It is the last of the range, so try a wider --k."));
  assay_result_note (self->result, "%s", text->str);
}

gboolean
choice_make (Study *self, GError **error)
{
  const Score choose = self->params->choose;

  if (!score_fits (self, error))
    return FALSE;

  for (Score score = 0; score < N_SCORES; score++)
    self->best[score] =
        scores_find_best (self->scores[score], self->fits->n_fits, score == SCORE_DAVIES_BOULDIN);
  self->chosen = MAX (self->best[choose], 0);
  self->fit = &self->fits->fits[self->chosen];

  if (!self->is_range || (self->best[choose] >= 0 && self->fits->n_fits == 1))
    return TRUE;
  if (self->best[choose] >= 0)
    explain (self);
  else if (choose == SCORE_ELBOW)
    assay_result_warn (
        self->result,
        _ ("--choose elbow needs at least three values of k, so the smallest, %zu, was taken."),
        self->fit->k);
  else
    assay_result_warn (
        self->result,
        _ ("--choose %s is undefined for every k tried, so the smallest, %zu, was taken."),
        study_scores[choose].name, self->fit->k);
  return TRUE;
}
