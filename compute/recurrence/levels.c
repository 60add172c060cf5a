#include "recurrence/levels.h"

#include <float.h>

#include "base/select.h"

#define SLOT_BITS 12
#define SLOTS ((gsize) 1 << SLOT_BITS)
#define MOST_LEVELS (SLOTS / 4)

/* A measure this near the limit, as a share of it, may fall into a filter's band. */
#define NEAR 1e-4

struct RecurrenceLevels
{
  double slots[SLOTS]; /* A hash table, whose free slots are NaN. */
  guint16 ranks[SLOTS];
  double sorted[MOST_LEVELS];
  gsize n;
};

static gsize
find_slot (const RecurrenceLevels *self, double value)
{
  /* Adding 0 gives both zeros one key. */
  gsize slot = recurrence_key (value + 0.0) * 0x9E3779B97F4A7C15 >> (64 - SLOT_BITS);

  while (self->slots[slot] != value && !isnan (self->slots[slot]))
    slot = (slot + 1) % SLOTS;
  return slot;
}

static gboolean
collect (RecurrenceLevels *self, const RecurrenceSeries *series)
{
  for (gsize v = 0; v < series->rows * series->columns; v++)
    {
      const double value = series->values[v];
      const gsize slot = find_slot (self, value);

      if (self->slots[slot] == value || isnan (value))
        continue;
      if (self->n == MOST_LEVELS)
        return FALSE;
      self->slots[slot] = self->sorted[self->n++] = value;
    }
  return TRUE;
}

RecurrenceLevels *
recurrence_levels_new (const RecurrenceSeries *x, const RecurrenceSeries *y)
{
  g_autofree RecurrenceLevels *self = g_new0 (RecurrenceLevels, 1);

  for (gsize slot = 0; slot < SLOTS; slot++)
    self->slots[slot] = NAN;
  if (!collect (self, x) || (y != x && !collect (self, y)))
    return NULL;

  assay_sort (self->sorted, self->n);
  for (gsize rank = 0; rank < self->n; rank++)
    self->ranks[find_slot (self, self->sorted[rank])] = rank;
  return g_steal_pointer (&self);
}

static double
measure_between (const RecurrenceLevels *self, RecurrenceNorm norm, gsize low, gsize high)
{
  return recurrence_add_component (norm, 0, self->sorted[high] - self->sorted[low]);
}

double
recurrence_levels_get_least_measure (const RecurrenceLevels *self, RecurrenceNorm norm)
{
  double least = self->n > 1 ? DBL_MAX : 1;

  for (gsize rank = 1; rank < self->n; rank++)
    least = MIN (least, measure_between (self, norm, rank - 1, rank));
  return least;
}

/* Finds for each level the first above it that is beyond the limit, and says whether any is near.
 */
static gboolean
find_first_beyond (const RecurrenceLevels *self, RecurrenceNorm norm, double limit, gsize *beyond)
{
  gboolean near = FALSE;

  for (gsize low = 0, high = 1; low < self->n; beyond[low++] = high)
    {
      high = MAX (high, low + 1);
      while (high < self->n && measure_between (self, norm, low, high) <= limit)
        high++;
      near |= measure_between (self, norm, low, high - 1) > limit * (1 - NEAR)
              || (high < self->n && measure_between (self, norm, low, high) < limit * (1 + NEAR));
    }
  return near;
}

static gboolean
raise_to (double *place, double least)
{
  const gboolean moves = *place < least;

  *place = MAX (*place, least);
  return moves;
}

/* Rounding is monotonic, so the levels within the limit of each form a range, and no range holds
 * another. Such ranges can always be given one length (Roberts 1969). Starting from 0, places are
 * raised until they meet every condition. */
double *
recurrence_levels_untie (const RecurrenceLevels *self, RecurrenceNorm norm, double limit,
                         double *radius)
{
  const gsize n = self->n;
  const double length = (double) n;
  gsize beyond[MOST_LEVELS];

  if (!(limit > 0) || !find_first_beyond (self, norm, limit, beyond))
    return NULL;

  g_autofree double *places = g_new0 (double, MOST_LEVELS);
  gboolean moved = TRUE;

  for (gsize round = 0; moved && round <= n; round++)
    {
      moved = FALSE;
      for (gsize rank = 0; rank + 1 < n; rank++)
        {
          moved |= raise_to (&places[rank + 1], places[rank]);
          if (beyond[rank] < n)
            moved |= raise_to (&places[beyond[rank]], places[rank] + length + 1);
        }
      for (gsize rank = n; rank-- > 0;)
        moved |= raise_to (&places[rank], places[beyond[rank] - 1] - length);
    }
  *radius = length + 0.5;
  return moved ? NULL : g_steal_pointer (&places);
}

RecurrenceSeries *
recurrence_levels_move (const RecurrenceLevels *self, const double *places,
                        const RecurrenceSeries *series, GError **error)
{
  RecurrenceSeries *moved = recurrence_series_new_like (series, error);

  for (gsize v = 0; moved != NULL && v < series->rows * series->columns; v++)
    moved->values[v] =
        isnan (series->values[v]) ? NAN : places[self->ranks[find_slot (self, series->values[v])]];
  return moved;
}
