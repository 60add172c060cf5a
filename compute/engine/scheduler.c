/* The one scheduler. Workers take the next piece as they become free. The thread that drives the
 * job merges finished pieces in order, from slots whose number bounds the memory in flight. */
#include <sys/resource.h>
#include <unistd.h>

#include "engine/background.h"
#include "engine/crew.h"
#include "engine/schedule.h"

/* Enough that one slow piece seldom holds up the other workers. A helper's is slower still. */
#define SLOTS_PER_WORKER 3
#define SLOTS_PER_HELPED_WORKER 12

#define WORKER_NICENESS 8

static atomic_bool favours_main_thread;

void
assay_background_favour_main_thread (void)
{
  favours_main_thread = TRUE;
}

/* On Linux each thread has its own priority, and the process's is that of the first. */
static void
step_back (void)
{
  setpriority (PRIO_PROCESS, gettid (), getpriority (PRIO_PROCESS, getpid ()) + WORKER_NICENESS);
}

typedef struct
{
  const AssayRound *round;
  const AssayPiece *piece;
  gsize shares;
} Merging;

static gboolean
merge_share (gpointer data, gsize share, GError **error)
{
  const Merging *self = data;
  const AssayRound *round = self->round;
  const AssayPiece *piece = self->piece;

  for (gsize i = piece->count * share / self->shares; i < piece->count * (share + 1) / self->shares;
       i++)
    if (!round->merge (round->data, piece->first + i,
                       (const char *) piece->partials + i * round->partial_size, error))
      return FALSE;
  return TRUE;
}

gboolean
assay_round_merge (const AssayRound *round, const AssayPiece *piece, GError **error)
{
  Merging merging = { round, piece, MAX (MIN (round->merge_threads, piece->count), 1) };

  if (round->merge == NULL)
    return TRUE;
  if (merging.shares == 1)
    return merge_share (&merging, 0, error);
  return assay_crew_share (merging.shares, merging.shares, merge_share, &merging, error);
}

/* From here on, functions are called with the job's lock held, and give it up for what is slow. */

static void
do_claim (AssaySchedule *self, AssayWorker *worker, const AssayClaim *claim)
{
  GError *error = NULL;

  pthread_mutex_unlock (&self->job->lock);
  const double started = assay_job_now ();
  assay_worker_do_piece (worker, self->round, &claim->piece, &error);
  const double ended = assay_job_now ();
  pthread_mutex_lock (&self->job->lock);

  self->ended = MAX (self->ended, ended);
  assay_schedule_settle (self, worker, claim, ended - started, error);
}

static AssaySide *
get_leading_side (AssaySchedule *self)
{
  return self->for_gpus ? &self->gpu : &self->cpu;
}

static void
do_pinned_piece (AssaySchedule *self, AssayWorker *worker)
{
  const gsize units = get_leading_side (self)->piece_units, first = worker->index * units;

  if (self->error == NULL)
    do_claim (self, worker, &(AssayClaim){ { first, MIN (units, self->round->units - first) } });
}

static void
take_pieces (AssaySchedule *self, AssayWorker *worker)
{
  AssayJob *job = self->job;
  AssayClaim claim;

  for (AssayDeal deal; (deal = assay_schedule_deal (self, worker, &claim)) != ASSAY_DEAL_NOTHING;)
    if (deal == ASSAY_DEAL_WAIT)
      pthread_cond_wait (&job->wake_workers, &job->lock);
    else
      {
        do_claim (self, worker, &claim);
        if (claim.slot != NULL || self->wants_workers)
          pthread_cond_signal (&job->wake_driver);
      }
}

static gpointer
work (gpointer data)
{
  AssayWorker *worker = data;
  AssayJob *job = worker->job;

  if (favours_main_thread && worker->gpu < 0)
    step_back ();
  pthread_mutex_lock (&job->lock);
  while (!job->closing)
    {
      AssaySchedule *schedule = worker->schedule;

      if (schedule == NULL)
        {
          pthread_cond_wait (&job->wake_workers, &job->lock);
          continue;
        }
      (schedule->round->pinned ? do_pinned_piece : take_pieces) (schedule, worker);
      schedule->working--;
      worker->schedule = NULL;
      pthread_cond_signal (&job->wake_driver);
    }
  pthread_mutex_unlock (&job->lock);
  return NULL;
}

/* Sets those of the workers going who are idle. Gives the number that have a thread, since the
 * system may refuse some. */
