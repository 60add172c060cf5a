#include "mining/summary/sweep.h"

#include "engine/round.h"

/* A stretch stays in the cache while it is gone over several times. */
#define LONGEST_STRETCH 65536
#define SHORTEST_STRETCH 512

/* A file of rows is cached in blocks, which must last until every column has had its turn. */
#define CACHED_CELLS ((gsize) 4 << 20)

#define PIECE_CELLS 262144
#define MOST_UNITS_IN_PIECE 1024

typedef struct
{
  const SummarySweep *sweep;
  gsize rows, stretch, width;
} Pass;

static gsize
get_column (const Pass *self, gsize unit)
{
  return self->sweep->chosen != NULL ? self->sweep->chosen[unit % self->width] : unit % self->width;
}

static gboolean
visit_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Pass *self = data;
  const SummarySweep *sweep = self->sweep;

  for (gsize u = 0; u < piece->count; u++)
    {
      const gsize unit = piece->first + u, first = unit / self->width * self->stretch;
      SummaryStretch stretch = {
        get_column (self, unit),
        .n = MIN (self->stretch, self->rows - first),
        .partial = sweep->merge != NULL ? (char *) piece->partials + u * sweep->partial_size : NULL,
      };
      const AssayColumn *column = sweep->columns[stretch.column];
      double *room = NULL;

      if (assay_column_peek (column) == NULL
          && ((room = assay_worker_get_scratch (worker, stretch.n * sizeof *room, error)) == NULL
              || !assay_column_read (column, first, stretch.n, room, error)))
        return FALSE;
      stretch.values = room != NULL ? room : assay_column_peek (column) + first;
      sweep->visit (sweep->data, &stretch);
    }
  return TRUE;
}

static gboolean
merge_unit (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  const Pass *self = data;

  self->sweep->merge (self->sweep->data, get_column (self, unit), partial);
  return TRUE;
}

static gsize
choose_stretch (const SummarySweep *sweep)
{
  if (assay_tiny_pieces ())
    return SHORTEST_STRETCH;
  if (assay_column_peek (sweep->columns[0]) != NULL)
    return LONGEST_STRETCH;
  return CLAMP (CACHED_CELLS / sweep->d / SHORTEST_STRETCH * SHORTEST_STRETCH, SHORTEST_STRETCH,
                LONGEST_STRETCH);
}

gboolean
summary_sweep (AssayJob *job, const SummarySweep *sweep, GError **error)
{
  Pass self = { sweep, assay_column_get_rows (sweep->columns[0]), choose_stretch (sweep),
                sweep->chosen != NULL ? sweep->n_chosen : sweep->d };
  const AssayRound round = {
    .units = (self.rows + self.stretch - 1) / self.stretch * self.width,
    .work = (double) self.rows * (double) self.width,
    .cpu_piece = MIN (PIECE_CELLS / CLAMP (self.rows, 1, self.stretch), MOST_UNITS_IN_PIECE),
    .on_cpu = visit_piece,
    .merge = sweep->merge != NULL ? merge_unit : NULL,
    .partial_size = sweep->partial_size,
    .data = &self,
  };

  return assay_job_run_round (job, &round, error);
}

void
summary_add_counts (guint64 *shared, const guint32 *counts, gsize n)
{
  for (guint64 *total = shared; total < shared + n; total++, counts++)
    if (*counts > 0)
      __atomic_fetch_add (total, *counts, __ATOMIC_RELAXED);
}
