#include "regression/linear/middle.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/select.h"

/* The middle's rank in a sample of 4096 has a deviation of 32. The bounds stand four of those to
 * either side, and so enclose a sixteenth of the values. */
#define SAMPLE 4096
#define MARGIN 128
#define FEWEST_TO_SAMPLE 16384

enum
{
  BELOW_LOW,
  UP_TO_LOW,
  UP_TO_HIGH,
  N_COUNTS,
};

typedef struct
{
  const double *values;
  gboolean absolute;
  double low, high;
  double *between; /* In no fixed order, which does not change what is selected. */
  gsize capacity;
  atomic_size_t n_between;
} Sieve;

/* −0 becomes 0, so that it does not matter which of the two is selected. */
static inline double
get_value (const Sieve *self, gsize i)
{
  return self->absolute ? fabs (self->values[i]) : self->values[i] + 0.0;
}

static void
sift (gpointer data, gsize first, gsize end, double *counts)
{
  Sieve *self = data;
  const double low = self->low, high = self->high;
  double kept[REGRESSION_BLOCK];
  gsize below_low = 0, up_to_low = 0, up_to_high = 0, n = 0;

  for (gsize i = first; i < end; i++)
    {
      const double value = get_value (self, i);

      below_low += value < low;
      up_to_low += value <= low;
      up_to_high += value <= high;
      kept[n] = value;
      n += (value > low) & (value < high);
    }
  counts[BELOW_LOW] = below_low;
  counts[UP_TO_LOW] = up_to_low;
  counts[UP_TO_HIGH] = up_to_high;

  const gsize place = atomic_fetch_add (&self->n_between, n);
  if (place + n <= self->capacity)
    memcpy (self->between + place, kept, n * sizeof (double));
}

/* The values of ranks `lower` and `upper`, which is the same or the next. */
static RegressionMiddle
select_pair (double *values, gsize n, gsize lower, gsize upper)
{
  const double value = assay_select (values, n, lower);
  double next = values[upper];

  for (gsize i = upper + 1; i < n; i++)
    next = MIN (next, values[i]);
  return (RegressionMiddle){ value, next };
}

/* `middle` is left alone if the bounds miss it. */
static gboolean
select_between_bounds (const RegressionTeam *team, Sieve *self, gsize n, RegressionMiddle *middle,
                       GError **error)
{
  const RegressionPass pass = { n, sift, self, N_COUNTS };
  double sample[SAMPLE], counts[N_COUNTS];

  self->capacity = n / 8;
  /* With room for a copy of each bound. */
  g_autofree double *between = assay_new (double, self->capacity + 2, _ ("a median"), error);
  if (between == NULL)
    return FALSE;

  for (gsize i = 0; i < SAMPLE; i++)
    sample[i] = get_value (self, assay_random (0, i) % n);
  self->high = assay_select (sample, SAMPLE, SAMPLE / 2 + MARGIN);
  self->low = assay_select (sample, SAMPLE / 2 + MARGIN, SAMPLE / 2 - MARGIN);
  self->between = between;
  if (!regression_team_pass (team, &pass, counts, error))
    return FALSE;

  const gsize lower = (n - 1) / 2, upper = n / 2, kept = self->n_between;
  const gsize skipped = (gsize) counts[UP_TO_LOW];

  if (kept > self->capacity || lower < (gsize) counts[BELOW_LOW]
      || upper >= (gsize) counts[UP_TO_HIGH])
    return TRUE;

  /* One copy of each bound stands for all the values that equal it. */
  between[kept] = self->low;
  between[kept + 1] = self->high;
  *middle = select_pair (between, kept + 2, lower < skipped ? 0 : MIN (lower - skipped, kept) + 1,
                         upper < skipped ? 0 : MIN (upper - skipped, kept) + 1);
  return TRUE;
}

gboolean
regression_find_middle (const RegressionTeam *team, const double *values, gsize n,
                        gboolean absolute, RegressionMiddle *middle, GError **error)
{
  Sieve sieve = { values, absolute };

  middle->lower = NAN;
  if (n >= FEWEST_TO_SAMPLE && !select_between_bounds (team, &sieve, n, middle, error))
    return FALSE;
  if (!isnan (middle->lower))
    return TRUE;

  g_autofree double *copy = assay_new (double, n, _ ("a median"), error);
  if (copy == NULL)
    return FALSE;
  for (gsize i = 0; i < n; i++)
    copy[i] = get_value (&sieve, i);
  *middle = select_pair (copy, n, (n - 1) / 2, n / 2);
  return TRUE;
}
