#include "mining/summary/sweep.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/fold.h"
#include "engine/round.h"
#include "mining/rows-fetch.h"
#include "mining/rows-shared.h"

/* A stretch stays in the cache while it is gone over several times. */
#define LONGEST_STRETCH 65536
#define LONGEST_BLOCK 4096
#define SHORTEST_BLOCK 512

/* A file of rows is cached in parts, which must last until every column has had its turn. */
#define CACHED_CELLS ((gsize) 4 << 20)

#define PIECE_CELLS 262144
#define MOST_UNITS_IN_PIECE 1024

static void
choose_lengths (SummaryRows *self)
{
  const gsize cached = CLAMP (CACHED_CELLS / self->all.d, SHORTEST_BLOCK, LONGEST_STRETCH);
  const gsize longest = self->all.columns->cells != NULL ? LONGEST_STRETCH : cached;

  self->block = MIN (cached / SHORTEST_BLOCK * SHORTEST_BLOCK, LONGEST_BLOCK);
  self->stretch = assay_tiny_pieces () ? self->block : longest / self->block * self->block;
}

SummaryRows *
summary_rows_new (AssayJob *job, const AssayColumn *const *columns, gsize d, GError **error)
{
  const gsize n = assay_column_get_rows (columns[0]);
  g_autoptr (SummaryRows) self = g_new0 (SummaryRows, 1);

  self->all = (MiningRows){ n, d, g_new0 (MiningColumn, d), .total = n, .n_parts = 1 };
  for (gsize j = 0; j < d; j++)
    self->all.columns[j] =
        (MiningColumn){ (AssayColumn *) columns[j], assay_column_peek (columns[j]) };
  choose_lengths (self);
  if ((assay_job_has_share (job) && !mining_rows_share (&self->all, job, error))
      || (self->counted = mining_rows_deal (&self->all, job, 1, error)) == NULL
      || (self->measured = mining_rows_deal (&self->all, job, self->block, error)) == NULL)
    return NULL;
  return g_steal_pointer (&self);
}

void
summary_rows_free (SummaryRows *self)
{
  g_clear_pointer (&self->measured, mining_rows_free);
  g_clear_pointer (&self->counted, mining_rows_free);
  g_free (self->all.starts);
  g_free (self->all.columns);
  g_free (self);
}

/* A unit is a stretch of one column. The stretches are those of the measured rows, and then the
 * head: the rows before those, which are only counted here. */
typedef struct
{
  const SummaryRows *rows;
  const SummarySweep *sweep;
  gsize stretches, head;
  gsize unit_size;

  /* [column][block], while they wait for the totals of the ranks before this one. */
  char *waiting;
  gsize n_waiting;
} Pass;

static gboolean
fetch_stretch (AssayWorker *worker, const MiningRows *rows, gsize first, SummaryStretch *stretch,
               GError **error)
{
  if ((stretch->values = mining_rows_peek_run (rows, stretch->column, first, stretch->n)) != NULL)
    return TRUE;

  double *room = assay_worker_get_scratch (worker, stretch->n * sizeof *room, error);

  stretch->values = room;
  return room != NULL
         && mining_rows_read_column (rows, stretch->column, first, stretch->n, room, error);
}

static gsize
count_measured (const Pass *self, gsize index)
{
  const SummaryRows *rows = self->rows;

  return index < self->stretches ? MIN (rows->stretch, rows->measured->n - index * rows->stretch)
                                 : 0;
}

static gboolean
visit_unit (const Pass *self, AssayWorker *worker, gsize unit, gpointer partials, GError **error)
{
  const SummaryRows *rows = self->rows;
  const SummarySweep *sweep = self->sweep;
  const gsize index = unit / sweep->n_chosen, first = index * rows->stretch;
  SummaryStretch stretch = { sweep->chosen[unit % sweep->n_chosen],
                             .n = count_measured (self, index) };

  if (stretch.n > 0)
    {
      if (!fetch_stretch (worker, rows->measured, first, &stretch, error))
        return FALSE;
      if (sweep->measure != NULL)
        sweep->measure (sweep->data, &stretch, rows->block, partials);

      /* The end of the last block is counted by the ranks that it was borrowed from. */
      stretch.n = MIN (stretch.n, rows->counted->n - self->head - first);
    }
  else
    {
      stretch.n = self->head;
      if (!fetch_stretch (worker, rows->counted, 0, &stretch, error))
        return FALSE;
    }
  if (sweep->count != NULL)
    sweep->count (sweep->data, &stretch);
  return TRUE;
}

