#include "engine/run.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "engine/batch-private.h"
#include "engine/job-private.h"
#include "engine/named-files.h"
#include "engine/progress-private.h"
#include "engine/result-private.h"
#include "shaping/calls.h"

typedef struct
{
  const char *device;
  gint64 threads;
  guint64 gpu_memory;
  guint64 seed;
  gint64 repeat;
} EngineParams;

static const AssayOption engine_options[] = {
  { "device", N_ ("Device"),
    N_ ("Where to compute: auto takes the faster of cpu and gpu, gpu:N names a GPU, and compare "
        "runs both and checks that they agree."),
    ASSAY_FIELD (TEXT, EngineParams, device), .initial = "auto" },
  { "threads", N_ ("CPU Threads"), N_ ("The most CPU threads to use."),
    ASSAY_FIELD (INTEGER, EngineParams, threads), .min = 1, .max = 1024, .unset_label = N_ ("All"),
    .advanced = TRUE },
  { "gpu-memory", N_ ("GPU Memory"), N_ ("The most memory to use on each GPU, such as 512M or 2G."),
    ASSAY_FIELD (SIZE, EngineParams, gpu_memory), .unset_label = N_ ("Automatic"),
    .advanced = TRUE },
  { "seed", N_ ("Seed"), N_ ("Every random choice follows this number."),
    ASSAY_FIELD (SEED, EngineParams, seed), .initial = "0", .advanced = TRUE },
  { "repeat", N_ ("Repeats"), N_ ("Compute this many times, and time each."),
    ASSAY_FIELD (INTEGER, EngineParams, repeat), .initial = "1", .min = 1, .max = 10000,
    .advanced = TRUE },
  { NULL },
};

/* A request with its settings parsed. */
typedef struct
{
  const AssayPlugin *plugin;
  AssayArguments *plugin_arguments, *engine_arguments;
  const EngineParams *engine;
  AssayDeviceChoice choice;
  AssayPlacement placement;
  AssayCall call;      /* On images. */
  ShapingCalls *calls; /* On tables. */
  GPtrArray *inputs;   /* The request's, then the files that options name. */
  gboolean figures;
  AssayProgress *progress;
} Run;

