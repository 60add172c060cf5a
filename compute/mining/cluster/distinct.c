#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/random.h"
#include "mining/cluster/problem.h"

#define BLOCK_CELLS 16384

/* A hash set of rows, with open addressing. */
typedef struct
{
  gsize d, count, mask;
  double *rows;
  gsize *slots; /* One more than the row's index, or 0. */
} RowSet;

static void
add_row (RowSet *self, const double *cells, gsize stride)
{
  double *row = self->rows + self->count * self->d;
  guint64 hash = 0;

  for (gsize j = 0; j < self->d; j++)
    {
      row[j] = cells[j * stride] + 0.0; /* -0 becomes 0. */
      hash = (hash << 23 | hash >> 41) * 5 + (guint64) cluster_to_bits (row[j]);
    }

  gsize at = assay_random (hash, 0) & self->mask;

  for (; self->slots[at] != 0; at = (at + 1) & self->mask)
    if (memcmp (self->rows + (self->slots[at] - 1) * self->d, row, self->d * sizeof *row) == 0)
      return;
  self->slots[at] = ++self->count;
}

static gboolean
add_own_rows (RowSet *self, const AssayJob *job, const MiningRows *rows, gsize limit,
              GError **error)
{
  const gsize most_rows = MAX (BLOCK_CELLS / self->d, 8);
  g_autofree double *block = g_new (double, most_rows * self->d);

  for (gsize first = 0, n; first < rows->n && self->count < limit; first += n)
    {
      n = MIN (MIN (most_rows, first + limit), rows->n - first);
      if (!assay_job_check (job, error) || !mining_rows_read (rows, first, n, block, n, error))
        return FALSE;
      for (gsize i = 0; i < n && self->count < limit; i++)
        add_row (self, block + i, n);
    }
  return TRUE;
}

/* One part of the rows adds to the set, and the others learn what it found. */
static gboolean
take_turn (RowSet *self, AssayJob *job, const MiningRows *rows, guint part, gsize limit,
           GError **error)
{
  const gsize known = self->count, d = self->d;

  if (part == rows->part && !add_own_rows (self, job, rows, limit, error))
    return FALSE;

  gsize found = self->count - known;

  if (!mining_rows_broadcast (rows, job, part, &found, sizeof found, error)
      || !mining_rows_broadcast (rows, job, part, self->rows + known * d,
                                 found * d * sizeof (double), error))
    return FALSE;
  for (gsize i = self->count; i < known + found; i++)
    add_row (self, self->rows + i * d, 1);
  return TRUE;
}

double *
cluster_find_distinct (AssayJob *job, const MiningRows *rows, gsize limit, gsize *count,
                       GError **error)
{
  limit = MIN (limit, rows->total);

  const gsize d = rows->d, n_slots = (gsize) 2 << g_bit_storage (limit);
  g_autofree double *found = assay_new (double, limit *d, _ ("the centres"), error);
  g_autofree gsize *slots = found ? assay_new (gsize, n_slots, _ ("the centres"), error) : NULL;
  RowSet set = { d, 0, n_slots - 1, found, slots };

  if (slots == NULL)
    return NULL;
  for (guint part = 0; part < rows->n_parts && set.count < limit; part++)
    if (!take_turn (&set, job, rows, part, limit, error))
      return NULL;
  *count = set.count;
  return g_steal_pointer (&found);
}

gboolean
cluster_count_distinct (AssayJob *job, const MiningRows *rows, gsize limit, gsize *count,
                        GError **error)
{
  g_autofree double *found = cluster_find_distinct (job, rows, limit, count, error);

  return found != NULL;
}

gboolean
cluster_fail_not_distinct (gsize k, gsize distinct, GError **error)
{
  return assay_fail (
      error, ASSAY_ERROR_INPUT,
      g_dngettext (GETTEXT_PACKAGE, "%zu clusters cannot be made of %zu distinct row. Lower --k.",
                   "%zu clusters cannot be made of %zu distinct rows. Lower --k.", distinct),
      k, distinct);
}
