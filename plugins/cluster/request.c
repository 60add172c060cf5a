/* From the options, a start file or an earlier result to the rows and what to fit to them. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "apply.h"
#include "base/format.h"
#include "base/memory.h"
#include "columns.h"
#include "data/input.h"
#include "preparation.h"
#include "study.h"

#define DEFAULT_K "2..8"
#define MOST_FITS 1000

static gboolean
read_k (const char *text, gsize *k)
{
  g_autofree char *digits = g_strstrip (g_strdup (text));
  guint64 number = 0;
  const gboolean valid = g_ascii_string_to_unsigned (digits, 10, 1, G_MAXINT64, &number, NULL);

  *k = number;
  return valid;
}

static gboolean
read_k_range (const char *text, ClusterRequest *request, gboolean *is_range, GError **error)
{
  g_auto (GStrv) ends = g_strsplit (text, "..", 2);

  *is_range = g_strv_length (ends) == 2;
  if (ends[0] != NULL && read_k (ends[0], &request->k_first)
      && read_k (ends[*is_range], &request->k_last) && request->k_first <= request->k_last)
    return TRUE;
  return assay_fail (
      error, ASSAY_ERROR_USAGE,
      _ ("--k must be a whole number from 1, or a rising range such as 2..8, not “%s”."), text);
}

static gboolean
agree_with_start_file (const Params *params, ClusterRequest *request, gboolean *is_range,
                       GError **error)
{
  const gsize k = assay_table_get_rows (assay_input_get_table (params->init.input));

  if (params->method == CLUSTER_BISECTING)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--init cannot be a file with --method bisecting, since each split has "
                          "starts of its own."));
  if (params->k != NULL && *is_range)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--k cannot be a range when --init is a file, whose rows set k."));
  if (k == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("--init: The file has no rows of centres."));
  if (params->k != NULL && request->k_first != k)
    return assay_fail (
        error, ASSAY_ERROR_USAGE,
        _ ("--k is %zu, but the file in --init sets it to %zu, the number of its rows."),
        request->k_first, k);

  request->k_first = request->k_last = k;
  *is_range = FALSE;
  return TRUE;
}

gboolean
request_read_options (const Params *params, ClusterRequest *request, gboolean *is_range,
                      GError **error)
{
  const double usual_tolerance = params->method == CLUSTER_FUZZY ? 1e-10 : 1e-4;

  *request = (ClusterRequest){
    .method = params->method,
    .start = params->init.path != NULL ? CLUSTER_START_GIVEN : params->init.keyword,
    .restarts = params->init.keyword == CLUSTER_START_PLUS_PLUS ? params->restarts : 1,
    .max_iterations = params->max_iterations,
    .tolerance = isnan (params->tolerance) ? usual_tolerance : params->tolerance,
    .fuzziness = params->fuzziness,
  };
  return read_k_range (params->k != NULL ? params->k : DEFAULT_K, request, is_range, error)
         && (params->init.input == NULL
             || agree_with_start_file (params, request, is_range, error));
}

static gboolean
check_plot (const Study *self, GError **error)
{
  if (self->params->plot.n == 1)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--plot needs two columns."));
  return mining_check_plot (&self->params->plot, self->columns, error);
}

/* Takes a centre from each row of `columns`, which stand for the study's. */
static gboolean
take_centres (Study *self, const GPtrArray *columns, const char *option, GError **error)
{
  const gsize k = self->request.k_last, d = self->rows->d;

  if ((self->given = assay_new (double, k *d, _ ("the centres"), error)) == NULL
      || (self->starts = assay_new (double, k *d, _ ("the centres"), error)) == NULL)
    return FALSE;

  for (gsize i = 0; i < k * d; i++)
    {
      const AssayColumn *column = columns->pdata[i % d];

      self->given[i] = assay_column_get_number (column, i / d);
      self->starts[i] = mining_rows_to_working (self->rows, i % d, self->given[i]);
      if (!isfinite (self->given[i]))
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("--%s: Centre %zu has no number in column “%s”."), option, i / d + 1,
                           assay_column_get_name (column));
    }
  self->request.centres = self->starts;
  return TRUE;
}

static GPtrArray *
list_all_but_text (const AssayTable *table)
{
  GPtrArray *columns = g_ptr_array_new ();

  for (guint c = 0; c < assay_table_get_n_columns (table); c++)
    if (assay_column_check_numeric (assay_table_get_column (table, c), NULL))
      g_ptr_array_add (columns, (gpointer) assay_table_get_column (table, c));
  return columns;
}

static gboolean
read_start_file (Study *self, GError **error)
{
  const AssayTable *table = assay_input_get_table (self->params->init.input);
  g_autoptr (GPtrArray) names = mining_list_names (self->columns);
  g_autoptr (GPtrArray) by_name = mining_match_columns (table, &(AssayColumns){ 0 }, names, NULL);

  if (by_name != NULL)
    return take_centres (self, by_name, "init", error);

  g_autoptr (GPtrArray) by_position = list_all_but_text (table);
  g_autofree char *wanted = mining_join_names (self->columns);

  if (by_position->len != names->len)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--init: The file must have numbers for %s, under these names or else in "
                          "this order with no others."),
                       wanted);

  assay_result_note (
      self->result,
      _ ("The columns in --init have other names, so they were taken in order for %s."), wanted);
  return take_centres (self, by_position, "init", error);
}

