/* Who gets which units of a round, and what becomes of a piece that fails. All of this is called
 * under the job's lock. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/schedule.h"

static gsize
get_piece_units (const AssayRound *round, gsize asked)
{
  return assay_tiny_pieces () ? 1 : MAX (MIN (asked, round->units), 1);
}

void
assay_schedule_init (AssaySchedule *self, AssayJob *job, const AssayRound *round, gboolean for_gpus)
{
  *self = (AssaySchedule){
    .job = job,
    .round = round,
    .for_gpus = for_gpus,
    .in_turns = for_gpus && round->portable && assay_tiny_pieces (),
    .merges = round->merge != NULL,
    .cpu.piece_units = get_piece_units (round, round->cpu_piece),
    .gpu.piece_units = get_piece_units (round, round->gpu_piece),
    .lot = { 0, round->units },
    .started = assay_job_now (),
    .copying_before = assay_pace_get_copying (job),
  };
  self->ended = self->started;
}

void
assay_schedule_clear (AssaySchedule *self)
{
  g_clear_pointer (&self->cpu.memory, g_free);
  g_clear_pointer (&self->gpu.memory, g_free);
  g_clear_pointer (&self->orphans, g_array_unref);
}

void
assay_schedule_fail (AssaySchedule *self, GError *error)
{
  if (self->error == NULL)
    self->error = error;
  else
    g_clear_error (&error);
  pthread_cond_broadcast (&self->job->wake_workers);
}

gboolean
assay_schedule_equip (AssaySchedule *self, AssaySide *side, gsize slots)
{
  const gsize slot_size = side->piece_units * self->round->partial_size;
  GError *error = NULL;

  if (side->memory != NULL || !self->merges)
    return TRUE;

  /* An even number keeps the partials after them as well aligned as the whole. */
  side->n_slots = MIN (slots, (self->round->units - 1) / side->piece_units + 1);
  const gsize head = (side->n_slots + 1) / 2 * 2 * sizeof (AssaySlot);

  side->memory =
      assay_alloc_uncleared (head + side->n_slots * slot_size, 1, _ ("partial results"), &error);
  if (side->memory == NULL)
    {
      assay_schedule_fail (self, error);
      return FALSE;
    }
  for (gsize i = 0; i < side->n_slots; i++)
    {
      AssaySlot *slot = (AssaySlot *) side->memory + i;

      *slot = (AssaySlot){ .link.data = slot,
                           .home = &side->spare_slots,
                           .piece.partials = (char *) side->memory + head + i * slot_size };
      g_queue_push_tail_link (slot->home, &slot->link);
    }
  return TRUE;
}

static gboolean
has_orphans (const AssaySchedule *self)
{
  return self->orphans != NULL && self->orphans->len > 0;
}

gboolean
assay_schedule_has_units (const AssaySchedule *self)
{
  return self->lot.count > 0 || self->supply != NULL || has_orphans (self);
}

gboolean
assay_schedule_has_gpu (const AssaySchedule *self)
{
  for (guint place = 0; self->for_gpus && place < self->job->placement.n_gpus; place++)
    if (self->job->losses[place] == NULL)
      return TRUE;
  return FALSE;
}

gboolean
assay_schedule_is_shared (const AssaySchedule *self)
{
  return self->job->placement.hybrid && self->round->portable && self->round->on_cpu != NULL
         && assay_schedule_has_gpu (self);
}

/* The devices are numbered by their places, with the CPU last. */
static gboolean
takes_turn (AssaySchedule *self, const AssayWorker *worker)
{
  AssayJob *job = self->job;
  const guint cpu = job->placement.n_gpus;

  if (!assay_schedule_has_gpu (self))
    return TRUE;
  while (job->turn == cpu ? !assay_schedule_is_shared (self) : job->losses[job->turn] != NULL)
    job->turn = (job->turn + 1) % (cpu + 1);
  if (job->turn != (worker->gpu >= 0 ? assay_worker_get_place (worker) : cpu))
    return FALSE;

  job->turn = (job->turn + 1) % (cpu + 1);
  pthread_cond_broadcast (&job->wake_workers);
  return TRUE;
}

/* Takes at most `units` off the front. */
static AssayPiece
cut (const AssaySchedule *self, AssayPiece *from, gsize units)
{
  const AssayPiece piece = { from->first, MIN (units, from->count), from->partials };

  from->first += piece.count;
  from->count -= piece.count;
  if (from->partials != NULL)
    from->partials = (char *) from->partials + piece.count * self->round->partial_size;
  return piece;
}

