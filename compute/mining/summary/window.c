#include "mining/summary/window.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/select.h"
#include "mining/summary/sweep.h"

#define SIGN ((SummaryKey) 1 << 63)

SummaryKey
summary_to_key (double x)
{
  SummaryKey bits;

  memcpy (&bits, &x, sizeof bits);
  return bits & SIGN ? SIGN - (bits ^ SIGN) : SIGN + bits;
}

double
summary_from_key (SummaryKey key)
{
  const SummaryKey bits = key >= SIGN ? key - SIGN : (SIGN - key) | SIGN;
  double x;

  memcpy (&x, &bits, sizeof x);
  return x;
}

gboolean
summary_window_open (SummaryWindow *self, gboolean gather, gsize most, GError **error)
{
  self->shift =
      (int) g_bit_storage (self->high - self->low) - (int) g_bit_storage (SUMMARY_FINE_CELLS - 1);
  self->shift = MAX (self->shift, 0);
  self->least = self->high;
  self->greatest = self->low;
  self->gathered = 0;
  self->room = MIN (self->count, most);
  if (gather)
    self->values = summary_new_items (self->room, sizeof (double), N_ ("the quantiles"), error);
  else
    self->cells =
        summary_new_items (SUMMARY_FINE_CELLS, sizeof (guint64), N_ ("the quantiles"), error);
  return self->values != NULL || self->cells != NULL;
}

void
summary_window_clear (gpointer data)
{
  SummaryWindow *self = data;

  g_free (self->values);
  g_free (self->cells);
}

void
summary_window_take_cell (SummaryWindow *self, const SummaryWindow *parent, gsize cell)
{
  const SummaryKey start = parent->low + ((SummaryKey) cell << parent->shift);

  self->low = MAX (start, parent->least);
  self->high = start + MIN (((SummaryKey) 1 << parent->shift) - 1, parent->greatest - start);
}

void
summary_window_widen (SummaryWindow *self, SummaryKey least, SummaryKey greatest)
{
  for (SummaryKey seen = __atomic_load_n (&self->least, __ATOMIC_RELAXED); least < seen;)
    if (__atomic_compare_exchange_n (&self->least, &seen, least, TRUE, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
      break;
  for (SummaryKey seen = __atomic_load_n (&self->greatest, __ATOMIC_RELAXED); greatest > seen;)
    if (__atomic_compare_exchange_n (&self->greatest, &seen, greatest, TRUE, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
      break;
}

/* The bound holds even if the file has changed under the sweep. */
void
summary_window_add (SummaryWindow *self, const double *values, gsize n)
{
  if (self->values != NULL)
    {
      const gsize at = __atomic_fetch_add (&self->gathered, n, __ATOMIC_RELAXED);

      if (at + n <= self->room)
        memcpy (self->values + at, values, n * sizeof *values);
      return;
    }

  guint32 counts[SUMMARY_FINE_CELLS] = { 0 };
  SummaryKey least = self->high, greatest = self->low;

  for (gsize i = 0; i < n; i++)
    {
      const SummaryKey key = summary_to_key (values[i]);

      counts[(key - self->low) >> self->shift]++;
      least = MIN (least, key);
      greatest = MAX (greatest, key);
    }
  summary_add_counts (self->cells, counts, SUMMARY_FINE_CELLS);
  summary_window_widen (self, least, greatest);
}

/* Halves the values and the windows together, so that each window is written to once. */
void
summary_windows_add (SummaryWindow *windows, gsize n_windows, double *values, gsize n)
{
  for (; n_windows > 1 && n > 0; n_windows /= 2)
    {
      const gsize half = n_windows / 2,
                  front = assay_partition (values, n, summary_from_key (windows[half].low));

      summary_windows_add (windows + half, n_windows - half, values + front, n - front);
      n = front;
    }

  const double low = summary_from_key (windows->low), high = summary_from_key (windows->high);
  gsize inside = 0;

  for (gsize i = 0; i < n; i++)
    {
      const double x = values[i];

      values[inside] = x;
      inside += (x >= low) & (x <= high);
    }
  if (inside > 0)
    summary_window_add (windows, values, inside);
}

static double
get_median_of_three (double a, double b, double c)
{
  return MAX (MIN (a, b), MIN (MAX (a, b), c));
}

/* `values` start at the rank `before`. They are split about a pivot, which takes no branch, and
 * the wanted ranks with them. Once `patience` runs out the pivot is their very median. */
static void
select_wanted (SummaryWanted *wanted, gsize n_wanted, double *values, gsize n, gsize before,
               int patience)
{
  while (n_wanted > 0)
    {
      const double pivot =
          patience-- > 0 ? get_median_of_three (values[n / 4], values[n / 2], values[n - 1 - n / 4])
                         : assay_select (values, n, n / 2);
      gsize front = assay_partition (values, n, pivot), early = 0;
      const gboolean is_least = front == 0;

      if (is_least)
        front = assay_partition (values, n, summary_from_key (summary_to_key (pivot) + 1));
      while (early < n_wanted && wanted[early].rank < before + front)
        early++;
      for (gsize w = 0; is_least && w < early; w++)
        wanted[w].value = pivot + 0.0;
      if (!is_least)
        select_wanted (wanted, early, values, front, before, patience);
      wanted += early;
      n_wanted -= early;
      values += front;
      n -= front;
      before += front;
    }
}

void
summary_window_select (SummaryWindow *self)
{
  select_wanted (self->wanted + self->first, self->end - self->first, self->values, self->count,
                 self->before, 2 * (int) g_bit_storage (self->count));
  g_clear_pointer (&self->values, g_free);
}
