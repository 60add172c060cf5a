#include "mining/rows-shared.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "base/shared.h"

#define COLLECTED_AT_ONCE 256

gsize *
mining_find_starts (AssayJob *job, gsize n, GError **error)
{
  const guint ranks = assay_job_count_ranks (job);
  g_autofree gsize *starts = g_new0 (gsize, ranks + 1);

  if (!assay_job_gather (job, &n, sizeof n, starts + 1, error))
    return NULL;
  for (guint rank = 0; rank < ranks; rank++)
    starts[rank + 1] += starts[rank];
  return g_steal_pointer (&starts);
}

static void
take_starts (MiningRows *self, const AssayJob *job, gsize *starts)
{
  g_free (self->starts);
  self->starts = starts;
  self->part = assay_job_get_rank (job);
  self->n_parts = assay_job_count_ranks (job);
  self->first = starts[self->part];
  self->n = starts[self->part + 1] - self->first;
  self->total = starts[self->n_parts];
}

gboolean
mining_rows_share (MiningRows *self, AssayJob *job, GError **error)
{
  gsize *starts = mining_find_starts (job, self->n, error);

  if (starts != NULL)
    take_starts (self, job, starts);
  return starts != NULL;
}

/* The rows that part `a` of `one` and part `b` of `other` both have. */
static gsize
count_common (const MiningRows *one, guint a, const MiningRows *other, guint b)
{
  const gsize first = MAX (one->starts[a], other->starts[b]);
  const gsize end = MIN (one->starts[a + 1], other->starts[b + 1]);

  return end > first ? end - first : 0;
}

/* Moves the items of the rows that belong to another rank in `to` than in `from`. */
static gboolean
move_items (AssayJob *job, const MiningRows *from, const MiningRows *to, gconstpointer sent,
            gpointer received, gsize size, GError **error)
{
  g_autofree gsize *sent_sizes = g_new0 (gsize, from->n_parts);
  g_autofree gsize *received_sizes = g_new0 (gsize, from->n_parts);

  for (guint part = 0; part < from->n_parts; part++)
    if (part != from->part)
      {
        sent_sizes[part] = count_common (from, from->part, to, part) * size;
        received_sizes[part] = count_common (from, part, to, to->part) * size;
      }
  return assay_job_swap (job, sent, sent_sizes, received, received_sizes, error);
}

static gboolean
borrow (MiningRows *self, AssayJob *job, GError **error)
{
  const gsize d = self->d, n_lent = self->skipped;
  const char *what = _ ("working space");
  MiningRows unscaled = *self->source;
  g_autofree double *column = g_new (double, n_lent);
  g_autofree double *lent = assay_new (double, n_lent *d, what, error);

  unscaled.scaled = FALSE;
  self->n_borrowed = self->n - count_common (self, self->part, self->source, self->part);
  if (lent == NULL || !(self->borrowed = assay_new (double, self->n_borrowed *d, what, error)))
    return FALSE;
  for (gsize j = 0; j < d; j++)
    {
      if (!mining_rows_read_column (&unscaled, j, 0, n_lent, column, error))
        return FALSE;
      for (gsize i = 0; i < n_lent; i++)
        lent[i * d + j] = column[i];
    }
  return move_items (job, self->source, self, lent, self->borrowed, d * sizeof (double), error);
}

MiningRows *
mining_rows_deal (const MiningRows *self, AssayJob *job, gsize grain, GError **error)
{
  const guint ranks = assay_job_count_ranks (job);
  g_autoptr (MiningRows) dealt = g_memdup2 (self, sizeof *self);

  dealt->source = self;
  dealt->starts = NULL;
  if (ranks == 1)
    return g_steal_pointer (&dealt);

  gsize *starts = g_new (gsize, ranks + 1);

  for (guint rank = 0; rank <= ranks; rank++)
    {
      const gsize start = self->n_parts > 1 ? self->starts[rank] : self->total * rank / ranks;

      starts[rank] = MIN (assay_round_up (start, grain), self->total);
    }
  take_starts (dealt, job, starts);
  dealt->skipped = MIN (dealt->first - self->first, self->n);
  return self->n_parts == 1 || borrow (dealt, job, error) ? g_steal_pointer (&dealt) : NULL;
}

