#include <string.h>

#include "engine/job-private.h"

guint
assay_job_get_rank (const AssayJob *self)
{
  return self->placement.ranks != NULL ? self->placement.ranks->rank : 0;
}

guint
assay_job_count_ranks (const AssayJob *self)
{
  return self->placement.ranks != NULL ? self->placement.ranks->count : 1;
}

gboolean
assay_job_has_share (const AssayJob *self)
{
  return self->placement.has_share;
}

/* What a rank must be told, whichever way the transport sends it. */
static void
count_received (AssayJob *self, const gsize *sizes)
{
  for (guint rank = 0; rank < assay_job_count_ranks (self); rank++)
    if (rank != assay_job_get_rank (self))
      self->timing.bytes_exchanged += sizes[rank];
  self->timing.exchanges++;
}

gboolean
assay_job_add_up (AssayJob *self, guint64 *values, gsize n, GError **error)
{
  AssayRanks *ranks = self->placement.ranks;

  if (assay_job_count_ranks (self) == 1)
    return TRUE;
  self->timing.bytes_exchanged += n * sizeof *values;
  self->timing.exchanges++;
  return ranks->add_up (ranks, values, n, error);
}

gboolean
assay_job_gather_spans (AssayJob *self, gpointer all, const gsize *sizes, GError **error)
{
  AssayRanks *ranks = self->placement.ranks;

  if (assay_job_count_ranks (self) == 1)
    return TRUE;
  count_received (self, sizes);
  return ranks->gather (ranks, all, sizes, error);
}

gboolean
assay_job_swap (AssayJob *self, gconstpointer sent, const gsize *sent_sizes, gpointer received,
                const gsize *received_sizes, GError **error)
{
  AssayRanks *ranks = self->placement.ranks;

  if (assay_job_count_ranks (self) == 1)
    {
      if (sent_sizes[0] > 0)
        memcpy (received, sent, sent_sizes[0]);
      return TRUE;
    }
  count_received (self, received_sizes);
  return ranks->swap (ranks, sent, sent_sizes, received, received_sizes, error);
}

gboolean
assay_job_gather (AssayJob *self, gconstpointer mine, gsize bytes, gpointer all, GError **error)
{
  g_autofree gsize *sizes = g_new (gsize, assay_job_count_ranks (self));

  for (guint rank = 0; rank < assay_job_count_ranks (self); rank++)
    sizes[rank] = bytes;
  if (bytes > 0)
    memmove ((char *) all + assay_job_get_rank (self) * bytes, mine, bytes);
  return assay_job_gather_spans (self, all, sizes, error);
}

gboolean
assay_job_broadcast (AssayJob *self, guint root, gpointer data, gsize bytes, GError **error)
{
  g_autofree gsize *sizes = g_new0 (gsize, assay_job_count_ranks (self));

  sizes[root] = bytes;
  return assay_job_gather_spans (self, data, sizes, error);
}

void
assay_job_leave_ranks (AssayJob *self)
{
  self->left_ranks = g_steal_pointer (&self->placement.ranks);
}

void
assay_job_rejoin_ranks (AssayJob *self)
{
  self->placement.ranks = g_steal_pointer (&self->left_ranks);
}

gboolean
assay_job_meet_ranks (AssayJob *self, GError **error)
{
  typedef struct
  {
    guint64 ticket, gpu_budget;
    guint threads;
    AssayAudience audience;
  } Means;
  const guint ranks = assay_job_count_ranks (self);
  AssayRanks *team = self->placement.ranks;

  /* A job that failed within a round has drawn tickets that nobody counted. The latest of those
   * that are drawn here says where the count stands. */
  const guint64 ticket = ranks > 1 ? team->take_ticket (team) : 0;
  const Means mine = { ticket, self->gpu_budget, self->placement.threads, self->audience };
  g_autofree Means *all = g_new (Means, ranks);

  if (!assay_job_gather (self, &mine, sizeof mine, all, error))
    return FALSE;

  guint64 latest = 0;
  self->all_threads = 0;
  for (guint rank = 0; rank < ranks; rank++)
    {
      self->gpu_budget = MIN (self->gpu_budget, all[rank].gpu_budget);
      self->all_threads += all[rank].threads;
      latest = MAX (latest, all[rank].ticket);
      if (all[rank].audience != mine.audience)
        self->audience = ASSAY_FOR_BOTH;
    }
  if (ranks > 1)
    team->tickets_used = latest + 1;
  self->timing.exchanges = self->timing.bytes_exchanged = 0;
  self->started = assay_job_now ();
  return TRUE;
}
