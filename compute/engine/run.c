#include "engine/run.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "engine/faster.h"
#include "engine/job-private.h"
#include "engine/progress-private.h"
#include "engine/result-private.h"
#include "engine/subject.h"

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
    N_ ("Where to compute: auto takes the faster of cpu and gpu, gpu:N,N names GPUs, hybrid shares "
        "the work between the CPU and the GPUs, and compare runs both and checks that they agree."),
    ASSAY_FIELD (TEXT, EngineParams, device), .initial = "auto",
    .placeholder = "auto|cpu|gpu|gpu:N|hybrid|compare" },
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
  AssaySubject *subject;
  gboolean figures;
  AssayProgress *progress;
  AssayCalibration *calibration; /* Once a device is chosen by its speed. */
  GError *damage;                /* Of the calibration's file. */
} Run;

static void
run_clear (Run *self)
{
  g_clear_pointer (&self->subject, assay_subject_free);
  g_clear_pointer (&self->plugin_arguments, assay_arguments_free);
  g_clear_pointer (&self->engine_arguments, assay_arguments_free);
  g_clear_pointer (&self->progress, assay_progress_unref);
  g_clear_pointer (&self->calibration, assay_calibration_free);
  g_clear_error (&self->damage);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

const AssayOption *
assay_run_get_options (void)
{
  return engine_options;
}

guint
assay_run_get_threads (const AssaySettings *settings)
{
  const char *text = assay_settings_get (settings, "threads");

  return text != NULL
                 && assay_option_check (assay_options_find (engine_options, "threads"), text, NULL,
                                        NULL)
             ? (guint) g_ascii_strtod (text, NULL)
             : 0;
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
  return self->plugin_arguments != NULL;
}

gboolean
assay_run_check (const AssayPlugin *plugin, const AssaySettings *settings, GError **error)
{
  g_auto (Run) run = { plugin };

  return parse_settings (&run, settings, error);
}

static guint
count_jobs (const Run *self)
{
  return self->engine->repeat * assay_subject_count_calls (self->subject);
}

/* Takes the GPUs that `job` gave up out of the placement. */
static void
drop_lost_gpus (AssayPlacement *placement, const AssayJob *job, GPtrArray *warnings)
{
  placement->n_gpus = 0;
  for (guint i = 0; i < job->placement.n_gpus; i++)
    if (job->losses[i] == NULL)
      placement->gpus[placement->n_gpus++] = job->placement.gpus[i];
    else if (warnings != NULL)
      g_ptr_array_add (warnings,
                       g_strdup_printf (_ ("GPU %d dropped out, so the run began again without "
                                           "it. %s"),
                                        job->placement.gpus[i], job->losses[i]->message));
}

/* One repeat. If a GPU is lost with data that only it had, the others begin again; ranks cannot,
 * since the rest of them have gone on. */
static AssayResult *
run_once (const Run *self, AssayPlacement *placement, AssayTiming *timing, GPtrArray *warnings,
          GError **error)
{
  for (;;)
    {
      g_autoptr (AssayResult) result = assay_result_new ();
      g_autoptr (AssayJob) job = assay_job_new_placed (placement, self->progress);
      g_autoptr (GError) failure = NULL;

      job->seed = self->engine->seed;
      job->wants_figures = self->figures;

      const gboolean ok = assay_job_check (job, &failure) && assay_job_meet_ranks (job, &failure)
                          && assay_subject_analyse (self->subject, job, result, &failure)
                          && assay_job_gather_timing (job, timing, warnings, &failure);

      /* A batch may have taken the loss for the fault of a file, and gone on. */
      const gboolean again = job->stranded && assay_job_count_ranks (job) == 1;
      drop_lost_gpus (placement, job, again ? warnings : NULL);
      if (!again)
        {
          if (!ok)
            g_propagate_error (error, g_steal_pointer (&failure));
          return ok ? g_steal_pointer (&result) : NULL;
        }
      assay_progress_restart (self->progress, NULL, count_jobs (self), FALSE);
    }
}

/* Gives the last repeat's result, with the timings of all. */
static AssayResult *
run_repeatedly (const Run *self, AssayPlacement placement, const char *title, gboolean can_skip,
                GError **error)
{
  g_autoptr (GArray) timings = g_array_new (FALSE, FALSE, sizeof (AssayTiming));
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (AssayResult) result = NULL;

  assay_progress_restart (self->progress, title, count_jobs (self), can_skip);
  do
    {
      AssayTiming timing;

      g_clear_pointer (&result, assay_result_unref);
      result = run_once (self, &placement, &timing, warnings, error);
      if (result == NULL)
        return NULL;
      g_array_append_val (timings, timing);
      assay_progress_finish_job (self->progress);
    }
  while (timings->len < self->engine->repeat);

  g_array_append_vals (result->timings, timings->data, timings->len);
  for (guint i = 0; i < warnings->len; i++)
    assay_result_warn (result, "%s", (const char *) warnings->pdata[i]);
  return g_steal_pointer (&result);
}

static AssayResult *
run_on_cpu (const Run *self, gboolean as_comparison, GError **error)
{
  AssayPlacement placement = self->placement;

  placement.n_gpus = 0;
  return run_repeatedly (self, placement, as_comparison ? _ ("CPU") : NULL, as_comparison, error);
}

static gboolean
ran_on_gpu (const AssayResult *result)
{
  return g_array_index (result->timings, AssayTiming, 0).on_gpu;
}

static gboolean
start_gpus (Run *self, GError **error)
{
  assay_progress_set_stage (self->progress, _ ("Starting the GPU"), 0);
  return assay_placement_start_gpus (&self->placement, error);
}

static AssayResult *
run_on_gpu (Run *self, const char *title, GError **error)
{
  if (!start_gpus (self, error))
    return NULL;

  AssayResult *result = run_repeatedly (self, self->placement, title, FALSE, error);
  if (result != NULL && !ran_on_gpu (result))
    assay_result_warn (result, _ ("This run has no part for a GPU, so it ran on the CPU."));
  return result;
}

/* Here the CPU takes over from a GPU that fails or does not start, with a warning. */
static AssayResult *
try_gpus (Run *self, GError **error)
{
  g_autoptr (GError) failure = NULL;

  self->placement.failover = TRUE;
  if (start_gpus (self, &failure))
    return run_repeatedly (self, self->placement, NULL, FALSE, error);

  AssayResult *result = run_on_cpu (self, FALSE, error);
  if (result != NULL)
    assay_result_warn (result, _ ("This ran on the CPU, because the GPU did not start. %s"),
                       assay_devices_get_gpus ()->n == 0 ? assay_devices_get_gpus ()->why_none
                                                         : failure->message);
  return result;
}

/* Of this rank's part. */
static AssayCost
estimate (const Run *self)
{
  const AssayCost cost = assay_subject_estimate (self->subject);
  const AssayRanks *ranks = self->placement.ranks;

  if (ranks == NULL)
    return cost;

  /* At worst, a node's ranks all share one GPU. */
  const double parts = self->placement.has_share ? 1 : ranks->count;
  return (AssayCost){ cost.cpu_seconds / parts, cost.gpu_seconds / parts * ranks->node_count };
}

static AssayRace
make_race (Run *self)
{
  self->calibration = assay_calibration_load (&self->damage);
  return assay_race_init (self->calibration, self->plugin, estimate (self), &self->placement);
}

static AssayResult *
run_on_faster (Run *self, GError **error)
{
  if (self->plugin->estimate == NULL)
    return run_on_cpu (self, FALSE, error);

  const AssayRace race = make_race (self);
  return assay_race_is_won_by_gpu (&race) ? try_gpus (self, error)
                                          : run_on_cpu (self, FALSE, error);
}

/* The GPUs lead a hybrid job, so it is none if the CPU would be done sooner without them. Its help
 * cannot be counted on: some rounds take none, and copying may need most of the cores. */
static AssayResult *
run_as_hybrid (Run *self, GError **error)
{
  self->placement.hybrid = TRUE;
  if (self->plugin->estimate == NULL || assay_tiny_pieces () || assay_devices_get_gpus ()->n == 0)
    return try_gpus (self, error);

  const AssayRace race = make_race (self);
  const AssayCost cost = assay_race_predict (&race);

  self->placement.gpu_worth = cost.cpu_seconds / cost.gpu_seconds;
  if (cost.gpu_seconds < cost.cpu_seconds / race.threads)
    {
      AssayResult *shared = try_gpus (self, error);

      if (shared != NULL && ran_on_gpu (shared)
          && !g_array_index (shared->timings, AssayTiming, 0).hybrid)
        assay_result_note (shared,
                           _ ("The CPU would not shorten this run, so the GPU did all of it."));
      return shared;
    }

  AssayResult *result = run_on_cpu (self, FALSE, error);
  if (result != NULL)
    assay_result_note (result, _ ("A GPU would not shorten this run, so the CPU did all of it."));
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

AssayResult *
assay_run (const AssayRequest *request, AssayProgress *progress, GError **error)
{
  g_auto (Run) run = { request->plugin, .figures = request->figures };
  g_autoptr (AssayResult) result = NULL;

  if (!assay_subject_check (request, error) || !parse_settings (&run, request->settings, error))
    return NULL;

  assay_placement_set_ranks (&run.placement, request->ranks, request->has_share);
  run.progress = progress != NULL ? assay_progress_ref (progress) : assay_progress_new (NULL);

  g_autoptr (AssayJob) chores =
      assay_job_new_placed (&(AssayPlacement){ run.placement.threads, .ranks = request->ranks,
                                               .has_share = request->has_share },
                            run.progress);
  run.subject = assay_subject_new (request, g_steal_pointer (&run.plugin_arguments), chores, error);
  if (run.subject == NULL)
    return NULL;

  if (run.choice == ASSAY_DEVICE_AUTO)
    result = run_on_faster (&run, error);
  else if (run.choice == ASSAY_DEVICE_CPU)
    result = run_on_cpu (&run, FALSE, error);
  else if (run.choice == ASSAY_DEVICE_GPU)
    result = run_on_gpu (&run, NULL, error);
  else if (run.choice == ASSAY_DEVICE_HYBRID)
    result = run_as_hybrid (&run, error);
  else
    result = run_on_both (&run, error);

  /* Skipping the CPU side must not cancel what is still to do. */
  assay_progress_restart (run.progress, NULL, 1, FALSE);
  if (result == NULL || !assay_subject_complete (run.subject, result, chores, error))
    return NULL;

  if (run.damage != NULL)
    assay_result_warn (result, "%s", run.damage->message);
  g_ptr_array_add (result->arguments, g_steal_pointer (&run.engine_arguments));
  return g_steal_pointer (&result);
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
      assay_result_record_inputs (result, &input, 1, assay_input_get_stack (input) != NULL);
    }
  return result;
}
