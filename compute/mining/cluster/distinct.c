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

double *
cluster_find_distinct (AssayJob *job, const MiningRows *rows, gsize limit, gsize *count,
                       GError **error)
{
  limit = MIN (limit, rows->n);

  const gsize d = rows->d, n_slots = (gsize) 2 << g_bit_storage (limit);
  const gsize most_rows = MAX (BLOCK_CELLS / d, 8);
  g_autofree double *block = g_new (double, most_rows *d);
  g_autofree double *found = assay_new (double, limit *d, _ ("the centres"), error);
  g_autofree gsize *slots = found ? assay_new (gsize, n_slots, _ ("the centres"), error) : NULL;
  RowSet set = { d, 0, n_slots - 1, found, slots };

  if (slots == NULL)
    return NULL;
  for (gsize first = 0, n; first < rows->n && set.count < limit; first += n)
    {
      n = MIN (MIN (most_rows, first + limit), rows->n - first);
      if (!assay_job_check (job, error) || !mining_rows_read (rows, first, n, block, n, error))
        return NULL;
      for (gsize i = 0; i < n && set.count < limit; i++)
        add_row (&set, block + i, n);
    }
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
