/* A bin is guessed by a product, and checked against its edges, which are worked out again in the
 * lanes. The few values that fail the check are looked up. */
#include "mining/summary/histogram.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "mining/summary/lanes.h"
#include "mining/summary/sweep.h"

/* More are counted right where all threads share them, since they seldom meet there. */
#define MOST_PRIVATE_BINS 2048

/* Neighbouring values often share a bin, and would wait for each other at one counter. */
#define COPIES LANES

/* Adding this rounds a double to a whole number. */
#define ROUNDER 0x1.8p52

static gsize
count_bins (const SummaryColumn *column, const SummaryRequest *request, double low, double high)
{
  if (column->count == 0)
    return 0;
  if (low == high)
    return 1;
  if (request->bins > 0)
    return request->bins;
  return column->count == 1 ? 1 : g_bit_storage (column->count - 1) + 1;
}

gboolean
summary_histogram_begin (SummaryColumn *column, const SummaryRequest *request, GError **error)
{
  const double low = isnan (request->low) ? column->min : request->low;
  const double high = isnan (request->high) ? column->max : request->high;
  const gsize bins = column->bins = count_bins (column, request, low, high);

  if (bins == 0)
    return TRUE;
  if ((column->edges = summary_new_items (bins + 1, sizeof (double), N_ ("the histograms"), error))
          == NULL
      || (column->counts = summary_new_items (bins, sizeof (guint64), N_ ("the histograms"), error))
             == NULL)
    return FALSE;

  /* A range beyond the largest double is worked in halves. */
  const double gain = isfinite (high - low) ? 1 : 0.5;
  const double step = (high * gain - low * gain) / (double) bins;

  for (gsize i = 0; i < bins; i++)
    column->edges[i] = fmin ((low * gain + (double) i * step) / gain, high);
  column->edges[bins] = high;
  return TRUE;
}

/* A value's slot is its bin counted from 1, or one of these. */
#define BELOW 0
#define ABOVE(column) ((column)->bins + 1)
#define MISSING(column) ((column)->bins + 2)
#define UNSURE (-1)

/* That of the last bin that starts at or below `x`. */
static gint32
look_up (const SummaryColumn *column, double x)
{
  gsize first = 0;

  for (gsize left = column->bins; left > 1; left -= left / 2)
    first += column->edges[first + left / 2] <= x ? left / 2 : 0;
  return (gint32) first + 1;
}

ASSAY_BODY void
find_slots (const SummaryColumn *column, const double *values, gsize n, gint32 *slots)
{
  const double low = column->edges[0], high = column->edges[column->bins];
  const double bins = (double) column->bins, step = (high - low) / bins, per_step = 1 / step;
  const double missing = (double) MISSING (column), above = (double) ABOVE (column);
  Indices any = { 0 };

  for (gsize i = 0; i < n; i += LANES)
    {
      const Doubles x = LOAD (values, i, n);

      /* Leans upwards, since values that sit right on an edge are common. */
      const Doubles bin = ((x - low) * per_step - 0.4999999 + ROUNDER) - ROUNDER, next = bin + 1;
      const Masks sure =
          (low + bin * step <= x) & (x < low + next * step) & (next <= bins) & (bin >= 0);
      Doubles slot = CHOOSE (sure, next, ALL (UNSURE));

      slot =
          CHOOSE (x < high, slot,
                  CHOOSE (PRESENT (x), CHOOSE (x > high, ALL (above), ALL (bins)), ALL (missing)));
      slot = (Doubles) ((Masks) slot & ~(x < low));
      any |= *(Indices *) (slots + i) = __builtin_convertvector(slot, Indices);
    }
  for (gsize i = 0; (any[0] | any[1] | any[2] | any[3]) < 0 && i < n; i++)
    if (slots[i] == UNSURE)
      slots[i] = look_up (column, values[i]);
}

ASSAY_BODY void
count_privately (SummaryColumn *column, const double *values, gsize n)
{
  const gsize n_slots = MISSING (column) + 1;
  guint32 counts[COPIES * (MOST_PRIVATE_BINS + 3)];
  gint32 slots[RUN];

  memset (counts, 0, COPIES * n_slots * sizeof *counts);
  for (gsize first = 0; first < n; first += RUN)
    {
      const gsize run = MIN (RUN, n - first);

      find_slots (column, values + first, run, slots);
      for (gsize i = 0; i < run; i += COPIES)
#pragma GCC unroll 4
        for (gsize copy = 0; copy < COPIES; copy++)
          counts[copy * n_slots + slots[i + copy]]++;
    }
  for (gsize slot = 0; slot < n_slots; slot++)
    for (gsize copy = 1; copy < COPIES; copy++)
      counts[slot] += counts[copy * n_slots + slot];
  summary_add_counts (&column->below, &counts[BELOW], 1);
  summary_add_counts (column->counts, counts + 1, column->bins);
  summary_add_counts (&column->above, &counts[ABOVE (column)], 1);
}

/* A run of equal slots is counted at once, so that ties do not make the threads queue. */
ASSAY_BODY void
count_in_common (SummaryColumn *column, const double *values, gsize n)
{
  gint32 slots[RUN];

  for (gsize first = 0; first < n; first += RUN)
    {
      const gsize run = MIN (RUN, n - first);

      find_slots (column, values + first, run, slots);
      for (gsize i = 0, end = 0; i < run; i = end)
        {
          const gsize slot = slots[i];

          while (end < run && slots[end] == slots[i])
            end++;
          if (slot != MISSING (column))
            summary_add_counts (slot == BELOW            ? &column->below
                                : slot == ABOVE (column) ? &column->above
                                                         : &column->counts[slot - 1],
                                &(guint32){ end - i }, 1);
        }
    }
}

ASSAY_BODY void
add_stretch_body (SummaryColumn *column, const double *values, gsize n)
{
  if (column->bins <= MIN (n, MOST_PRIVATE_BINS))
    count_privately (column, values, n);
  else
    count_in_common (column, values, n);
}

DEFINE_FOR_EACH_SIMD (add_stretch, (SummaryColumn * column, const double *values, gsize n),
                      (column, values, n))

void
summary_histogram_add (SummaryColumn *column, const double *values, gsize n)
{
  add_stretch (column, values, n);
}
