#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "engine/progress-private.h"

/* An estimate from less than this would jump about. */
#define SECONDS_BEFORE_ESTIMATE 0.3

struct AssayProgress
{
  GCancellable *cancellable;
  atomic_bool skipped;

  pthread_mutex_t lock;
  AssayProgressState state;
  char title[32];
  guint jobs, finished_jobs;
  double done, total; /* Of the job in hand. */
  gint64 started;
};

AssayProgress *
assay_progress_new (GCancellable *cancellable)
{
  AssayProgress *self = g_atomic_rc_box_new0 (AssayProgress);

  self->cancellable = cancellable != NULL ? g_object_ref (cancellable) : g_cancellable_new ();
  pthread_mutex_init (&self->lock, NULL);
  assay_progress_restart (self, NULL, 1, FALSE);
  return self;
}

AssayProgress *
assay_progress_ref (AssayProgress *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  AssayProgress *self = data;

  g_object_unref (self->cancellable);
  pthread_mutex_destroy (&self->lock);
}

void
assay_progress_unref (AssayProgress *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static double
get_share_done (const AssayProgress *self)
{
  return (self->finished_jobs + (self->total > 0 ? MIN (self->done / self->total, 1) : 0))
         / self->jobs;
}

AssayProgressState
assay_progress_get_state (AssayProgress *self)
{
  pthread_mutex_lock (&self->lock);
  AssayProgressState state = self->state;
  const double elapsed = (double) (g_get_monotonic_time () - self->started) / G_USEC_PER_SEC;
  const double share = get_share_done (self);

  state.seconds_left =
      share > 0 && elapsed >= SECONDS_BEFORE_ESTIMATE ? elapsed * (1 - share) / share : NAN;
  pthread_mutex_unlock (&self->lock);
  return state;
}

void
assay_progress_cancel (AssayProgress *self)
{
  g_cancellable_cancel (self->cancellable);
}

GCancellable *
assay_progress_get_cancellable (AssayProgress *self)
{
  return self->cancellable;
}

void
assay_progress_skip_cpu (AssayProgress *self)
{
  pthread_mutex_lock (&self->lock);
  self->skipped = self->state.can_skip_cpu;
  pthread_mutex_unlock (&self->lock);
}

void
assay_progress_restart (AssayProgress *self, const char *title, guint jobs, gboolean can_skip_cpu)
{
  pthread_mutex_lock (&self->lock);
  self->state = (AssayProgressState){ .can_skip_cpu = can_skip_cpu };
  self->skipped = self->skipped && can_skip_cpu;
  g_strlcpy (self->title, title != NULL ? title : "", sizeof self->title);
  self->jobs = jobs;
  self->finished_jobs = 0;
  self->done = self->total = 0;
  self->started = g_get_monotonic_time ();
  pthread_mutex_unlock (&self->lock);
}

void
assay_progress_finish_job (AssayProgress *self)
{
  pthread_mutex_lock (&self->lock);
  self->finished_jobs++;
  self->done = self->total = 0;
  pthread_mutex_unlock (&self->lock);
}

void
assay_progress_set_stage (AssayProgress *self, const char *stage, double work_left)
{
  char *text = self->state.stage;
  const char *valid_end;

  pthread_mutex_lock (&self->lock);
  g_snprintf (text, sizeof self->state.stage, "%s%s%s", self->title,
              *self->title != '\0' ? ": " : "", stage);
  g_utf8_validate (text, -1, &valid_end);
  text[valid_end - text] = '\0';
  if (work_left >= 0)
    self->total = self->done + work_left;
  pthread_mutex_unlock (&self->lock);
}

void
assay_progress_advance (AssayProgress *self, double work)
{
  pthread_mutex_lock (&self->lock);
  self->done += work;
  /* The bar never goes back, even when the estimate of the work grows. */
  self->state.fraction = MAX (self->state.fraction, get_share_done (self));
  pthread_mutex_unlock (&self->lock);
}

gboolean
assay_progress_should_stop (AssayProgress *self)
{
  return self->skipped || g_cancellable_is_cancelled (self->cancellable);
}
