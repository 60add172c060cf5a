/* The values and tables of the result. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "numbering.h"
#include "preparation.h"
#include "study.h"

static const char *const score_keys[] = {
  [SCORE_SILHOUETTE] = "silhouette",
  [SCORE_CALINSKI_HARABASZ] = "calinski_harabasz",
  [SCORE_DAVIES_BOULDIN] = "davies_bouldin",
  [SCORE_ELBOW] = "elbow",
};

static void
report_preferences (const Study *self)
{
  assay_result_begin_section (self->result, _ ("Best k by Each Score"));
  for (Score score = 0; score < N_SCORES; score++)
    {
      g_autofree char *key = g_strconcat ("k_", score_keys[score], NULL);
      const char *label = _ (study_scores[score].label);

      if (self->best[score] >= 0)
        assay_result_add_count (self->result, key, label, self->fits->fits[self->best[score]].k);
      else
        assay_result_add_number (self->result, key, label, NAN);
    }
}

void
report_values (const Study *self)
{
  const ClusterFit *fit = self->fit;
  const MiningRows *rows = self->rows;
  AssayResult *result = self->result;

  assay_result_begin_section (result, _ ("Fit"));
  assay_result_add_count (result, "k", _ ("Clusters (k)"), fit->k);
  assay_result_add_number (result, "inertia", _ ("Inertia"), fit->inertia);
  assay_result_add_number (result, "total_ss", _ ("Total sum of squares"),
                           mining_rows_get_total_ss (rows));
  if (self->request.method == CLUSTER_FUZZY)
    {
      assay_result_add_number (result, "objective", _ ("Objective"), fit->objective);
      assay_result_add_number (result, "partition_coefficient", _ ("Partition coefficient"),
                               fit->partition_coefficient);
    }
  assay_result_add_count (result, "iterations", self->applies ? NULL : _ ("Iterations"),
                          fit->iterations);
  assay_result_add_boolean (result, "converged", self->applies ? NULL : _ ("Converged"),
                            self->applies || fit->converged);

  assay_result_begin_section (result, _ ("Scores"));
  for (Score score = 0; score < SCORE_ELBOW; score++)
    assay_result_add_number (result, score_keys[score], _ (study_scores[score].label),
                             self->scores[score][self->chosen]);
  if (self->is_range)
    report_preferences (self);

  assay_result_begin_section (result, _ ("Data"));
  mining_add_sizes (result, rows);
}

static AssayColumn *
copy_numbers (const char *name, const double *values, gsize n)
{
  return assay_column_new_numbers (name, NULL, g_memdup2 (values, n * sizeof *values), n);
}

static void
report_centres (const Study *self)
{
  const gsize k = self->fit->k;
  g_autoptr (AssayTable) table = assay_table_new ();

  for (gsize j = 0; j < self->rows->d; j++)
    {
      const AssayColumn *column = self->columns->pdata[j];
      const char *name = assay_column_get_name (column);
      double *values = g_new (double, k);

      for (gsize c = 0; c < k; c++)
        values[c] = study_get_centre (self, c, j);
      assay_table_add (
          table, assay_column_get_type (column) == ASSAY_COLUMN_TIME
                     ? assay_column_new_times (name, values, k)
                     : assay_column_new_numbers (name, assay_column_get_unit (column), values, k));
    }
  assay_result_add_table (self->result, "centres", _ ("Centres"), table);
}

static void
report_clusters (const Study *self)
{
  const ClusterFit *fit = self->fit;
  g_autoptr (AssayTable) table = assay_table_new ();

  assay_table_add (table, assay_column_new_ordinals ("cluster", NULL, fit->k));
  assay_table_add (table, assay_column_new_counts (
                              "size", g_memdup2 (fit->sizes, fit->k * sizeof *fit->sizes), fit->k));
  assay_table_add (table, copy_numbers ("inertia", fit->inertias, fit->k));
  assay_result_add_table (self->result, "clusters", _ ("Clusters"), table);
}

static void
report_scores (const Study *self)
{
  const gsize n = self->fits->n_fits;
  g_autoptr (AssayTable) table = assay_table_new ();
  guint64 *ks = g_new (guint64, n);
  double *inertias = g_new (double, n);

  for (gsize f = 0; f < n; f++)
    {
      ks[f] = self->fits->fits[f].k;
      inertias[f] = self->fits->fits[f].inertia;
    }
  assay_table_add (table, assay_column_new_counts ("k", ks, n));
  assay_table_add (table, assay_column_new_numbers ("inertia", NULL, inertias, n));
  for (Score score = 0; score < SCORE_ELBOW; score++)
    assay_table_add (table, copy_numbers (score_keys[score], self->scores[score], n));
  assay_result_add_table (self->result, "scores", _ ("Scores"), table);
}

static gboolean
report_memberships (Study *self, GError **error)
{
  g_autofree double **columns = g_new0 (double *, self->fit->k);
  g_autoptr (AssayTable) table = assay_table_new ();

  if (!cluster_fit_get_memberships (self->fit, self->job, self->rows, self->request.fuzziness,
                                    columns, error))
    return FALSE;

  for (gsize c = 0; c < self->fit->k; c++)
    {
      g_autofree char *name = g_strdup_printf ("u%zu", c + 1);

      assay_table_add (table, assay_column_new_numbers (name, NULL, columns[c], self->rows->n));
    }
  assay_result_add_row_table (self->result, "memberships", _ ("Memberships"), table);
  self->memberships = table;
  return TRUE;
}

/* The table takes the fit's labels and distances over, rather than copy them. */
static gboolean
report_points (Study *self, GError **error)
{
  const gsize n = self->rows->n;
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autofree double *distances =
      cluster_fit_take_distances (self->fit, self->job, self->rows, error);
  AssayColumn *row_numbers =
      distances != NULL ? mining_number_rows (self->rows, self->job, error) : NULL;

  if (row_numbers == NULL)
    return FALSE;

  self->labels = self->fit->labels;
  assay_table_add (table, row_numbers);
  assay_table_add (table,
                   assay_column_new_ordinals ("cluster", g_steal_pointer (&self->fit->labels), n));
  assay_table_add (table,
                   assay_column_new_numbers ("distance", NULL, g_steal_pointer (&distances), n));
  assay_result_add_row_table (self->result, "points", _ ("Points"), table);
  self->row_numbers = row_numbers;
  self->cluster_numbers = assay_table_get_column (table, 1);
  return TRUE;
}

gboolean
report_tables (Study *self, GError **error)
{
  report_centres (self);
  report_clusters (self);
  report_scores (self);
  if (self->rows->scaled)
    mining_add_scaling (self->result, self->columns, self->rows);
  return report_points (self, error)
         && (self->request.method != CLUSTER_FUZZY || report_memberships (self, error));
}