static guint
call (AssaySchedule *self, AssayWorker *workers, guint n, guint slots_each)
{
  guint ready = 0;

  if (!assay_schedule_equip (self, workers->gpu >= 0 ? &self->gpu : &self->cpu,
                             (gsize) n * slots_each))
    return 0;

  pthread_mutex_unlock (&self->job->lock);
  for (AssayWorker *one = workers; ready < n; one++, ready++)
    if (!one->has_thread
        && !(one->has_thread = pthread_create (&one->thread, NULL, work, one) == 0))
      break;
  pthread_mutex_lock (&self->job->lock);

  for (guint i = 0; i < ready; i++)
    if (workers[i].schedule == NULL)
      {
        workers[i].schedule = self;
        self->working++;
      }
  pthread_cond_broadcast (&self->job->wake_workers);
  return ready;
}

/* The GPUs' workers while one of those is left, else the CPU's; no more than have a piece. */
static AssayWorker *
get_leaders (const AssaySchedule *self, guint *n)
{
  const AssayJob *job = self->job;
  const gboolean on_gpus = assay_schedule_has_gpu (self);
  const gsize pieces = (self->round->units - 1) / (on_gpus ? self->gpu : self->cpu).piece_units + 1;
  gboolean needs_all = self->in_turns;

  for (guint place = 0; place < job->placement.n_gpus; place++)
    needs_all |= job->losses[place] != NULL;

  *n = on_gpus ? assay_job_count_gpu_workers (job) : job->placement.threads;
  if (!on_gpus || !needs_all)
    *n = MIN (*n, pieces);
  return job->workers + (on_gpus ? job->placement.threads : 0);
}

static void
call_helpers (AssaySchedule *self)
{
  const guint n = self->in_turns ? self->job->placement.threads : assay_pace_count_helpers (self);

  if (n <= self->helpers)
    return;
  self->job->helpers = self->helpers = n;
  call (self, self->job->workers, n, SLOTS_PER_WORKER);
}

static gboolean
merge_next (AssaySchedule *self)
{
  AssaySlot *slot = g_queue_peek_head (&self->in_flight);
  GError *error = NULL;

  if (self->error != NULL || slot == NULL || slot->unfinished > 0)
    return FALSE;

  pthread_mutex_unlock (&self->job->lock);
  const double started = assay_job_now ();
  assay_round_merge (self->round, &slot->piece, &error);
  const double seconds = assay_job_now () - started;
  pthread_mutex_lock (&self->job->lock);

  self->merging += seconds;
  self->units_merged += slot->piece.count;
  if (error != NULL)
    assay_schedule_fail (self, error);
  /* The slot that was used last is used next, so that no more memory is touched than need be. */
  g_queue_push_head_link (slot->home, g_queue_pop_head_link (&self->in_flight));
  pthread_cond_broadcast (&self->job->wake_workers);
  return TRUE;
}

/* A lone worker needs no thread, which keeps small rounds quick. */
static void
work_alone (AssaySchedule *self, AssayWorker *worker)
{
  AssayClaim claim;

  self->in_turns = FALSE;
  if (assay_schedule_equip (self, worker->gpu >= 0 ? &self->gpu : &self->cpu, 1))
    while (assay_schedule_deal (self, worker, &claim) == ASSAY_DEAL_PIECE)
      {
        do_claim (self, worker, &claim);
        while (merge_next (self))
          continue;
      }
}

/* `alone` allows the calling thread to do a round that one worker is enough for. */
static void
call_leaders (AssaySchedule *self, guint most, gboolean alone)
{
  guint n;
  AssayWorker *leaders = get_leaders (self, &n);
  const gboolean shared = assay_schedule_is_shared (self);

  if (self->round->pinned)
    {
      const guint called = n > 1 || !alone ? call (self, leaders, n, 0) : 0;

      self->lot.count = 0;
      for (guint i = called; i < n; i++)
        do_pinned_piece (self, &leaders[i]);
      return;
    }

  n = MIN (n, most);
  if ((n == 1 && alone)
      || call (self, leaders, n, shared ? SLOTS_PER_HELPED_WORKER : SLOTS_PER_WORKER) == 0)
    work_alone (self, leaders);
  if (shared)
    call_helpers (self);
}

