#include "shaping/calls.h"

#include <glib/gi18n-lib.h>

#include "api/adapter.h"
#include "base/format.h"
#include "data/input-private.h"
#include "engine/job-private.h"
#include "engine/option-private.h"
#include "engine/progress-private.h"
#include "engine/result-private.h"
#include "shaping/merge.h"
#include "shaping/shaping-private.h"

typedef struct
{
  AssayTable *tables[ASSAY_MAX_INPUTS];
  AssayInput *stand_ins[ASSAY_MAX_INPUTS]; /* For the files that options name. */
  AssayInput *earlier;                     /* The group's part of an earlier result. */
  AssayArguments *arguments;
  AssayCall call;
} Call;

struct ShapingCalls
{
  const AssayRequest *request;
  const AssayArguments *files;
  guint places[ASSAY_MAX_INPUTS]; /* Of each shaped input among the result's. */
  AssayShaping *shaping;
  ShapingParts *parts;
  Call whole;
};

static void
call_clear (Call *self)
{
  for (guint i = 0; i < ASSAY_MAX_INPUTS; i++)
    {
      g_clear_pointer (&self->tables[i], assay_table_unref);
      g_clear_pointer (&self->stand_ins[i], assay_input_unref);
    }
  g_clear_pointer (&self->earlier, assay_input_unref);
  g_clear_pointer (&self->arguments, assay_arguments_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Call, call_clear)

/* NULL unless the option names a file. */
static const AssayFileArgument *
get_file (const ShapingCalls *self, const AssayOption *option)
{
  const AssayFileArgument *file =
      G_STRUCT_MEMBER_P (assay_arguments_get (self->files), option->offset);

  return option->type == ASSAY_OPTION_FILE && file->input != NULL ? file : NULL;
}

static gboolean
call_init (Call *call, const ShapingCalls *self, guint group, GError **error)
{
  const AssayPlugin *plugin = self->request->plugin;
  const AssayTable *const *tables = (const AssayTable *const *) call->tables;
  guint next = self->request->n_inputs;

  for (guint i = 0; i < self->shaping->n_inputs; i++)
    call->tables[i] = shaping_parts_dup_table (self->parts, group, i);
  call->arguments = assay_arguments_new (plugin->options, plugin->params_size,
                                         self->request->settings, tables, next, error);
  if (call->arguments == NULL)
    return FALSE;
  call->call = (AssayCall){ assay_arguments_get (call->arguments), tables, next };

  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    {
      const AssayFileArgument *file = get_file (self, option);
      AssayFileArgument *field = assay_arguments_get_field (call->arguments, option);

      if (file == NULL)
        continue;
      field->index = file->index;
      field->input = file->input;
      if (option->file_kind == ASSAY_FILE_DATA)
        {
          field->input = call->stand_ins[next] =
              assay_input_new_for_table (file->path, tables[next]);
          next++;
        }
    }
  return TRUE;
}

ShapingCalls *
shaping_calls_new (const AssayRequest *request, GPtrArray *inputs, const AssayArguments *files,
                   AssayJob *job, GError **error)
{
  ShapingCalls *self = g_memdup2 (&(ShapingCalls){ request, files }, sizeof *self);
  const AssayInput *shaped[ASSAY_MAX_INPUTS];
  guint n = 0;

  for (; n < request->n_inputs; n++)
    self->places[n] = n;
  for (const AssayOption *option = request->plugin->options; option->name != NULL; option++)
    if (get_file (self, option) != NULL && option->file_kind == ASSAY_FILE_DATA)
      self->places[n++] = get_file (self, option)->index;
  for (guint i = 0; i < n; i++)
    shaped[i] = inputs->pdata[self->places[i]];

  self->shaping = assay_shaping_new (
      &(AssayShapingRequest){ request->plugin, request->settings, shaped, n }, job, NULL, error);
  self->parts = self->shaping != NULL ? shaping_parts_new (self->shaping, error) : NULL;
  if (self->parts == NULL || !call_init (&self->whole, self, SHAPING_ALL_GROUPS, error))
    g_clear_pointer (&self, shaping_calls_free);
  else if (self->shaping->row_list != NULL)
    g_ptr_array_add (inputs, assay_input_ref (self->shaping->row_list));
  return self;
}

void
shaping_calls_free (ShapingCalls *self)
{
  call_clear (&self->whole);
  g_clear_pointer (&self->parts, shaping_parts_free);
  g_clear_pointer (&self->shaping, assay_shaping_free);
  g_free (self);
}

guint
shaping_calls_count (const ShapingCalls *self)
{
  return MAX (shaping_parts_count_groups (self->parts), 1);
}

AssayCost
shaping_calls_estimate (const ShapingCalls *self)
{
  const guint groups = shaping_parts_count_groups (self->parts);
  AssayCost total = { 0 };

  if (groups == 0)
    return self->request->plugin->estimate (&self->whole.call);
  for (guint group = 0; group < groups; group++)
    {
      g_auto (Call) call = { 0 };
      const AssayCost cost = call_init (&call, self, group, NULL)
                                 ? self->request->plugin->estimate (&call.call)
                                 : (AssayCost){ 0 };

      total =
          (AssayCost){ total.cpu_seconds + cost.cpu_seconds, total.gpu_seconds + cost.gpu_seconds };
    }
  return total;
}

/* A bare number would not say what it is. */
static char *
make_label (const ShapingCalls *self, const char *group)
{
  const AssayColumn *column = assay_find_column (
      self->whole.tables[0], self->shaping->params->group, self->request->plugin->synonyms, NULL);

  if (assay_column_get_type (column) != ASSAY_COLUMN_NUMBER)
    return g_strdup (group);
  return g_strdup_printf ("%s = %s", assay_column_get_name (column), group);
}

/* Of an earlier result that has groups, each group gets its namesake. */
static void
narrow_earlier (Call *call, const ShapingCalls *self, const char *group, GError **error)
{
  for (const AssayOption *option = self->request->plugin->options; option->name != NULL; option++)
    {
      const AssayFileArgument *file = get_file (self, option);
      const AssayEarlier *whole = file != NULL ? assay_input_get_earlier (file->input) : NULL;

      if (whole == NULL || assay_earlier_get_parameter (whole, "group") == NULL)
        continue;

      AssayFileArgument *field = assay_arguments_get_field (call->arguments, option);
      AssayEarlier *part = assay_earlier_dup_group (whole, group);

      if (part == NULL)
        g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                     _ ("The result in --%s has none for this group."), option->name);
      else
        field->input = call->earlier = assay_input_new_for_earlier (file->path, part);
      return;
    }
}

