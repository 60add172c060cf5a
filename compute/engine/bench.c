#include "engine/bench.h"

#include <glib/gi18n-lib.h>

#include "engine/bench-problem.h"
#include "engine/bench-series.h"
#include "engine/errand.h"
#include "engine/gpu.h"
#include "engine/placement.h"
#include "engine/progress-private.h"
#include "engine/registry.h"
#include "engine/result-private.h"

typedef struct
{
  const char *device;
  gint64 threads;
  double seconds;
  gint64 max_size;
} Params;

static const AssayOption options[] = {
  { "device", N_ ("Device"), N_ ("What to time: all, cpu, gpu or gpu:N."),
    ASSAY_FIELD (TEXT, Params, device), .initial = "all", .placeholder = "all|cpu|gpu|gpu:N" },
  { "threads", N_ ("CPU Threads"), N_ ("The most CPU threads to use."),
    ASSAY_FIELD (INTEGER, Params, threads), .min = 1, .max = 1024, .unset_label = N_ ("All") },
  { "seconds", N_ ("Longest Run"),
    N_ ("A device stops before the size at which one run would take longer than this."),
    ASSAY_FIELD (NUMBER, Params, seconds), .initial = "1", .min = 0.001, .max = 3600 },
  { "max-size", N_ ("Largest Size"), N_ ("The most rows or pixels to time."),
    ASSAY_FIELD (INTEGER, Params, max_size), .initial = "100000000", .min = 1000, .max = 1e9 },
  { NULL },
};

typedef struct
{
  const AssayPlugin **plugins;
  guint n_plugins;
  AssaySettings *settings;
  gboolean with_stored;
  AssayProgress *progress;

  AssayCalibration *measured;
  AssayResult *result;
} Bench;

static void
bench_free (gpointer data)
{
  Bench *self = data;

  g_free (self->plugins);
  assay_settings_free (self->settings);
  assay_progress_unref (self->progress);
  assay_calibration_free (self->measured);
  assay_result_unref (self->result);
  g_free (self);
}

const AssayOption *
assay_bench_get_options (void)
{
  return options;
}

static void
plan_gpu (AssayBenchPlan *plan, const AssayGpuInfo *gpu)
{
  for (guint i = 0; i < plan->n_gpus; i++)
    if (g_str_equal (plan->gpus[i]->name, gpu->name))
      return;
  plan->gpus[plan->n_gpus++] = gpu;
}

static gboolean
start_gpus (Bench *self, AssayPlacement *placement, AssayBenchPlan *plan, GError **error)
{
  const gint64 began = g_get_monotonic_time ();
  gboolean was_started = FALSE;

  for (int gpu = 0; gpu < ASSAY_MAX_GPUS; gpu++)
    was_started |= assay_gpu_is_started (gpu);
  assay_progress_set_stage (self->progress, _ ("Starting the GPU"), 0);
  if (!assay_placement_start_gpus (placement, error))
    return FALSE;

  if (!was_started)
    self->measured->gpu_start_seconds = (double) (g_get_monotonic_time () - began) / G_USEC_PER_SEC;
  for (guint i = 0; i < placement->n_gpus; i++)
    plan_gpu (plan, assay_placement_find_gpu (placement->gpus[i]));
  return TRUE;
}

static gboolean
plan_devices (Bench *self, const char *device, AssayBenchPlan *plan, GError **error)
{
  g_autoptr (GError) failure = NULL;
  AssayPlacement placement = { 0 };
  AssayDeviceChoice choice;

  if (g_str_equal (device, "all"))
    {
      plan->on_cpu = TRUE;
      if (start_gpus (self, &placement, plan, &failure))
        return TRUE;
      if (assay_devices_get_gpus ()->n > 0)
        assay_result_warn (self->result, _ ("The GPU did not start, and was not timed. %s"),
                           failure->message);
      else
        assay_result_note (self->result, _ ("No GPU was timed. %s"),
                           assay_devices_get_gpus ()->why_none);
      return TRUE;
    }

  if (!assay_placement_parse (&placement, device, &choice, NULL)
      || (choice != ASSAY_DEVICE_CPU && choice != ASSAY_DEVICE_GPU))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--device must be all, cpu, gpu or gpu:N, not “%s”."), device);
  plan->on_cpu = choice == ASSAY_DEVICE_CPU;
  return plan->on_cpu || start_gpus (self, &placement, plan, error);
}