/* Drops the k that the rows cannot fill. */
static gboolean
trim_range (Study *self, GError **error)
{
  ClusterRequest *request = &self->request;
  gsize distinct;

  if (!cluster_count_distinct (self->job, self->rows, MIN (request->k_last, self->rows->total),
                               &distinct, error))
    return FALSE;

  if (distinct < request->k_first)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--k asks for %s clusters, but the distinct rows number only %s."),
                       assay_format_count (request->k_first).text,
                       assay_format_count (distinct).text);
  if (distinct < request->k_last)
    assay_result_warn (self->result,
                       _ ("k above %1$s was not tried, since the distinct rows number only %1$s."),
                       assay_format_count (distinct).text);
  request->k_last = distinct;
  return request->k_last - request->k_first < MOST_FITS
         || assay_fail (error, ASSAY_ERROR_USAGE, _ ("--k may span at most %d values."), MOST_FITS);
}

/* They are made last, when a refusal would waste the whole fit. */
static gboolean
check_room_for_memberships (const Study *self, GError **error)
{
  const double cells = (double) self->rows->n * (double) self->request.k_last;

  return self->request.method != CLUSTER_FUZZY
         || assay_memory_check (cells * sizeof (double),
                                _ ("the memberships (a smaller --k needs less)"), error);
}

gboolean
request_prepare_fit (Study *self, GError **error)
{
  const Params *params = self->params;

  if (!request_read_options (params, &self->request, &self->is_range, error)
      || (self->columns = mining_choose_measurements (self->job, self->table, &params->columns,
                                                      self->result, error))
             == NULL
      || !check_plot (self, error))
    return FALSE;

  self->rows = mining_prepare_fit (self->job, self->columns, params->scale, self->result, error);
  if (self->rows == NULL)
    return FALSE;

  g_autofree char *k = g_strdup_printf ("%zu", self->request.k_first);

  if (params->k == NULL)
    assay_result_set_text_parameter (self->result, "k", self->is_range ? DEFAULT_K : k);
  assay_result_set_parameter (self->result, "tolerance", self->request.tolerance);
  return (params->init.input != NULL ? read_start_file : trim_range) (self, error)
         && check_room_for_memberships (self, error);
}

static gboolean
take_earlier_method (Study *self, const AssayEarlier *earlier, GError **error)
{
  const char *method = assay_earlier_get_parameter (earlier, "method");
  const char *fuzziness = assay_earlier_get_parameter (earlier, "fuzziness");

  for (int i = 0; study_methods[i].name != NULL; i++)
    if (g_strcmp0 (method, study_methods[i].name) == 0)
      self->request.method = i;
  assay_result_set_parameter (self->result, "method", self->request.method);
  if (self->request.method != CLUSTER_FUZZY)
    return TRUE;

  self->request.fuzziness = fuzziness != NULL ? g_ascii_strtod (fuzziness, NULL) : NAN;
  assay_result_set_parameter (self->result, "fuzziness", self->request.fuzziness);
  return (self->request.fuzziness > 1 && isfinite (self->request.fuzziness))
         || assay_fail (
             error, ASSAY_ERROR_INPUT,
             _ ("--apply: The result’s fuzziness is missing or damaged. Run its analysis again."));
}

gboolean
request_prepare_apply (Study *self, GError **error)
{
  const Params *params = self->params;
  const AssayEarlier *earlier = mining_get_earlier (&params->apply, "cluster", error);
  const AssayTable *centres =
      earlier != NULL ? mining_need_table (earlier, "centres", error) : NULL;
  const double *means, *sds;

  if (centres == NULL)
    return FALSE;
  if (params->k != NULL || params->init.path != NULL)
    return assay_fail (
        error, ASSAY_ERROR_USAGE,
        _ ("--%s cannot go with --apply, which takes the earlier result’s centres as they are."),
        params->k != NULL ? "k" : "init");

  g_autoptr (GPtrArray) columns = mining_list_columns (centres);
  g_autoptr (GPtrArray) names = mining_list_names (columns);

  if (!take_earlier_method (self, earlier, error)
      || !mining_get_scaling (earlier, names->len, &means, &sds, error)
      || (self->columns = mining_match_columns (self->table, &params->columns, names, error))
             == NULL
      || !check_plot (self, error))
    return FALSE;

  self->rows = mining_prepare_apply (self->job, self->columns, means, sds, params->scale,
                                     self->result, error);
  self->request.k_first = self->request.k_last = assay_table_get_rows (centres);
  return self->rows != NULL && take_centres (self, columns, "apply", error)
         && check_room_for_memberships (self, error);
}