static gboolean
run_call (const ShapingCalls *self, const AssayCall *call, AssayJob *job, AssayResult *result,
          GError **error)
{
  const AssayPlugin *plugin = self->request->plugin;

  return api_is_adapted (plugin) ? api_adapted_run (plugin, call, job, result, error)
                                 : plugin->run (call, job, result, error);
}

/* A group that the analysis refuses has its reason in place of a result. */
static gboolean
run_group (const ShapingCalls *self, guint group, AssayJob *job, ShapingOutcome *outcome,
           GError **error)
{
  g_autoptr (AssayResult) result = assay_result_new ();
  g_autoptr (GError) failure = NULL;
  g_auto (Call) call = { 0 };

  outcome->name = shaping_parts_get_name (self->parts, group);
  outcome->label = make_label (self, outcome->name);
  if (!assay_job_check (job, error) || !call_init (&call, self, group, error))
    return FALSE;
  narrow_earlier (&call, self, outcome->name, &failure);
  for (guint i = 1; i < self->shaping->n_inputs && failure == NULL; i++)
    if (assay_table_get_rows (call.tables[i]) == 0)
      {
        g_autofree char *name =
            g_filename_display_name (assay_input_get_path (self->shaping->inputs[i].input));

        g_set_error (&failure, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ ("%s has no rows of it."), name);
      }

  if (failure == NULL && run_call (self, &call.call, job, result, &failure))
    outcome->result = g_steal_pointer (&result);
  else if (g_error_matches (failure, ASSAY_ERROR, ASSAY_ERROR_INPUT)
           || g_error_matches (failure, ASSAY_ERROR, ASSAY_ERROR_USAGE))
    outcome->refusal = g_steal_pointer (&failure);
  else
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  return TRUE;
}

