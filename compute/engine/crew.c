#include "engine/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Longer than the pauses within a run of transfers, and than waking a thread takes. */
#define SPIN_MICROSECONDS 500

/* Tasks are used again and never freed. Their tickets go on counting, so that a thread which was
 * held up cannot take one for another. The plain fields are read only by a ticket's holder. */
struct AssayCrewTask
{
  _Alignas(64) atomic_size_t taken;
  atomic_size_t offered;
  atomic_uint threads;
  _Alignas(64) atomic_size_t done;
  _Alignas(64) atomic_bool in_use;
  GError *_Atomic error;
  gsize first_ticket;
  AssayCrewFunc func;
  gpointer data;
  AssayCrewTask *next;
};

static AssayCrewTask *_Atomic tasks;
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
wants (const AssayCrewTask *task, guint rank)
{
  return task->taken < task->offered && rank < task->threads;
}

gboolean
assay_crew_help (AssayCrewTask *task)
{
  GError *error = NULL, *none = NULL;
  gsize ticket = task->taken;

  do
    if (ticket >= task->offered)
      return FALSE;
  while (!atomic_compare_exchange_weak (&task->taken, &ticket, ticket + 1));

  if (task->error == NULL && !task->func (task->data, ticket - task->first_ticket, &error)
      && !atomic_compare_exchange_strong (&task->error, &none, error))
    g_error_free (error);
  task->done++;
  return TRUE;
}

/* Half of the members prefer the first task and half the last, so that two go on together. */
static AssayCrewTask *
find_task (guint rank)
{
  AssayCrewTask *found = NULL;

  for (AssayCrewTask *task = tasks; task != NULL; task = task->next)
    if (wants (task, rank) && (found == NULL || rank % 2 == 0))
      found = task;
  return found;
}

static AssayCrewTask *
wait_for_task (guint rank)
{
  const gint64 bedtime = g_get_monotonic_time () + SPIN_MICROSECONDS;
  AssayCrewTask *task;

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
    assay_crew_help (wait_for_task (rank));
  return NULL;
}

/* The system may refuse threads; the caller then does more itself. */
static void
call_members (guint wanted)
{
  pthread_t thread;

  if (wanted == 0 || (n_members >= wanted && n_asleep == 0))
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

static AssayCrewTask *
take_free_task (void)
{
  for (AssayCrewTask *task = tasks; task != NULL; task = task->next)
    if (!atomic_exchange (&task->in_use, TRUE))
      return task;

  AssayCrewTask *task = g_aligned_alloc0 (1, sizeof *task, _Alignof(AssayCrewTask));

  task->in_use = TRUE;
  task->next = tasks;
  while (!atomic_compare_exchange_weak (&tasks, &task->next, task))
    continue;
  return task;
}

AssayCrewTask *
assay_crew_begin (AssayCrewFunc func, gpointer data)
{
  AssayCrewTask *task = take_free_task ();

  task->first_ticket = task->offered;
  task->func = func;
  task->data = data;
  return task;
}

void
assay_crew_offer (AssayCrewTask *task, gsize count, guint threads)
{
  task->threads = MAX (threads, 1);
  task->offered = task->first_ticket + count;
  call_members (task->threads - 1);
}

gboolean
assay_crew_has_failed (const AssayCrewTask *task)
{
  return task->error != NULL;
}

gboolean
assay_crew_end (AssayCrewTask *task, GError **error)
{
  const gsize offered = task->offered;

  task->done += offered - atomic_exchange (&task->taken, offered);
  while (task->done < offered)
    relax ();

  GError *failure = atomic_exchange (&task->error, NULL);
  task->in_use = FALSE;
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

gboolean
assay_crew_share (gsize count, guint threads, AssayCrewFunc func, gpointer data, GError **error)
{
  AssayCrewTask *task = assay_crew_begin (func, data);

  assay_crew_offer (task, count, count > 1 ? MIN (threads, ASSAY_CREW_MAX_THREADS) : 1);
  while (assay_crew_help (task))
    continue;
  return assay_crew_end (task, error);
}