static void
run_clear (Run *self)
{
  g_clear_pointer (&self->calls, shaping_calls_free);
  g_clear_pointer (&self->plugin_arguments, assay_arguments_free);
  g_clear_pointer (&self->engine_arguments, assay_arguments_free);
  g_clear_pointer (&self->call.batch, assay_batch_free);
  g_clear_pointer (&self->inputs, g_ptr_array_unref);
  g_clear_pointer (&self->progress, assay_progress_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

const AssayOption *
assay_run_get_options (void)
{
  return engine_options;
}

static gboolean
parse_settings (Run *self, const AssaySettings *settings, GError **error)
{
  self->engine_arguments =
      assay_arguments_new (engine_options, sizeof (EngineParams), settings, NULL, 0, error);
  if (self->engine_arguments == NULL)
    return FALSE;

  self->engine = assay_arguments_get (self->engine_arguments);
  self->placement.threads = MAX (self->engine->threads, 0);
  self->placement.gpu_memory = self->engine->gpu_memory;
  if (!assay_placement_parse (&self->placement, self->engine->device, &self->choice, error))
    return FALSE;

  self->plugin_arguments = assay_arguments_new (self->plugin->options, self->plugin->params_size,
                                                settings, NULL, 0, error);
  if (self->plugin_arguments == NULL)
    return FALSE;
  self->call.params = assay_arguments_get (self->plugin_arguments);
  return TRUE;
}

gboolean
assay_run_check (const AssayPlugin *plugin, const AssaySettings *settings, GError **error)
{
  g_auto (Run) run = { plugin };

  return parse_settings (&run, settings, error);
}

static gboolean
call_plugin (const Run *self, AssayJob *job, AssayResult *result, GError **error)
{
  return self->calls != NULL ? shaping_calls_run (self->calls, job, result, error)
                             : self->plugin->run (&self->call, job, result, error);
}

static AssayCost
estimate (const Run *self)
{
  return self->calls != NULL ? shaping_calls_estimate (self->calls)
                             : self->plugin->estimate (&self->call);
}

/* Gives the last repeat's result, with the timings of all. */
static AssayResult *
run_repeatedly (const Run *self, const AssayPlacement *placement, const char *title,
                gboolean can_skip, GError **error)
{
  g_autoptr (GArray) timings = g_array_new (FALSE, FALSE, sizeof (AssayTiming));
  g_autoptr (AssayResult) result = NULL;

  const guint calls = self->calls != NULL ? shaping_calls_count (self->calls) : 1;

  assay_progress_restart (self->progress, title, self->engine->repeat * calls, can_skip);
  do
    {
      g_clear_pointer (&result, assay_result_unref);

      g_autoptr (AssayJob) job = assay_job_new_placed (placement, self->progress);
      job->seed = self->engine->seed;
      job->wants_figures = self->figures;

      result = assay_result_new ();
      if (!assay_job_check (job, error) || !call_plugin (self, job, result, error))
        return NULL;

      const AssayTiming timing = assay_job_get_timing (job);
      g_array_append_val (timings, timing);
      assay_progress_finish_job (self->progress);
    }
  while (timings->len < self->engine->repeat);

  g_array_append_vals (result->timings, timings->data, timings->len);
  return g_steal_pointer (&result);
}

static AssayResult *
run_on_cpu (const Run *self, gboolean as_comparison, GError **error)
{
  const AssayPlacement placement = { .threads = self->placement.threads };

  return run_repeatedly (self, &placement, as_comparison ? _ ("CPU") : NULL, as_comparison, error);
}

static gboolean
ran_on_gpu (const AssayResult *result)
{
  return g_array_index (result->timings, AssayTiming, 0).on_gpu;
}

static AssayResult *
run_on_gpu (Run *self, const char *title, GError **error)
{
  assay_progress_set_stage (self->progress, _ ("Starting the GPU"), 0);
  if (!assay_placement_start_gpus (&self->placement, error))
    return NULL;

  AssayResult *result = run_repeatedly (self, &self->placement, title, FALSE, error);
  if (result != NULL && !ran_on_gpu (result) && self->choice != ASSAY_DEVICE_AUTO)
    assay_result_warn (result, _ ("This run has no part for a GPU, so it ran on the CPU."));
  return result;
}

static AssayResult *
run_on_faster (Run *self, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (self->plugin->estimate == NULL
      || !assay_placement_prefers_gpu (&self->placement, estimate (self)))
    return run_on_cpu (self, FALSE, error);
  if (assay_placement_start_gpus (&self->placement, &failure))
    return run_on_gpu (self, NULL, error);

  AssayResult *result = run_on_cpu (self, FALSE, error);
  if (result != NULL)
    assay_result_warn (result, _ ("This ran on the CPU, because the GPU did not start. %s"),
                       failure->message);
  return result;
}

static AssayResult *
run_on_both (Run *self, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (AssayResult) gpu = run_on_gpu (self, _ ("GPU"), error);

  if (gpu == NULL || !ran_on_gpu (gpu))
    return g_steal_pointer (&gpu);

  g_autoptr (AssayResult) cpu = run_on_cpu (self, TRUE, &failure);
  if (cpu != NULL)
    {
      g_autofree char *difference = assay_result_find_difference (gpu, cpu);

      g_array_append_vals (gpu->timings, cpu->timings->data, cpu->timings->len);
      gpu->agreement = difference == NULL ? ASSAY_DEVICES_AGREE : ASSAY_DEVICES_DIFFER;
      if (difference != NULL)
        assay_result_warn (gpu, _ ("The devices do not agree: %s."), difference);
    }
  else if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)
           && !g_cancellable_is_cancelled (assay_progress_get_cancellable (self->progress)))
    assay_result_note (gpu, _ ("The CPU side was skipped, so the devices were not compared."));
  else
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  return g_steal_pointer (&gpu);
}

/* The reading options are recorded as they were given for the first input. */
static void
record_inputs (AssayResult *result, const AssayInput *const *inputs, guint n, gboolean are_images)
{
  gsize size = 0;

  for (guint i = 0; i < n; i++)
    g_ptr_array_add (result->inputs, assay_input_ref (inputs[i]));
  if (are_images)
    return;

  /* No field is larger than a list. */
  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    size = MAX (size, option->offset + sizeof (AssayNumbers));

  AssayArguments *reading = assay_arguments_new (
      assay_input_get_options (), size, assay_input_get_settings (inputs[0]), NULL, 0, NULL);
  if (reading != NULL)
    g_ptr_array_add (result->arguments, reading);
}

static void
add_input_warnings (AssayResult *result, const AssayInput *const *inputs, guint n)
{
  for (guint i = 0; i < n; i++)
    for (const char *const *text = assay_input_get_warnings (inputs[i]); *text != NULL; text++)
      {
        if (n > 1)
          assay_result_warn (result, "%s: %s", assay_input_get_path (inputs[i]), *text);
        else
          assay_result_warn (result, "%s", *text);
      }
}

static gboolean
start_batch (Run *self, const AssayRequest *request, guint threads, GError **error)
{
  self->call.batch =
      assay_batch_new (request->batch, request->folder, threads, self->progress, error);
  for (guint i = 0; self->call.batch != NULL && i < self->inputs->len; i++)
    assay_batch_protect (self->call.batch, assay_input_get_path (self->inputs->pdata[i]));
  return self->call.batch != NULL;
}

