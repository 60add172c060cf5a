/* A run on a thread of its own, which needs no main loop of its caller. */
#include <signal.h>

#include "api/api.h"
#include "base/paths.h"

struct AssayTask
{
  const AssayData *request;
  AssayProgress *progress;
  GThread *thread;
  GMutex lock;
  GCond done;
  AssayData *outcome;
};

/* A GPU's streams and buffers serve one run at a time. */
G_LOCK_DEFINE_STATIC (turn);

static AssayData *
run (AssayTask *self, GError **error)
{
  g_auto (ApiRequest) imported = { 0 };
  guint n;

  if (!api_request_init (&imported, self->request, error))
    return NULL;

  const AssayRequest request = { imported.plugin,
                                 (const AssayInput *const *) imported.inputs->pdata,
                                 imported.inputs->len, imported.settings,
                                 .earlier = imported.extras };

  G_LOCK (turn);
  g_autoptr (AssayResult) result = assay_run (&request, self->progress, error);
  G_UNLOCK (turn);
  if (result == NULL)
    return NULL;

  const char *const *warnings = assay_result_get_warnings (imported.extras, &n);
  for (guint i = 0; i < n; i++)
    assay_result_warn (result, "%s", warnings[i]);
  return api_export_result (imported.plugin, result);
}

static gpointer
run_cb (gpointer data)
{
  AssayTask *self = data;
  g_autoptr (GError) error = NULL;
  AssayData *result = run (self, &error);

  g_mutex_lock (&self->lock);
  self->outcome = result != NULL ? result : api_export_error (error);
  g_cond_broadcast (&self->done);
  g_mutex_unlock (&self->lock);
  return NULL;
}

AssayTask *
assay_task_start (const AssayData *request)
{
  AssayTask *self = g_new0 (AssayTask, 1);
  g_autoptr (GError) error = NULL;
  sigset_t all, before;

  assay_bind_translations ();
  self->request = request;
  self->progress = assay_progress_new (NULL);
  g_mutex_init (&self->lock);
  g_cond_init (&self->done);

  /* An interpreter's signal handlers expect its own thread. New threads inherit the mask. */
  sigfillset (&all);
  pthread_sigmask (SIG_BLOCK, &all, &before);
  self->thread = g_thread_try_new ("assay-task", run_cb, self, &error);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  if (self->thread == NULL)
    self->outcome = api_export_error (error);
  return self;
}

const AssayData *
assay_task_wait (AssayTask *self, unsigned milliseconds)
{
  const gint64 end = g_get_monotonic_time () + milliseconds * G_TIME_SPAN_MILLISECOND;

  g_mutex_lock (&self->lock);
  while (self->outcome == NULL && g_cond_wait_until (&self->done, &self->lock, end))
    continue;

  const AssayData *outcome = self->outcome;

  g_mutex_unlock (&self->lock);
  return outcome;
}

void
assay_task_free (AssayTask *self)
{
  if (self == NULL)
    return;
  assay_progress_cancel (self->progress);
  g_clear_pointer (&self->thread, g_thread_join);
  assay_progress_unref (self->progress);
  assay_data_free (self->outcome);
  g_cond_clear (&self->done);
  g_mutex_clear (&self->lock);
  g_free (self);
}
