/* A round in progress on one rank. dealer.c says who gets which units, pace.c how far the CPU helps
 * the GPUs, scheduler.c runs the threads and merges, and spread.c shares a round between ranks. */
#pragma once

#include "engine/job-private.h"

/* Room for the partial results of one piece, from when it is dealt until it is merged. */
typedef struct
{
  GList link; /* In the queue of spare slots, or of those in flight. */
  GQueue *home;
  AssayPiece piece;
  gsize unfinished; /* Units. */
} AssaySlot;

/* A piece in a worker's hands. */
typedef struct
{
  AssayPiece piece;
  AssaySlot *slot; /* That it is all or part of; NULL if nothing is merged. */
} AssayClaim;

/* The workers of one kind, and what they have done in this round. */
typedef struct
{
  gsize piece_units;
  GQueue spare_slots;
  gsize n_slots;
  gpointer memory; /* Of the slots, once the first worker is called. */

  gsize units_done;
  double seconds; /* Added over the workers. */
} AssaySide;

/* Gives the next run of units that is this rank's, with room for their partials, and a guess at how
 * many more will be. FALSE when there are none. Called under the job's lock. */
typedef gboolean (*AssaySupplyFunc) (gpointer data, AssayPiece *lot, gsize *later);

/* All that changes is under the job's lock. */
struct AssaySchedule
{
  AssayJob *job;
  const AssayRound *round;
  gboolean for_gpus; /* They lead; the CPU only helps, or takes over. */
  gboolean in_turns; /* With tiny pieces, so that every device does some. */
  gboolean merges;
  AssaySide cpu, gpu;

  AssayPiece lot; /* The units that are still to be dealt. */
  AssaySupplyFunc supply;
  gpointer supply_data;
  gsize later;

  GQueue in_flight; /* Slots, in the order of their units. */
  GArray *orphans;  /* Claims that a failed GPU gave back; NULL before the first. */

  guint working;
  guint helpers;          /* The CPU threads that have been called to help. */
  gboolean wants_workers; /* The driver should see who else can be called. */
  gsize units_merged;
  double started, ended, merging; /* The last is a sum. */
  double copying_before;          /* The job's seconds of uploads and downloads. */
  GError *error;                  /* The first, which ends the round. */
};

/* scheduler.c. With `supply` the round's units come from that, and nothing is merged. */
gboolean assay_schedule_run (AssayJob *job, const AssayRound *round, AssaySupplyFunc supply,
                             gpointer data, GError **error);

gboolean assay_round_merge (const AssayRound *round, const AssayPiece *piece, GError **error);

/* spread.c */
gboolean assay_job_spread_round (AssayJob *job, const AssayRound *round, GError **error);

/* dealer.c */
typedef enum
{
  ASSAY_DEAL_PIECE,
  ASSAY_DEAL_WAIT, /* Until a slot is free, or it is this device's turn. */
  ASSAY_DEAL_NOTHING,
} AssayDeal;

void assay_schedule_init (AssaySchedule *self, AssayJob *job, const AssayRound *round,
                          gboolean for_gpus);
void assay_schedule_clear (AssaySchedule *self);

/* Gives a side its slots, if it needs any and has none yet. */
gboolean assay_schedule_equip (AssaySchedule *self, AssaySide *side, gsize slots);

AssayDeal assay_schedule_deal (AssaySchedule *self, AssayWorker *worker, AssayClaim *claim);

/* Takes over `error`, which is NULL if the piece was done. */
void assay_schedule_settle (AssaySchedule *self, AssayWorker *worker, const AssayClaim *claim,
                            double seconds, GError *error);
void assay_schedule_fail (AssaySchedule *self, GError *error);

gboolean assay_schedule_has_units (const AssaySchedule *self);
gboolean assay_schedule_has_gpu (const AssaySchedule *self);

/* Whether the CPU may take pieces while a GPU does. */
gboolean assay_schedule_is_shared (const AssaySchedule *self);

/* pace.c */
double assay_pace_get_copying (const AssayJob *job);

/* How many CPU threads would now shorten the round. */
guint assay_pace_count_helpers (const AssaySchedule *self);

/* The most units that a helper can take without making the GPUs wait for it. */
gsize assay_pace_size_piece (const AssaySchedule *self);

/* Keeps the measured rates for the job's next round. */
void assay_pace_learn (const AssaySchedule *self);