static AssayClaim
adopt (AssaySchedule *self, gsize units)
{
  AssayClaim *orphan = &g_array_index (self->orphans, AssayClaim, 0);
  const AssayClaim claim = { cut (self, &orphan->piece, units), orphan->slot };

  if (orphan->piece.count == 0)
    g_array_remove_index (self->orphans, 0);
  return claim;
}

static AssayClaim
claim_fresh (AssaySchedule *self, AssaySide *side, gsize units)
{
  AssayClaim claim = { cut (self, &self->lot, units) };

  if (side->n_slots > 0)
    {
      GList *link = g_queue_pop_head_link (&side->spare_slots);

      claim.slot = link->data;
      claim.piece.partials = claim.slot->piece.partials;
      claim.slot->piece = claim.piece;
      claim.slot->unfinished = claim.piece.count;
      g_queue_push_tail_link (&self->in_flight, link);
    }
  return claim;
}

static gboolean
refill (AssaySchedule *self)
{
  if (self->lot.count == 0 && self->supply != NULL
      && !self->supply (self->supply_data, &self->lot, &self->later))
    self->supply = NULL;
  return self->lot.count > 0;
}

AssayDeal
assay_schedule_deal (AssaySchedule *self, AssayWorker *worker, AssayClaim *claim)
{
  AssaySide *side = worker->gpu >= 0 ? &self->gpu : &self->cpu;
  const gboolean helps = worker->gpu < 0 && assay_schedule_has_gpu (self);

  if (self->error != NULL
      || (worker->gpu >= 0 && self->job->losses[assay_worker_get_place (worker)] != NULL))
    return ASSAY_DEAL_NOTHING;
  if (has_orphans (self) && !helps)
    {
      *claim = adopt (self, side->piece_units);
      return ASSAY_DEAL_PIECE;
    }
  if (!refill (self))
    return ASSAY_DEAL_NOTHING;

  const gsize units = helps && !self->in_turns ? assay_pace_size_piece (self) : side->piece_units;
  if (units == 0)
    return ASSAY_DEAL_NOTHING;
  if ((side->n_slots > 0 && g_queue_is_empty (&side->spare_slots))
      || (self->in_turns && !takes_turn (self, worker)))
    return ASSAY_DEAL_WAIT;

  self->job->timing.hybrid |= helps;
  *claim = claim_fresh (self, side, units);
  return ASSAY_DEAL_PIECE;
}

/* Whether another device might succeed. */
static gboolean
is_gpu_failure (const GError *error)
{
  return g_error_matches (error, ASSAY_ERROR, ASSAY_ERROR_DEVICE)
         || g_error_matches (error, ASSAY_ERROR, ASSAY_ERROR_MEMORY);
}

static void
give_up_gpu (AssaySchedule *self, AssayWorker *worker, const AssayClaim *claim, GError *error)
{
  GError **loss = &self->job->losses[assay_worker_get_place (worker)];

  if (*loss == NULL)
    *loss = g_error_copy (error);
  if (!self->round->portable || (!assay_schedule_has_gpu (self) && self->round->on_cpu == NULL))
    {
      self->job->stranded = TRUE;
      assay_schedule_fail (self, error);
      return;
    }

  g_error_free (error);
  if (self->orphans == NULL)
    self->orphans = g_array_new (FALSE, FALSE, sizeof (AssayClaim));
  g_array_append_vals (self->orphans, claim, 1);
  self->wants_workers = TRUE;
  pthread_cond_broadcast (&self->job->wake_workers);
}

void
assay_schedule_settle (AssaySchedule *self, AssayWorker *worker, const AssayClaim *claim,
                       double seconds, GError *error)
{
  AssaySide *side = worker->gpu >= 0 ? &self->gpu : &self->cpu;

  if (error != NULL)
    {
      if (worker->gpu >= 0 && self->job->placement.failover && is_gpu_failure (error))
        give_up_gpu (self, worker, claim, error);
      else
        assay_schedule_fail (self, error);
      return;
    }

  side->units_done += claim->piece.count;
  side->seconds += seconds;
  if (claim->slot != NULL)
    claim->slot->unfinished -= claim->piece.count;
  if (worker->gpu >= 0 && assay_schedule_is_shared (self)
      && assay_pace_count_helpers (self) > self->helpers)
    self->wants_workers = TRUE;
}
