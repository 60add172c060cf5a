/* How far the CPU helps the GPUs in a hybrid job. The GPUs begin alone, so a short round is just as
 * quick as without help. Their first pieces show how long the rest will take and how many cores
 * their copying needs, and the other cores are then called. */
#include <math.h>

#include "engine/crew.h"
#include "engine/schedule.h"

/* Helpers slow the threads that drive the GPUs. With less than this to go, or to add to the GPUs'
 * speed, that was measured to cost more than they give. */
#define LEAST_SECONDS_LEFT 0.08
#define LEAST_GAIN 0.1

/* In CPU threads, if the analysis has no estimate. Too high a guess only keeps the CPU out. */
#define USUAL_GPU_WORTH 1000.0

/* A helper's piece may take this many times as long as expected before a GPU waits for it. */
#define MARGIN 2.0

/* If merging takes this part of the time, it sets the pace. */
#define BUSY_MERGING 0.5

double
assay_pace_get_copying (const AssayJob *job)
{
  return job->clocks[ASSAY_PHASE_UPLOAD].seconds + job->clocks[ASSAY_PHASE_DOWNLOAD].seconds;
}

static double
get_gpu_rate (const AssaySchedule *self, double now)
{
  return (double) self->gpu.units_done / (now - self->started);
}

/* How many threads are as fast as all the GPUs. */
static double
get_worth (const AssaySchedule *self, double now)
{
  const AssayPlacement *placement = &self->job->placement;

  if (self->cpu.units_done > 0 && self->gpu.units_done > 0)
    return get_gpu_rate (self, now) * self->cpu.seconds / (double) self->cpu.units_done;
  return (placement->gpu_worth > 0 ? placement->gpu_worth : USUAL_GPU_WORTH) * placement->n_gpus;
}

static gsize
size_piece (const AssaySchedule *self, guint helpers)
{
  double horizon = (double) (self->lot.count + self->later);

  /* Later pieces cannot be merged before this one, and the GPUs stop when their slots are full. */
  if (self->gpu.n_slots > 0)
    horizon = fmin (horizon, (double) self->gpu.n_slots * (double) self->gpu.piece_units);

  const double units = horizon / MARGIN / (get_worth (self, assay_job_now ()) + helpers);
  return (gsize) fmin (units, (double) self->cpu.piece_units);
}

gsize
assay_pace_size_piece (const AssaySchedule *self)
{
  return size_piece (self, self->helpers);
}

/* Helpers would then only add to what waits. Until the first merge that is not known. */
static gboolean
may_wait_for_merging (const AssaySchedule *self, double now)
{
  return self->merges
         && self->merging * get_gpu_rate (self, now) >= BUSY_MERGING * (double) self->units_merged;
}

guint
assay_pace_count_helpers (const AssaySchedule *self)
{
  const double now = assay_job_now ();
  const double left = (double) (self->lot.count + self->later);

  if (self->gpu.units_done == 0 || left < LEAST_SECONDS_LEFT * get_gpu_rate (self, now)
      || may_wait_for_merging (self, now))
    return 0;

  const double copying =
      (assay_pace_get_copying (self->job) - self->copying_before) / (now - self->started);
  const double crew = round (fmin (copying, 1) * (ASSAY_CREW_MAX_THREADS - 1));
  const guint spare = (guint) fmax (assay_job_count_helpers (self->job) - crew, 0);

  /* A round that needs much memory for each thread limits those by having few pieces. */
  const guint helpers = MIN (spare, (self->round->units - 1) / self->cpu.piece_units + 1);

  return helpers >= LEAST_GAIN * get_worth (self, now) && size_piece (self, helpers) > 0 ? helpers
                                                                                         : 0;
}

void
assay_pace_learn (const AssaySchedule *self)
{
  AssayPlacement *placement = &self->job->placement;

  if (self->cpu.units_done > 0 && self->gpu.units_done > 0)
    placement->gpu_worth = get_worth (self, self->ended) / placement->n_gpus;
}