/* The files of a batch are known only once it has run. */
static void
list_batch_among_inputs (Run *self)
{
  for (guint i = 0; self->call.batch != NULL && i < assay_batch_get_size (self->call.batch); i++)
    g_ptr_array_insert (self->inputs, (int) i, assay_batch_dup_record (self->call.batch, i));
}

static gboolean
gather_inputs (Run *self, const AssayRequest *request, GError **error)
{
  g_autoptr (AssayJob) job = assay_job_new (self->placement.threads, self->progress);

  self->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);
  for (guint i = 0; i < request->n_inputs; i++)
    g_ptr_array_add (self->inputs, assay_input_ref (request->inputs[i]));
  if (!assay_read_named_files (self->plugin_arguments, self->inputs, request->earlier, job, error))
    return FALSE;

  if (request->batch != NULL)
    return start_batch (self, request, assay_job_get_threads (job), error);
  if (self->plugin->takes_images)
    {
      self->call.stack = assay_input_get_stack (request->inputs[0]);
      self->call.path = assay_input_get_path (request->inputs[0]);
      return TRUE;
    }
  self->calls = shaping_calls_new (request, self->inputs, self->plugin_arguments, job, error);
  return self->calls != NULL;
}

static gboolean
check_kind (const AssayPlugin *plugin, const AssayInput *input, GError **error)
{
  g_autofree char *name = g_filename_display_name (assay_input_get_path (input));

  return (assay_input_get_stack (input) != NULL) == !!plugin->takes_images
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        plugin->takes_images
                            ? _ ("%s is a table, but %s takes an image: PNG, JPEG or TIFF.")
                            : _ ("%s is an image, but %s takes a table."),
                        name, plugin->name);
}

static gboolean
check_inputs (const AssayRequest *request, GError **error)
{
  const AssayPlugin *plugin = request->plugin;

  if (request->batch != NULL)
    return (plugin->takes_images && request->n_inputs == 0)
           || assay_fail (error, ASSAY_ERROR_USAGE, _ ("%s takes no batch of files."),
                          plugin->name);
  if (request->n_inputs == 0 && plugin->takes_images)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("%s needs an image, or a folder of them."),
                       plugin->name);
  if (request->n_inputs == 0 || request->n_inputs > plugin->max_inputs)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("%s needs an input file, and takes at most %u; it was given %u."),
                       plugin->name, plugin->max_inputs, request->n_inputs);
  for (guint i = 0; i < request->n_inputs; i++)
    if (!check_kind (plugin, request->inputs[i], error))
      return FALSE;
  return TRUE;
}

/* Adds how the result came about. */
static gboolean
complete (Run *self, AssayResult *result, GError **error)
{
  g_autoptr (AssayJob) job = assay_job_new (self->placement.threads, self->progress);

  result->analysis = self->plugin->name;
  if (self->calls == NULL)
    g_ptr_array_add (result->arguments, g_steal_pointer (&self->plugin_arguments));
  else if (!shaping_calls_complete (self->calls, result, job, error))
    return FALSE;

  list_batch_among_inputs (self);

  const AssayInput *const *inputs = (const AssayInput *const *) self->inputs->pdata;

  record_inputs (result, inputs, self->inputs->len, self->plugin->takes_images);
  g_ptr_array_add (result->arguments, g_steal_pointer (&self->engine_arguments));
  add_input_warnings (result, inputs, self->inputs->len);
  return TRUE;
}

AssayResult *
assay_run (const AssayRequest *request, AssayProgress *progress, GError **error)
{
  g_auto (Run) run = { request->plugin, .figures = request->figures };
  g_autoptr (AssayResult) result = NULL;

  if (!check_inputs (request, error) || !parse_settings (&run, request->settings, error))
    return NULL;

  run.progress = progress != NULL ? assay_progress_ref (progress) : assay_progress_new (NULL);
  if (!gather_inputs (&run, request, error))
    return NULL;

  if (run.choice == ASSAY_DEVICE_AUTO)
    result = run_on_faster (&run, error);
  else if (run.choice == ASSAY_DEVICE_CPU)
    result = run_on_cpu (&run, FALSE, error);
  else if (run.choice == ASSAY_DEVICE_GPU)
    result = run_on_gpu (&run, NULL, error);
  else
    result = run_on_both (&run, error);
  return result != NULL && complete (&run, result, error) ? g_steal_pointer (&result) : NULL;
}

AssayResult *
assay_run_inspect (const AssayInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (AssayProgress) progress = assay_progress_new (cancellable);
  g_autoptr (AssayJob) job = assay_job_new (0, progress);
  AssayResult *result = assay_input_inspect (input, job, error);

  if (result != NULL)
    {
      result->analysis = "inspect";
      record_inputs (result, &input, 1, assay_input_get_stack (input) != NULL);
    }
  return result;
}