static gboolean
visit_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Pass *self = data;

  for (gsize u = 0; u < piece->count; u++)
    if (!visit_unit (self, worker, piece->first + u,
                     self->unit_size > 0 ? (char *) piece->partials + u * self->unit_size : NULL,
                     error))
      return FALSE;
  return TRUE;
}

static gpointer
get_total (const SummarySweep *sweep, gsize column)
{
  return (char *) sweep->totals + column * sweep->partial_size;
}

static gpointer
get_waiting (const Pass *self, gsize block, gsize column)
{
  return self->waiting + (column * self->n_waiting + block) * self->sweep->partial_size;
}

static gboolean
merge_unit (gpointer data, gsize unit, gconstpointer partials, GError **error)
{
  const Pass *self = data;
  const SummarySweep *sweep = self->sweep;
  const gsize index = unit / sweep->n_chosen, column = sweep->chosen[unit % sweep->n_chosen];
  const gsize block = self->rows->block,
              blocks = assay_divide_up (count_measured (self, index), block);

  if (self->n_waiting > 0 && blocks > 0)
    memcpy (get_waiting (self, index * self->rows->stretch / block, column), partials,
            blocks * sweep->partial_size);
  for (gsize i = 0; self->n_waiting == 0 && i < blocks; i++)
    sweep->merge (get_total (sweep, column), (const char *) partials + i * sweep->partial_size);
  return TRUE;
}

static gboolean
merge_waiting (gpointer data, gsize first, gsize count, GError **error)
{
  const Pass *self = data;

  for (gsize column = first; column < first + count; column++)
    for (gsize block = 0; block < self->n_waiting; block++)
      self->sweep->merge (get_total (self->sweep, column), get_waiting (self, block, column));
  return TRUE;
}

gboolean
summary_sweep (AssayJob *job, const SummaryRows *rows, const SummarySweep *sweep, GError **error)
{
  const MiningRows *counted = rows->counted, *measured = rows->measured;
  const gsize blocks = assay_divide_up (measured->n, rows->block), d = rows->all.d;
  Pass self = {
    rows,
    sweep,
    assay_divide_up (measured->n, rows->stretch),
    sweep->count != NULL ? MIN (measured->first - counted->first, counted->n) : 0,
    CLAMP (blocks, 1, rows->stretch / rows->block) * sweep->partial_size,
    .n_waiting = sweep->merge != NULL && measured->part > 0 ? blocks : 0,
  };
  g_autofree char *waiting = self.waiting =
      assay_alloc (self.n_waiting * d, MAX (sweep->partial_size, 1), _ ("partial results"), error);
  const AssayRound round = {
    .units = (self.stretches + (self.head > 0)) * sweep->n_chosen,
    .work = (double) counted->n * (double) sweep->n_chosen,
    .cpu_piece = MIN (PIECE_CELLS / CLAMP (counted->n, 1, rows->stretch), MOST_UNITS_IN_PIECE),
    .on_cpu = visit_piece,
    .merge = sweep->merge != NULL ? merge_unit : NULL,
    .partial_size = self.unit_size,
    .data = &self,
  };

  return waiting != NULL && assay_job_run_round (job, &round, error)
         && (sweep->merge == NULL
             || assay_job_fold (job, sweep->totals, d, sweep->partial_size, merge_waiting, &self,
                                error));
}

gpointer
summary_new_items (gsize count, gsize size, const char *what, GError **error)
{
  gpointer items = count <= LONGEST_STRETCH ? g_try_malloc0_n (count, size) : NULL;

  return items != NULL ? items : assay_alloc (count, size, _ (what), error);
}

void
summary_add_counts (guint64 *shared, const guint32 *counts, gsize n)
{
  for (guint64 *total = shared; total < shared + n; total++, counts++)
    if (*counts > 0)
      __atomic_fetch_add (total, *counts, __ATOMIC_RELAXED);
}
