#include "engine/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Longer than the pauses within a run of transfers, and than waking a thread takes. */
#define SPIN_MICROSECONDS 500

/* A caller that finds none free works alone. */
#define N_TASKS 8

/* Its plain fields are set before the tickets are offered, and are read only by a ticket's holder.
 */
typedef struct
{
  _Alignas(64) atomic_size_t tickets;
  atomic_uint threads;
  _Alignas(64) atomic_size_t done;
  atomic_bool taken;
  GError *_Atomic error;
  gsize count;
  AssayCrewFunc func;
  gpointer data;
} Task;

static Task tasks[N_TASKS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static atomic_uint n_members, n_asleep;

static void
relax (void)
{
#ifdef __x86_64__
  __builtin_ia32_pause ();
#else
  sched_yield ();
#endif
}

/* The caller has rank 0. */
static gboolean
wants (Task *task, guint rank)
{
  return task->tickets > 0 && rank < task->threads;
}

static void
work_on (Task *task, guint rank)
{
  for (gsize ticket = task->tickets; ticket > 0 && rank < task->threads;)
    if (atomic_compare_exchange_weak (&task->tickets, &ticket, ticket - 1))
      {
        GError *error = NULL, *none = NULL;

        if (task->error == NULL && !task->func (task->data, task->count - ticket, &error)
            && !atomic_compare_exchange_strong (&task->error, &none, error))
          g_error_free (error);
        task->done++;
        ticket = task->tickets;
      }
}

static Task *
find_task (guint rank)
{
  for (Task *task = tasks; task < tasks + N_TASKS; task++)
    if (wants (task, rank))
      return task;
  return NULL;
}

static Task *
wait_for_task (guint rank)
{
  const gint64 bedtime = g_get_monotonic_time () + SPIN_MICROSECONDS;
  Task *task;

  for (guint turn = 1; (task = find_task (rank)) == NULL; turn++)
    {
      if (turn % 64 == 0 && g_get_monotonic_time () > bedtime)
        {
          pthread_mutex_lock (&lock);
          n_asleep++;
          while ((task = find_task (rank)) == NULL)
            pthread_cond_wait (&wake, &lock);
          n_asleep--;
          pthread_mutex_unlock (&lock);
          break;
        }
      relax ();
    }
  return task;
}

static gpointer
serve (gpointer data)
{
  const guint rank = GPOINTER_TO_UINT (data);

  for (;;)
    work_on (wait_for_task (rank), rank);
  return NULL;
}

/* The system may refuse threads; the caller then does more itself. */
static void
call_members (guint wanted)
{
  pthread_t thread;

  if (n_members >= wanted && n_asleep == 0)
    return;

  pthread_mutex_lock (&lock);
  while (n_members < wanted
         && pthread_create (&thread, NULL, serve, GUINT_TO_POINTER (n_members + 1)) == 0)
    {
      pthread_detach (thread);
      n_members++;
    }
  pthread_cond_broadcast (&wake);
  pthread_mutex_unlock (&lock);
}

static Task *
take_free_task (void)
{
  for (Task *task = tasks; task < tasks + N_TASKS; task++)
    if (!atomic_exchange (&task->taken, TRUE))
      return task;
  return NULL;
}

gboolean
assay_crew_share (gsize count, guint threads, AssayCrewFunc func, gpointer data, GError **error)
{
  Task *task = count > 1 && threads > 1 ? take_free_task () : NULL;

  if (task == NULL)
    {
      for (gsize i = 0; i < count; i++)
        if (!func (data, i, error))
          return FALSE;
      return TRUE;
    }

  task->count = count;
  task->func = func;
  task->data = data;
  task->done = 0;
  task->threads = MIN (threads, ASSAY_CREW_MAX_THREADS);
  task->tickets = count;

  call_members (task->threads - 1);
  work_on (task, 0);
  while (task->done < count)
    relax ();

  GError *failure = atomic_exchange (&task->error, NULL);
  task->taken = FALSE;
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}
