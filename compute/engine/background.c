#include "engine/background.h"

#include "engine/errand.h"
#include "engine/placement.h"

/* What a task needs, copied. */
typedef struct
{
  AssayRequest request;
  char *path; /* To load, or the folder of a batch. */
  gboolean only_image;
  char **batch;
  GPtrArray *inputs, *spared;
  AssaySettings *settings;
  AssayResult *earlier;
  AssayProgress *progress;
} Arguments;

void
assay_background_drain (void)
{
  assay_errand_drain ();
  assay_raster_drain ();
}

static void
arguments_free (gpointer data)
{
  Arguments *self = data;

  g_free (self->path);
  g_strfreev (self->batch);
  g_ptr_array_unref (self->inputs);
  g_clear_pointer (&self->spared, g_ptr_array_unref);
  assay_settings_free (self->settings);
  g_clear_pointer (&self->earlier, assay_result_unref);
  assay_progress_unref (self->progress);
  g_free (self);
}

static Arguments *
attach_arguments (GTask *task, const AssaySettings *settings, AssayProgress *progress)
{
  Arguments *self = g_new0 (Arguments, 1);

  self->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);
  self->settings = assay_settings_copy (settings);
  self->progress = progress != NULL ? assay_progress_ref (progress) : assay_progress_new (NULL);
  g_task_set_task_data (task, self, arguments_free);
  return self;
}

/* With the progress's cancellable on the task, what is cancelled never delivers a result. */
static GTask *
task_new (AssayProgress *progress, GAsyncReadyCallback callback, gpointer data)
{
  return assay_errand_task_new (progress != NULL ? assay_progress_get_cancellable (progress) : NULL,
                                callback, data);
}

static gpointer
warm_up (gpointer data, GError **error)
{
  /* A failure comes again, and is reported, when a run wants the GPU. */
  assay_placement_start_gpus (data != NULL ? data : &(AssayPlacement){ 0 }, NULL);
  return GINT_TO_POINTER (TRUE);
}

void
assay_warm_up_async (GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = task_new (NULL, callback, data);

  assay_errand_queue (task, warm_up, NULL);
}

void
assay_warm_up_for (const AssayRequest *request, const char *const *paths)
{
  const char *device = assay_settings_get (request->settings, "device");
  AssayPlacement placement = { .ranks = request->ranks };
  AssayDeviceChoice choice = ASSAY_DEVICE_AUTO;

  if ((device != NULL && !assay_placement_parse (&placement, device, &choice, NULL))
      || !assay_placement_should_start_early (request->plugin, choice, paths))
    return;

  g_autoptr (GTask) task = task_new (NULL, NULL, NULL);

  g_task_set_task_data (task, g_memdup2 (&placement, sizeof placement), g_free);
  assay_errand_queue (task, warm_up, NULL);
}

const AssayGpus *
assay_warm_up_finish (GAsyncResult *result)
{
  g_task_propagate_pointer (G_TASK (result), NULL);
  return assay_devices_get_gpus ();
}

static gpointer
load (gpointer data, GError **error)
{
  const Arguments *arguments = data;
  g_autoptr (AssayJob) job =
      assay_job_new (assay_run_get_threads (arguments->settings), arguments->progress);

  return arguments->only_image
             ? assay_input_load_image (arguments->path, job, error)
             : assay_input_load (arguments->path, arguments->settings, job, error);
}

static void
start_loading (GTask *task, const char *path, const AssaySettings *settings, gboolean only_image,
               AssayProgress *progress)
{
  Arguments *arguments = attach_arguments (task, settings, progress);

  arguments->path = g_strdup (path);
  arguments->only_image = only_image;
  assay_errand_start (task, load, (GDestroyNotify) assay_input_unref);
}

void
assay_load_async (const char *path, const AssaySettings *settings, AssayProgress *progress,
                  GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = task_new (progress, callback, data);

  start_loading (task, path, settings, FALSE, progress);
}

void
assay_load_image_async (const char *path, const AssaySettings *settings, AssayProgress *progress,
                        GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = task_new (progress, callback, data);

  start_loading (task, path, settings, TRUE, progress);
}

AssayInput *
assay_load_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static gpointer
run (gpointer data, GError **error)
{
  const Arguments *arguments = data;

  return assay_run (&arguments->request, arguments->progress, error);
}

void
assay_run_async (const AssayRequest *request, AssayProgress *progress, GAsyncReadyCallback callback,
                 gpointer data)
{
  g_autoptr (GTask) task = task_new (progress, callback, data);
  Arguments *arguments = attach_arguments (task, request->settings, progress);

  for (guint i = 0; i < request->n_inputs; i++)
    g_ptr_array_add (arguments->inputs, assay_input_ref (request->inputs[i]));
  if (request->earlier != NULL)
    arguments->earlier = assay_result_ref (request->earlier);
  if (request->spared != NULL)
    arguments->spared = g_ptr_array_ref (request->spared);
  arguments->batch = g_strdupv ((char **) request->batch);
  arguments->path = g_strdup (request->folder);
  arguments->request = *request;
  arguments->request.batch = (const char *const *) arguments->batch;
  arguments->request.folder = arguments->path;
  arguments->request.inputs = (const AssayInput *const *) arguments->inputs->pdata;
  arguments->request.settings = arguments->settings;
  assay_errand_queue (task, run, (GDestroyNotify) assay_result_unref);
}

AssayResult *
assay_run_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