static gboolean
measure (Bench *self, const Params *params, GError **error)
{
  const guint cores = assay_devices_get_cpu ()->threads;
  AssayBenchPlan plan = { .threads = params->threads > 0 ? MIN (params->threads, cores) : cores,
                          .seconds = params->seconds,
                          .max_size = params->max_size };
  g_autoptr (GError) unstored = NULL;

  assay_progress_restart (self->progress, NULL, self->n_plugins, FALSE);
  if (!plan_devices (self, params->device, &plan, error))
    return FALSE;

  for (guint i = 0; i < self->n_plugins; i++)
    {
      const AssayPlugin *plugin = self->plugins[i];

      if (assay_bench_problem_describe (plugin) == NULL)
        assay_result_warn (self->result, _ ("%s has no benchmark and no example to be timed on."),
                           assay_plugin_translate (plugin, plugin->title));
      else if (!assay_bench_series_measure (&plan, plugin, self->progress, self->measured,
                                            self->result, error))
        return FALSE;

      if (self->measured->curves->len > 0 && unstored == NULL
          && !assay_calibration_store (self->measured, &unstored))
        assay_result_warn (self->result, _ ("The speeds could not be kept for later. %s"),
                           unstored->message);
      assay_progress_finish_job (self->progress);
    }
  return TRUE;
}

/* Machines that share a home folder and a processor may differ in their GPUs. */
static gboolean
is_of_this_machine (AssayCurve *curve)
{
  if (curve->gpu < 0)
    return TRUE;

  const AssayGpus *gpus = assay_devices_get_gpus ();
  for (guint i = 0; i < gpus->n; i++)
    if (g_str_equal (gpus->items[i].name, curve->name))
      {
        curve->gpu = gpus->items[i].index;
        return TRUE;
      }
  return FALSE;
}

static void
report_with_stored (Bench *self, AssayCalibration *stored)
{
  guint n;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  for (guint i = stored->curves->len; i-- > 0;)
    if (!is_of_this_machine (stored->curves->pdata[i]))
      g_ptr_array_remove_index (stored->curves, i);
  for (guint i = 0; i < self->measured->curves->len; i++)
    assay_calibration_add (stored, self->measured->curves->pdata[i]);
  assay_bench_report (stored, plugins, n, self->result);
}

static gboolean
run (Bench *self, GError **error)
{
  g_autoptr (GError) damage = NULL;
  g_autoptr (AssayCalibration) stored = assay_calibration_load (&damage);
  AssayArguments *arguments =
      assay_arguments_new (options, sizeof (Params), self->settings, NULL, 0, error);

  if (arguments == NULL)
    return FALSE;
  g_ptr_array_add (self->result->arguments, arguments);
  self->result->analysis = "bench";

  if (self->n_plugins > 0 && !measure (self, assay_arguments_get (arguments), error))
    return FALSE;
  if (damage != NULL && self->measured->curves->len == 0)
    assay_result_warn (self->result, "%s", damage->message);

  if (self->with_stored)
    report_with_stored (self, stored);
  else
    assay_bench_report (self->measured, self->plugins, self->n_plugins, self->result);
  return TRUE;
}

static gpointer
run_in_thread (gpointer data, GError **error)
{
  Bench *self = data;
  g_autoptr (GMainContext) context = g_main_context_new ();

  g_main_context_push_thread_default (context);
  const gboolean ok = run (self, error);
  g_main_context_pop_thread_default (context);
  return ok ? assay_result_ref (self->result) : NULL;
}

void
assay_bench_async (const AssayBenchRequest *request, AssayProgress *progress,
                   GAsyncReadyCallback callback, gpointer data)
{
  Bench *self = g_new (Bench, 1);

  *self = (Bench){ g_memdup2 (request->plugins, request->n_plugins * sizeof (gpointer)),
                   request->n_plugins,
                   assay_settings_copy (request->settings),
                   request->with_stored,
                   progress != NULL ? assay_progress_ref (progress) : assay_progress_new (NULL),
                   assay_calibration_new (),
                   assay_result_new () };

  g_autoptr (GTask) task =
      assay_errand_task_new (assay_progress_get_cancellable (self->progress), callback, data);

  g_task_set_task_data (task, self, bench_free);
  assay_errand_start (task, run_in_thread, (GDestroyNotify) assay_result_unref);
}

AssayResult *
assay_bench_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
