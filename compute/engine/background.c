#include "engine/background.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdlib.h>

#include "engine/placement.h"

/* Work for the compute thread. */
typedef struct
{
  GTask *task;
  GTaskThreadFunc func;
} Order;

/* What a task needs, copied. */
typedef struct
{
  AssayRequest request;
  char *path; /* To load, or the folder of a batch. */
  gboolean only_image;
  char **batch;
  GPtrArray *inputs;
  AssaySettings *settings;
  AssayResult *earlier;
  AssayProgress *progress;
} Arguments;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t idle = PTHREAD_COND_INITIALIZER;
static guint unfinished_orders;

static void
carry_out_cb (gpointer data, gpointer unused)
{
  g_autofree Order *order = data;

  order->func (order->task, NULL, g_task_get_task_data (order->task), NULL);
  g_object_unref (order->task);

  pthread_mutex_lock (&lock);
  unfinished_orders--;
  pthread_cond_broadcast (&idle);
  pthread_mutex_unlock (&lock);
}

static void
return_no_thread (GTask *task)
{
  g_task_return_new_error (task, ASSAY_ERROR, ASSAY_ERROR_MEMORY,
                           _ ("A thread could not be started. Raise the limits on memory and "
                              "processes (ulimit), or close other programs."));
}

/* NULL if the system refuses the thread. */
static GThreadPool *
start_compute_thread (void)
{
  g_autoptr (GError) error = NULL;
  GThreadPool *pool = g_thread_pool_new (carry_out_cb, NULL, 1, TRUE, &error);

  /* A pool comes even without its thread, and would keep its orders for ever. */
  if (error != NULL && pool != NULL)
    g_thread_pool_free (g_steal_pointer (&pool), TRUE, FALSE);
  return pool;
}

static void
run_on_compute_thread (GTask *task, GTaskThreadFunc func)
{
  static GThreadPool *compute_thread;

  pthread_mutex_lock (&lock);
  if (compute_thread == NULL)
    compute_thread = start_compute_thread ();

  GThreadPool *pool = compute_thread;
  unfinished_orders += pool != NULL;
  pthread_mutex_unlock (&lock);

  if (pool != NULL)
    g_thread_pool_push (pool, g_memdup2 (&(Order){ g_object_ref (task), func }, sizeof (Order)),
                        NULL);
  else
    return_no_thread (task);
}

void
assay_background_drain (void)
{
  pthread_mutex_lock (&lock);
  while (unfinished_orders > 0)
    pthread_cond_wait (&idle, &lock);
  pthread_mutex_unlock (&lock);
  assay_raster_drain ();
}

static void
arguments_free (gpointer data)
{
  Arguments *self = data;

  g_free (self->path);
  g_strfreev (self->batch);
  g_ptr_array_unref (self->inputs);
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
  return g_task_new (NULL, progress != NULL ? assay_progress_get_cancellable (progress) : NULL,
                     callback, data);
}

static void
return_or_fail (GTask *task, gpointer result, GDestroyNotify free_result, GError *error)
{
  if (result != NULL)
    g_task_return_pointer (task, result, free_result);
  else
    g_task_return_error (task, error);
}

static void
warm_up (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  /* A failure comes again, and is reported, when a run wants the GPU. */
  assay_placement_start_gpus (data != NULL ? data : &(AssayPlacement){ 0 }, NULL);
  g_task_return_boolean (task, TRUE);
}

void
assay_warm_up_async (GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = task_new (NULL, callback, data);

  run_on_compute_thread (task, warm_up);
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
  run_on_compute_thread (task, warm_up);
}

const AssayGpus *
assay_warm_up_finish (GAsyncResult *result)
{
  g_task_propagate_boolean (G_TASK (result), NULL);
  return assay_devices_get_gpus ();
}

static gpointer
load (gpointer data)
{
  g_autoptr (GTask) task = data;
  const Arguments *arguments = g_task_get_task_data (task);
  g_autoptr (AssayJob) job =
      assay_job_new (assay_run_get_threads (arguments->settings), arguments->progress);
  GError *error = NULL;
  AssayInput *input = arguments->only_image
                          ? assay_input_load_image (arguments->path, job, &error)
                          : assay_input_load (arguments->path, arguments->settings, job, &error);

  return_or_fail (task, input, (GDestroyNotify) assay_input_unref, error);
  return NULL;
}

static void
start_loading (GTask *task, const char *path, const AssaySettings *settings, gboolean only_image,
               AssayProgress *progress)
{
  Arguments *arguments = attach_arguments (task, settings, progress);

  arguments->path = g_strdup (path);
  arguments->only_image = only_image;

  /* GTask's own pool would wait for ever if the system refused it a thread. */
  g_autoptr (GThread) thread = g_thread_try_new ("load", load, g_object_ref (task), NULL);
  if (thread == NULL)
    {
      return_no_thread (task);
      g_object_unref (task);
    }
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

static void
run (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Arguments *arguments = data;
  GError *error = NULL;

  if (g_task_return_error_if_cancelled (task))
    return;

  AssayResult *result = assay_run (&arguments->request, arguments->progress, &error);
  return_or_fail (task, result, (GDestroyNotify) assay_result_unref, error);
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
  arguments->batch = g_strdupv ((char **) request->batch);
  arguments->path = g_strdup (request->folder);
  arguments->request = *request;
  arguments->request.batch = (const char *const *) arguments->batch;
  arguments->request.folder = arguments->path;
  arguments->request.inputs = (const AssayInput *const *) arguments->inputs->pdata;
  arguments->request.settings = arguments->settings;
  run_on_compute_thread (task, run);
}

AssayResult *
assay_run_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
