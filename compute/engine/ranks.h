/* Several processes, called ranks, that do one job together. Each calls the plugin's `run`, and all
 * make the same exchanges in the same order. libassay links no MPI: a front end gives it the means.
 * A job on its own is rank 0 of 1, and its exchanges cost nothing, so one code serves both. */
#pragma once

#include "engine/job.h"

/* Each function returns when every rank has called it. If a rank has failed instead, they fail on
 * all the others with G_IO_ERROR_CANCELLED; the front end reports the failure itself. They are
 * called on one thread at a time, and take any size. */
typedef struct AssayRanks AssayRanks;

struct AssayRanks
{
  guint rank, count;

  /* This rank's place among those on its node, by which they take its GPUs in turn. */
  guint node_rank, node_count;

  /* Adds up the ranks' values, modulo 2^64, in place. */
  gboolean (*add_up) (AssayRanks *self, guint64 *values, gsize n, GError **error);

  /* Rank r has filled `sizes[r]` bytes of `all`, after those of the ranks before it. Afterwards
   * every rank has all of them. */
  gboolean (*gather) (AssayRanks *self, gpointer all, const gsize *sizes, GError **error);

  /* Sends `sent_sizes[r]` bytes of `sent` to rank r, and receives `received_sizes[r]` from it. The
   * spans lie in the order of the ranks. */
  gboolean (*swap) (AssayRanks *self, gconstpointer sent, const gsize *sent_sizes,
                    gpointer received, const gsize *received_sizes, GError **error);

  /* Gives 0, 1, 2… to whichever rank asks next, without waiting for the others. */
  guint64 (*take_ticket) (AssayRanks *self);
  guint64 tickets_used; /* By all ranks; the engine keeps this, from 0. */
};

guint assay_job_get_rank (const AssayJob *self);
guint assay_job_count_ranks (const AssayJob *self);

/* These are for the thread that drives the job, outside a round. They count the bytes for its
 * timing. */
gboolean assay_job_add_up (AssayJob *self, guint64 *values, gsize n, GError **error);
gboolean assay_job_gather_spans (AssayJob *self, gpointer all, const gsize *sizes, GError **error);
gboolean assay_job_swap (AssayJob *self, gconstpointer sent, const gsize *sent_sizes,
                         gpointer received, const gsize *received_sizes, GError **error);

/* Gives every rank the `bytes` of each, in their order. */
gboolean assay_job_gather (AssayJob *self, gconstpointer mine, gsize bytes, gpointer all,
                           GError **error);

/* Gives every rank the `bytes` that `root` has. */
gboolean assay_job_broadcast (AssayJob *self, guint root, gpointer data, gsize bytes,
                              GError **error);

/* Between these two, which do not nest, the rank works on something of its own, as if it were
 * alone: it is rank 0 of 1, and no round is spread. */
void assay_job_leave_ranks (AssayJob *self);
void assay_job_rejoin_ranks (AssayJob *self);

/* Whether the job's table is only this rank's share: a run of the rows, which follow those of the
 * ranks before it, and may be none. Only a plugin that `takes_shares` is given one. Its values and
 * other tables must come out whole and alike on every rank, and its tables with a row for each of
 * the input's hold just this rank's. */
gboolean assay_job_has_share (const AssayJob *self);