gboolean
mining_rows_hand_back (const MiningRows *dealt, AssayJob *job, gpointer items, gsize size,
                       GError **error)
{
  const MiningRows *source = dealt->source;

  if (dealt->n_parts == 1)
    return TRUE;
  if (source->n_parts > 1)
    return move_items (job, dealt, source, (char *) items + source->n * size, items, size, error);

  g_autofree gsize *sizes = g_new (gsize, dealt->n_parts);

  for (guint part = 0; part < dealt->n_parts; part++)
    sizes[part] = (dealt->starts[part + 1] - dealt->starts[part]) * size;
  return assay_job_gather_spans (job, items, sizes, error);
}

gboolean
mining_rows_add_up (const MiningRows *self, AssayJob *job, gpointer words, gsize n, GError **error)
{
  return self->n_parts == 1 || assay_job_add_up (job, words, n, error);
}

gpointer
mining_rows_gather_parts (const MiningRows *self, AssayJob *job, gconstpointer mine, gsize bytes,
                          GError **error)
{
  g_autofree char *all = assay_alloc (self->n_parts, bytes, _ ("partial results"), error);

  if (all == NULL || (self->n_parts > 1 && !assay_job_gather (job, mine, bytes, all, error)))
    return NULL;
  if (self->n_parts == 1)
    memcpy (all, mine, bytes);
  return g_steal_pointer (&all);
}

gboolean
mining_rows_take_least (const MiningRows *self, AssayJob *job, gsize *values, gsize n,
                        GError **error)
{
  g_autofree gsize *all = mining_rows_gather_parts (self, job, values, n * sizeof *values, error);

  for (guint part = 0; all != NULL && part < self->n_parts; part++)
    for (gsize i = 0; i < n; i++)
      values[i] = MIN (values[i], all[part * n + i]);
  return all != NULL;
}

gboolean
mining_rows_broadcast (const MiningRows *self, AssayJob *job, guint part, gpointer data,
                       gsize bytes, GError **error)
{
  return self->n_parts == 1 || assay_job_broadcast (job, part, data, bytes, error);
}

typedef struct
{
  const MiningRows *rows;
  const gsize *indices;
  gsize count;
  double *values;
} Collection;

/* Runs of this rank's rows are gathered together, so that their cache misses overlap. */
static gboolean
collect_some (gpointer data, gsize piece, guint thread, GError **error)
{
  const Collection *self = data;
  const gsize d = self->rows->d, end = MIN ((piece + 1) * COLLECTED_AT_ONCE, self->count);
  gsize own[COLLECTED_AT_ONCE];

  for (gsize i = piece * COLLECTED_AT_ONCE, n; i < end; i += MAX (n, 1))
    {
      for (n = 0; i + n < end && mining_rows_hold (self->rows, self->indices[i + n]); n++)
        own[n] = self->indices[i + n] - self->rows->first;
      if (n == 0)
        memset (self->values + i * d, 0, d * sizeof (double));
      else if (!mining_rows_gather (self->rows, own, n, self->values + i * d, d, 1, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
mining_rows_collect (const MiningRows *self, AssayJob *job, const gsize *indices, gsize count,
                     double *values, GError **error)
{
  Collection collection = { self, indices, count, values };

  return (count <= COLLECTED_AT_ONCE
              ? collect_some (&collection, 0, 0, error)
              : assay_job_for_each (job, assay_divide_up (count, COLLECTED_AT_ONCE), 0,
                                    collect_some, &collection, error))
         && mining_rows_add_up (self, job, values, count * self->d, error);
}
