#include "beat/sweeps.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/round.h"

/* Samples that one piece adds up. */
#define AVERAGED_AT_ONCE (1 << 18)

gboolean
beat_sweeps_init (BeatSweeps *self, const gsize *lengths, gsize n, gsize window, gsize step,
                  GError **error)
{
  *self = (BeatSweeps){ window, step, assay_new (BeatSweep, n, _ ("the sweeps"), error), n };
  if (self->items == NULL)
    return FALSE;

  for (gsize s = 0, row = 0; s < n; row += lengths[s++])
    {
      self->items[s] =
          (BeatSweep){ row, lengths[s], self->windows, (lengths[s] - window) / step + 1 };
      self->windows += self->items[s].windows;
    }
  return TRUE;
}

void
beat_sweeps_clear (BeatSweeps *self)
{
  g_clear_pointer (&self->items, g_free);
}

const BeatSweep *
beat_sweeps_find (const BeatSweeps *self, gsize window)
{
  gsize low = 0, high = self->n;

  while (high - low > 1)
    {
      const gsize middle = (low + high) / 2;

      if (self->items[middle].first_window <= window)
        low = middle;
      else
        high = middle;
    }
  return &self->items[low];
}

void
beat_sweeps_list_starts (const BeatSweeps *self, gsize first, gsize n, gsize *starts)
{
  const BeatSweep *sweep = beat_sweeps_find (self, first);

  for (gsize w = first; w < first + n; w++)
    {
      if (w == sweep->first_window + sweep->windows)
        sweep++;
      starts[w - first] = sweep->first_row + (w - sweep->first_window) * self->step;
    }
}

gsize
beat_sweeps_get_capacity (const BeatSweeps *self, gsize n)
{
  /* Each sweep adds less than a window to the steps. Long gaps are not worth reading. */
  const gsize most = 2 * self->window;

  return MIN (n * MIN (self->step, most) + MIN (n, self->n) * self->window, n * most);
}

static gsize
get_span (const BeatBlock *self)
{
  return self->starts[self->n - 1] - self->starts[0] + self->window;
}

gsize
beat_block_locate (const BeatBlock *self, guint32 *offsets)
{
  const gboolean whole = get_span (self) <= self->capacity;

  for (gsize w = 0; w < self->n; w++)
    offsets[w] = whole ? self->starts[w] - self->starts[0] : w * self->window;
  return offsets[self->n - 1] + self->window;
}

const double *
beat_block_read (const BeatBlock *self, const AssayColumn *column, double *buffer, GError **error)
{
  if (get_span (self) <= self->capacity)
    {
      if (assay_column_peek (column) != NULL)
        return assay_column_peek (column) + self->starts[0];
      return assay_column_read (column, self->starts[0], get_span (self), buffer, error) ? buffer
                                                                                         : NULL;
    }

  for (gsize w = 0; w < self->n; w++)
    if (!assay_column_read (column, self->starts[w], self->window, buffer + w * self->window,
                            error))
      return NULL;
  return buffer;
}

/* Counts from the first value, which keeps the digits in which the values differ. Four sums go
 * side by side, since one would wait for each addition. */
static double
get_mean (const double *values, gsize n)
{
  double sums[4] = { 0 };
  gsize k = 0;

  for (; k + 4 <= n; k += 4)
    for (gsize part = 0; part < 4; part++)
      sums[part] += values[k + part] - values[0];
  for (; k < n; k++)
    sums[0] += values[k] - values[0];
  return values[0] + (sums[0] + sums[1] + sums[2] + sums[3]) / (double) n;
}

typedef struct
{
  const BeatSweeps *sweeps;
  const AssayColumn *column;
  double *means;
} Averaging;

static gboolean
average_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Averaging *self = data;
  const gsize n = piece->count, capacity = beat_sweeps_get_capacity (self->sweeps, n);
  double *buffer = assay_worker_get_scratch (
      worker, capacity * sizeof (double) + n * (sizeof (gsize) + sizeof (guint32)), error);

  if (buffer == NULL)
    return FALSE;

  gsize *starts = (gsize *) (buffer + capacity);
  guint32 *offsets = (guint32 *) (starts + n);
  const BeatBlock block = { starts, n, self->sweeps->window, capacity };

  beat_sweeps_list_starts (self->sweeps, piece->first, n, starts);
  beat_block_locate (&block, offsets);

  const double *values = beat_block_read (&block, self->column, buffer, error);
  for (gsize w = 0; values != NULL && w < n; w++)
    self->means[piece->first + w] = get_mean (values + offsets[w], block.window);
  return values != NULL;
}

gboolean
beat_sweeps_average (const BeatSweeps *self, const AssayColumn *column, AssayJob *job,
                     double *means, GError **error)
{
  const AssayRound round = {
    .units = self->windows,
    .cpu_piece = AVERAGED_AT_ONCE / self->window,
    .on_cpu = average_piece,
    .data = &(Averaging){ self, column, means },
  };

  return assay_job_run_round (job, &round, error);
}
