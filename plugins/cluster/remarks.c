/* Notes and warnings about the fits. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "study.h"

/* Two centres have merged if their squared distance is below this share of their rows' mean. */
#define MERGED_SHARE 1e-3

#define WEAK_SILHOUETTE 0.25
#define MOST_LISTED 12

static void
note_earlier_result (const Study *self)
{
  assay_result_note (
      self->result, "%s",
      self->rows->scaled
          ? _ (
              "Nothing was fitted: the centres and the scaling are those of the result in --apply.")
          : _ ("Nothing was fitted or scaled: the centres are those of the result in --apply."));
  if (self->request.method == CLUSTER_BISECTING)
    assay_result_note (self->result, _ ("Each row goes to its nearest centre, which is not always "
                                        "where the splits of bisecting would put it."));
}

/* Adds to "2, 3, 5", which ends in an ellipsis once it is long. */
static void
list_number (GString *list, gsize *listed, gsize number)
{
  if (*listed < MOST_LISTED)
    g_string_append_printf (list, *listed > 0 ? ", %zu" : "%zu", number);
  else if (*listed == MOST_LISTED)
    g_string_append (list, ", …");
  ++*listed;
}

static void
warn_of_unconverged (const Study *self)
{
  g_autoptr (GString) list = g_string_new (NULL);
  gsize listed = 0;

  for (gsize f = 0; f < self->fits->n_fits; f++)
    if (!self->fits->fits[f].converged)
      list_number (list, &listed, self->fits->fits[f].k);
  if (listed > 0)
    assay_result_warn (self->result,
                       g_dngettext (GETTEXT_PACKAGE,
                                    "For k = %s the fit had not converged after %s iteration. "
                                    "Raise --max-iterations or --tolerance.",
                                    "For k = %s the fit had not converged after %s iterations. "
                                    "Raise --max-iterations or --tolerance.",
                                    self->request.max_iterations),
                       list->str, assay_format_count (self->request.max_iterations).text);
}

/* Judged against their own rows, so that tight groups far from the rest do not count as merged. */
static gboolean
have_merged (const Study *self, gsize a, gsize b)
{
  const ClusterFit *fit = self->fit;
  const gsize d = self->rows->d;
  const double limit = MERGED_SHARE * (fit->inertias[a] + fit->inertias[b])
                       / (double) MAX (fit->sizes[a] + fit->sizes[b], 1);
  double square = 0;

  for (gsize j = 0; j < d && square <= limit; j++)
    square += pow (fit->centres[a * d + j] - fit->centres[b * d + j], 2);
  return square <= limit;
}

static void
warn_of_merged (const Study *self)
{
  g_autoptr (GString) list = g_string_new (NULL);
  gsize listed = 0;

  for (gsize a = 0; a < self->fit->k && listed <= MOST_LISTED; a++)
    for (gsize b = 0; b < self->fit->k; b++)
      if (a != b && have_merged (self, a, b))
        {
          list_number (list, &listed, a + 1);
          break;
        }
  if (listed > 0)
    assay_result_warn (
        self->result,
        _ ("The centres of clusters %s have merged, as they tend to with many columns, so the "
           "borders between them mean little. Try a --fuzziness nearer 1, or a smaller --k."),
        list->str);
}

static void
remark_on_empty (const Study *self)
{
  g_autoptr (GString) list = g_string_new (NULL);
  gsize listed = 0;

  for (gsize c = 0; c < self->fit->k; c++)
    if (self->fit->sizes[c] == 0)
      list_number (list, &listed, c + 1);
  if (listed > 0)
    assay_result_note (
        self->result,
        g_dngettext (GETTEXT_PACKAGE, "Cluster %s has no rows, and the scores leave it out.",
                     "Clusters %s have no rows, and the scores leave them out.", listed),
        list->str);
}

void
remarks_on_fits (const Study *self)
{
  if (self->applies)
    note_earlier_result (self);
  else
    warn_of_unconverged (self);
  if (!self->applies && self->request.method == CLUSTER_FUZZY)
    warn_of_merged (self);
  remark_on_empty (self);

  if (self->scores[SCORE_SILHOUETTE][self->chosen] < WEAK_SILHOUETTE)
    assay_result_note (self->result,
                       _ ("A silhouette below %s means that the clusters overlap much, or that the "
                          "rows have none."),
                       assay_format_exact (WEAK_SILHOUETTE).text);
  if (self->silhouettes->n < self->rows->total)
    assay_result_note (self->result,
                       _ ("The silhouette is that of a random sample of %s of the %s rows; "
                          "--silhouette-rows sets how many."),
                       assay_format_count (self->silhouettes->n).text,
                       assay_format_count (self->rows->total).text);
}
