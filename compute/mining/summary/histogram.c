/* A bin is guessed by a product, and checked against its edges, which are worked out again in the
 * lanes. The few values that fail the check are looked up. */
#include "mining/summary/histogram.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "mining/summary/lanes.h"
#include "mining/summary/sweep.h"

/* More are counted right where all threads share them, since they seldom meet there. */
#define MOST_PRIVATE_BINS 8192

/* A value's slot is one of these, or FIRST_BIN and its bin. */
enum
{
  UNSURE,
  MISSING,
  BELOW,
  ABOVE,
  FIRST_BIN,
};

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
  if ((column->edges = assay_new (double, bins + 1, _ ("the histograms"), error)) == NULL
      || (column->counts = assay_new (guint64, bins, _ ("the histograms"), error)) == NULL)
    return FALSE;

  /* A range beyond the largest double is worked in halves. */
  const double gain = isfinite (high - low) ? 1 : 0.5;
  const double step = (high * gain - low * gain) / (double) bins;

  for (gsize i = 0; i < bins; i++)
    column->edges[i] = fmin ((low * gain + (double) i * step) / gain, high);
  column->edges[bins] = high;
  return TRUE;
}

/* The last bin that starts at or below `x`. */
static gint32
look_up (const SummaryColumn *column, double x)
{
  gsize first = 0;

  for (gsize left = column->bins; left > 1; left -= left / 2)
    first += column->edges[first + left / 2] <= x ? left / 2 : 0;
  return (gint32) first + FIRST_BIN;
}

ASSAY_BODY void
find_slots (const SummaryColumn *column, const double *values, gsize n, gint32 *slots)
{
  const double low = column->edges[0], high = column->edges[column->bins];
  const double step = (high - low) / (double) column->bins, last = (double) column->bins - 1;
  const double per_step = 1 / step;

  for (gsize i = 0; i < n; i += LANES)
    {
      const Doubles x = LOAD (values, i, n);
      Doubles guess = (x - low) * per_step;

      guess = CHOOSE (guess < last, guess, ALL (last));
      guess = CHOOSE (guess > 0, guess, ALL (0));

      const Doubles bin = __builtin_convertvector(__builtin_convertvector(guess, Indices), Doubles);
      const Masks sure =
          (low + bin * step <= x) & (((x < low + (bin + 1) * step) & (x < high)) | (bin == last));
      Doubles slot = CHOOSE (sure, bin + FIRST_BIN, ALL (UNSURE));

      slot = CHOOSE (x >= low, slot, ALL (BELOW));
      slot = CHOOSE (x > high, ALL (ABOVE), slot);
      *(Indices *) (slots + i) =
          __builtin_convertvector(CHOOSE (x == x, slot, ALL (MISSING)), Indices);
    }
}

ASSAY_BODY void
summary_histogram_add_body (SummaryColumn *column, const double *values, gsize n)
{
  const gsize private_bins = column->bins <= MIN (n, MOST_PRIVATE_BINS) ? column->bins : 0;
  guint32 counts[FIRST_BIN + MOST_PRIVATE_BINS];
  gint32 slots[RUN];

  memset (counts, 0, (FIRST_BIN + private_bins) * sizeof *counts);
  for (gsize first = 0; first < n; first += RUN)
    {
      const gsize run = MIN (RUN, n - first);

      find_slots (column, values + first, run, slots);
      for (gsize i = 0; i < run; i++)
        {
          const gint32 slot =
              G_LIKELY (slots[i] != UNSURE) ? slots[i] : look_up (column, values[first + i]);

          if (G_LIKELY (private_bins > 0 || slot < FIRST_BIN))
            counts[slot]++;
          else
            __atomic_fetch_add (&column->counts[slot - FIRST_BIN], 1, __ATOMIC_RELAXED);
        }
    }
  summary_add_counts (&column->below, &counts[BELOW], 1);
  summary_add_counts (&column->above, &counts[ABOVE], 1);
  summary_add_counts (column->counts, counts + FIRST_BIN, private_bins);
}

DEFINE_FOR_EACH_SIMD (extern, summary_histogram_add,
                      (SummaryColumn * column, const double *values, gsize n), (column, values, n))