static void
outcome_clear (gpointer data)
{
  ShapingOutcome *self = data;

  g_clear_pointer (&self->result, assay_result_unref);
  g_clear_error (&self->refusal);
  g_free (self->label);
}

gboolean
shaping_calls_run (const ShapingCalls *self, AssayJob *job, AssayResult *result, GError **error)
{
  const guint groups = shaping_parts_count_groups (self->parts);
  const gboolean wants_figures = job->wants_figures;
  guint made = 0;
  double size = 0;

  if (groups == 0)
    return run_call (self, &self->whole.call, job, result, error);

  g_autoptr (GArray) outcomes = g_array_new (FALSE, TRUE, sizeof (ShapingOutcome));
  g_array_set_clear_func (outcomes, outcome_clear);
  g_array_set_size (outcomes, groups);
  for (guint group = 0; group < groups; group++)
    {
      ShapingOutcome *outcome = &g_array_index (outcomes, ShapingOutcome, group);

      if (group > 0)
        assay_progress_finish_job (job->progress);
      job->wants_figures = wants_figures && made < SHAPING_MAX_GROUPS_DRAWN;
      job->timing.size = 0;
      if (!run_group (self, group, job, outcome, error))
        return FALSE;
      made += outcome->result != NULL;
      size += job->timing.size;
    }
  job->timing.size = size;
  return shaping_merge ((ShapingOutcome *) outcomes->data, groups, result, error);
}

static void
report_cuts (const ShapingCalls *self, AssayResult *result)
{
  const AssayShaping *shaping = self->shaping;

  for (guint i = 0; i < shaping->n_inputs; i++)
    {
      const ShapedInput *input = &shaping->inputs[i];
      const gsize rows = input->whole_rows;
      const gsize ungrouped = shaping_parts_count_ungrouped (self->parts, i);
      g_autofree char *name = g_filename_display_basename (assay_input_get_path (input->input));

      result->rows_filtered[self->places[i]] = rows - input->whole_kept;
      result->rows_dropped[self->places[i]] += ungrouped;
      if (input->whole_kept < rows)
        assay_result_note (result, _ ("The cut keeps %s of the %s rows of %s."),
                           assay_format_count (input->whole_kept).text,
                           assay_format_count (rows).text, name);
      if (ungrouped > 0)
        assay_result_note (result, _ ("Rows of %s that are in no group, and were left out: %s."),
                           name, assay_format_count (ungrouped).text);
    }
}

gboolean
shaping_calls_complete (ShapingCalls *self, AssayResult *result, AssayJob *job, GError **error)
{
  AssayShaping *shaping = self->shaping;

  report_cuts (self, result);
  for (guint i = 0; i < shaping->notes->len; i++)
    assay_result_note (result, "%s", (char *) shaping->notes->pdata[i]);
  for (guint i = 0; i < shaping->warnings->len; i++)
    assay_result_warn (result, "%s", (char *) shaping->warnings->pdata[i]);

  g_ptr_array_add (result->arguments, g_steal_pointer (&self->whole.arguments));
  g_ptr_array_add (result->arguments, g_steal_pointer (&shaping->arguments));
  return !shaping->params->with_input
         || shaping_annotate (shaping->inputs[0].input, result, job, error);
}
