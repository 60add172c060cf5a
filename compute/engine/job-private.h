/* What the files of the job and its scheduler share. Locks are pthread's, because ThreadSanitizer
 * cannot see GLib's. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "engine/gpu.h"
#include "engine/placement.h"
#include "engine/round.h"

/* A round in progress. */
typedef struct AssaySchedule AssaySchedule;

struct AssayWorker
{
  AssayJob *job;
  guint index; /* Among the job's workers of its kind. */
  int gpu;     /* Or -1. */
  guint64 pieces;
  double work;

  AssayLane *lane; /* Acquired at its first piece. */
  gpointer scratch;
  gsize scratch_size;

  pthread_t thread; /* Started when a round first needs it, and kept for the later ones. */
  gboolean has_thread;
  AssaySchedule *schedule; /* The round it is wanted in; under the job's lock. */
};

/* The time during which any worker was in a phase. */
typedef struct
{
  guint inside;
  double since, seconds;
} AssayPhaseClock;

struct AssayJob
{
  AssayPlacement placement;
  AssayProgress *progress;
  guint64 seed;
  gboolean wants_figures;

  AssayWorker *workers; /* The CPU threads, then the lanes of each GPU. */
  guint n_workers;

  /* Why each of the placement's GPUs was given up, or NULL. */
  GError *losses[ASSAY_MAX_GPUS];
  gboolean stranded;         /* A round failed for that, since no other worker could do it. */
  guint64 pieces_to_failure; /* Of the first GPU's workers, by ASSAY_FAIL_GPU. */

  atomic_uint helpers; /* CPU threads at work beside the GPUs. */
  guint turn;          /* With tiny pieces, the devices take them in turn. */

  /* What the ranks have agreed. Until they meet, this one's own. */
  AssayAudience audience;
  guint all_threads;
  guint64 gpu_budget;
  AssayRanks *left_ranks;

  pthread_mutex_t lock;
  pthread_cond_t wake_workers, wake_driver;
  gboolean closing;

  double started;   /* Moved on by each pause. */
  double paused_at; /* Or 0. */
  AssayPhaseClock clocks[ASSAY_N_PHASES];
  AssayTiming timing;
};

/* Its GPUs must have been started. The clock runs from here. */
AssayJob *assay_job_new_placed (const AssayPlacement *placement, AssayProgress *progress);

/* Waits for the other ranks, agrees with them how to cut the work, and starts the clock again. */
gboolean assay_job_meet_ranks (AssayJob *self, GError **error);

/* Monotonic, in seconds. */
double assay_job_now (void);

/* This rank's timing up to now. */
AssayTiming assay_job_get_timing (const AssayJob *self);

/* That of all ranks. Adds a sentence to `losses` for each GPU whose pieces went to others. */
gboolean assay_job_gather_timing (AssayJob *self, AssayTiming *timing, GPtrArray *losses,
                                  GError **error);

void assay_job_enter_phase (AssayJob *self, AssayPhase phase);
void assay_job_leave_phase (AssayJob *self, AssayPhase phase);

void assay_job_join_threads (AssayJob *self);

/* Its GPU's place in the placement. */
guint assay_worker_get_place (const AssayWorker *self);

gboolean assay_worker_do_piece (AssayWorker *self, const AssayRound *round, const AssayPiece *piece,
                                GError **error);
void assay_worker_clear (AssayWorker *self);
