#include "engine/errand.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#include "base/error.h"

typedef struct
{
  GTask *task;
  AssayErrandFunc func;
  GDestroyNotify free_result;
} Errand;

typedef struct
{
  GAsyncReadyCallback callback;
  gpointer data;
} Caller;

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queue_changed = PTHREAD_COND_INITIALIZER;
static GQueue queue = G_QUEUE_INIT; /* An errand stays in it until it is done. */
static gboolean has_compute_thread;

/* Held from returning a task to letting go of it. Its callback waits for that, so
 * that only one thread has it from then on. */
static pthread_mutex_t handover = PTHREAD_MUTEX_INITIALIZER;

static void
returned_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Caller *caller = data;

  pthread_mutex_lock (&handover);
  pthread_mutex_unlock (&handover);
  if (caller->callback != NULL)
    caller->callback (source, result, caller->data);
}

GTask *
assay_errand_task_new (GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
  return g_task_new (NULL, cancellable, returned_cb,
                     g_memdup2 (&(Caller){ callback, data }, sizeof (Caller)));
}

static Errand *
errand_new (GTask *task, AssayErrandFunc func, GDestroyNotify free_result)
{
  return g_memdup2 (&(Errand){ g_object_ref (task), func, free_result }, sizeof (Errand));
}

static gpointer
carry_out (gpointer data)
{
  g_autofree Errand *self = data;
  GError *error = NULL;
  gpointer result = NULL;

  if (!g_cancellable_set_error_if_cancelled (g_task_get_cancellable (self->task), &error))
    result = self->func (g_task_get_task_data (self->task), &error);

  pthread_mutex_lock (&handover);
  if (result != NULL)
    g_task_return_pointer (self->task, result, self->free_result);
  else
    g_task_return_error (self->task, error);
  g_object_unref (self->task);
  pthread_mutex_unlock (&handover);
  return NULL;
}

static gpointer
serve_queue (gpointer unused)
{
  pthread_mutex_lock (&queue_lock);
  for (;;)
    {
      while (g_queue_is_empty (&queue))
        pthread_cond_wait (&queue_changed, &queue_lock);

      Errand *errand = g_queue_peek_head (&queue);

      pthread_mutex_unlock (&queue_lock);
      carry_out (errand);
      pthread_mutex_lock (&queue_lock);
      g_queue_pop_head (&queue);
      pthread_cond_broadcast (&queue_changed);
    }
  return NULL;
}

static gboolean
start_thread (GThreadFunc func, gpointer data)
{
  pthread_t thread;

  if (pthread_create (&thread, NULL, func, data) != 0)
    return FALSE;
  pthread_detach (thread);
  return TRUE;
}

static void
give_up (Errand *self)
{
  g_task_return_new_error (self->task, ASSAY_ERROR, ASSAY_ERROR_MEMORY,
                           _ ("A thread could not be started. Raise the limits on memory and "
                              "processes (ulimit), or close other programs."));
  g_object_unref (self->task);
  g_free (self);
}

void
assay_errand_start (GTask *task, AssayErrandFunc func, GDestroyNotify free_result)
{
  Errand *self = errand_new (task, func, free_result);

  if (!start_thread (carry_out, self))
    give_up (self);
}

void
assay_errand_queue (GTask *task, AssayErrandFunc func, GDestroyNotify free_result)
{
  Errand *self = errand_new (task, func, free_result);

  pthread_mutex_lock (&queue_lock);
  has_compute_thread = has_compute_thread || start_thread (serve_queue, NULL);
  if (has_compute_thread)
    {
      g_queue_push_tail (&queue, g_steal_pointer (&self));
      pthread_cond_broadcast (&queue_changed);
    }
  pthread_mutex_unlock (&queue_lock);
  if (self != NULL)
    give_up (self);
}

void
assay_errand_drain (void)
{
  pthread_mutex_lock (&queue_lock);
  while (!g_queue_is_empty (&queue))
    pthread_cond_wait (&queue_changed, &queue_lock);
  pthread_mutex_unlock (&queue_lock);
}