static void
drive (AssaySchedule *self)
{
  for (;;)
    if (self->wants_workers && self->error == NULL)
      {
        self->wants_workers = FALSE;
        if (self->orphans != NULL)
          call_leaders (self, G_MAXUINT, FALSE);
        else if (assay_schedule_is_shared (self))
          call_helpers (self);
      }
    else if (merge_next (self))
      continue;
    else if (self->working > 0)
      pthread_cond_wait (&self->job->wake_driver, &self->job->lock);
    else
      break;
}

/* A round that is not portable may need what a lost GPU held. */
static gboolean
check_losses (AssaySchedule *self)
{
  const AssayRound *round = self->round;
  const gboolean has_others =
      round->portable && (round->on_cpu != NULL || assay_schedule_has_gpu (self));

  for (guint place = 0; self->for_gpus && place < self->job->placement.n_gpus; place++)
    if (self->job->losses[place] != NULL && !has_others)
      {
        self->job->stranded = TRUE;
        assay_schedule_fail (self, g_error_copy (self->job->losses[place]));
      }
  return self->error == NULL;
}

static void
begin (AssaySchedule *self, guint most, gboolean alone)
{
  const AssayRound *round = self->round;
  const gsize units = get_leading_side (self)->piece_units;
  const guint workers =
      self->for_gpus ? assay_job_count_gpu_workers (self->job) : self->job->placement.threads;

  g_assert (!round->pinned || (round->units <= units * workers && round->merge == NULL));
  if (round->units > 0 && check_losses (self))
    call_leaders (self, most, alone);
}

static gboolean
end (AssaySchedule *self, GError **error)
{
  drive (self);
  g_assert (self->error != NULL || !assay_schedule_has_units (self));
  if (self->helpers > 0)
    assay_pace_learn (self);
  assay_schedule_clear (self);
  if (self->error != NULL)
    g_propagate_error (error, self->error);
  return self->error == NULL;
}

/* These take the lock themselves. */

gboolean
assay_schedule_run (AssayJob *job, const AssayRound *round, AssaySupplyFunc supply, gpointer data,
                    GError **error)
{
  AssaySchedule self;

  pthread_mutex_lock (&job->lock);
  assay_schedule_init (&self, job, round, assay_job_uses_gpu (job) && round->on_gpu != NULL);
  if (supply != NULL)
    {
      self.lot.count = 0;
      self.supply = supply;
      self.supply_data = data;
      self.merges = FALSE;
    }
  begin (&self, G_MAXUINT, TRUE);

  const gboolean ok = end (&self, error);
  job->helpers = 0;
  pthread_mutex_unlock (&job->lock);
  return ok;
}

gboolean
assay_job_run_round (AssayJob *self, const AssayRound *round, GError **error)
{
  if (round->units == 0)
    return assay_job_check (self, error);
  if (round->spread && assay_job_count_ranks (self) > 1)
    return assay_job_spread_round (self, round, error);
  return assay_schedule_run (self, round, NULL, NULL, error);
}

gboolean
assay_job_run_side_by_side (AssayJob *self, const AssayRound *on_gpus, const AssayRound *on_cpu,
                            double seconds[2], GError **error)
{
  const guint helpers = assay_job_count_helpers (self);
  AssaySchedule gpus, cpu;

  g_return_val_if_fail (assay_job_uses_gpu (self) && on_cpu->merge == NULL, FALSE);
  pthread_mutex_lock (&self->lock);
  assay_schedule_init (&cpu, self, on_cpu, FALSE);
  assay_schedule_init (&gpus, self, on_gpus, TRUE);
  begin (&cpu, helpers, FALSE);
  self->helpers = cpu.working;
  self->timing.hybrid |= on_cpu->units > 0;
  begin (&gpus, G_MAXUINT, TRUE);

  const gboolean gpus_ok = end (&gpus, error);
  const gboolean cpu_ok = end (&cpu, gpus_ok ? error : NULL);
  self->helpers = 0;
  pthread_mutex_unlock (&self->lock);

  seconds[0] = gpus.ended - gpus.started;
  seconds[1] = cpu.ended - cpu.started;
  return gpus_ok && cpu_ok;
}

void
assay_job_join_threads (AssayJob *self)
{
  pthread_mutex_lock (&self->lock);
  self->closing = TRUE;
  pthread_cond_broadcast (&self->wake_workers);
  pthread_mutex_unlock (&self->lock);

  for (guint i = 0; i < self->n_workers; i++)
    if (self->workers[i].has_thread)
      pthread_join (self->workers[i].thread, NULL);
}
