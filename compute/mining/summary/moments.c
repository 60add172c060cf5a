#include "mining/summary/moments.h"

#include <string.h>

#include "mining/summary/lanes.h"

/* Values beyond these are multiplied by the other one first, to keep within the range of doubles.
 */
#define HUGE_SIZE 0x1p400
#define TINY_SIZE 0x1p-400
#define SHRINK 0x1p-600
#define GROW 0x1p600

/* Enough to keep a block's sum finite. */
#define SHRINK_SUM 0x1p-32

static void
add (SummarySum *self, long double term)
{
  const long double sum = self->value + term, taken = sum - self->value;

  self->lost += (self->value - (sum - taken)) + (term - taken);
  self->value = sum;
}

static void
add_sum (SummarySum *self, const SummarySum *more)
{
  add (self, more->value);
  add (self, more->lost);
}

static long double
get_total (const SummarySum *self)
{
  return self->value + self->lost;
}

/* Each lane sums as Ogita, Rump and Oishi's Sum2 does. */
ASSAY_BODY void
scan_totals (const double *values, gsize n, double gain, SummaryTotals *totals)
{
  const long double unit = 1 / (long double) gain;
  Doubles min = ALL (INFINITY), max = -min, sums = ALL (0), lost = ALL (0);
  Masks counts = { 0 };

  for (gsize i = 0; i < n; i += LANES)
    {
      const Doubles x = LOAD (values, i, n);
      const Masks present = PRESENT (x);
      const Doubles terms = CHOOSE (present, x * gain, ALL (0));
      const Doubles next = sums + terms, taken = next - sums;

      lost += (sums - (next - taken)) + (terms - taken);
      sums = next;
      counts -= present;
      min = CHOOSE (x < min, x, min);
      max = CHOOSE (x > max, x, max);
    }

  *totals = SUMMARY_NO_TOTALS;
  for (int lane = 0; lane < LANES; lane++)
    summary_totals_merge (
        totals, &(SummaryTotals){
                    counts[lane], min[lane], max[lane], { sums[lane] * unit, lost[lane] * unit } });
}

ASSAY_BODY void
measure_totals_body (const double *values, gsize n, gsize block, char *results)
{
  for (gsize first = 0; first < n; first += block)
    {
      SummaryTotals totals;

      scan_totals (values + first, MIN (block, n - first), 1, &totals);
      if (!isfinite (get_total (&totals.sum)))
        scan_totals (values + first, MIN (block, n - first), SHRINK_SUM, &totals);
      results = mempcpy (results, &totals, sizeof totals);
    }
}

DEFINE_FOR_EACH_SIMD (measure_totals, (const double *values, gsize n, gsize block, char *results),
                      (values, n, block, results))

void
summary_totals_measure (const double *values, gsize n, gsize block, gpointer totals)
{
  measure_totals (values, n, block, totals);
}

void
summary_totals_merge (SummaryTotals *self, const SummaryTotals *more)
{
  self->count += more->count;
  self->min = MIN (self->min, more->min);
  self->max = MAX (self->max, more->max);
  add_sum (&self->sum, &more->sum);
}

void
summary_totals_finish (const SummaryTotals *self, SummaryColumn *column)
{
  const long double sum = get_total (&self->sum);

  column->count = self->count;
  column->sum = column->min = column->max = column->mean = NAN;
  if (self->count == 0)
    return;

  /* Adding 0 leaves no -0, which would depend on the order of the rows. */
  column->min = self->min + 0.0;
  column->max = self->max + 0.0;
  column->sum = (double) sum;
  column->mean = CLAMP ((double) (sum / self->count), column->min, column->max);
}

ASSAY_BODY void
scan_spread (const double *values, gsize n, double mean, double gain, SummarySpread *spread)
{
  const long double unit = 1 / (long double) gain;

  for (gsize first = 0; first < n; first += RUN)
    {
      Doubles sums = ALL (0), squares = ALL (0);

      for (gsize i = first; i < MIN (first + RUN, n); i += LANES)
        {
          const Doubles x = LOAD (values, i, n);
          const Doubles deviations = CHOOSE (PRESENT (x), x * gain - mean * gain, ALL (0));

          sums += deviations;
          squares += deviations * deviations;
        }
      add (&spread->deviations, unit * ((sums[0] + sums[1]) + (sums[2] + sums[3])));
      add (&spread->squares, unit * unit * ((squares[0] + squares[1]) + (squares[2] + squares[3])));
    }
}

ASSAY_BODY void
measure_spread_body (const SummaryColumn *column, const double *values, gsize n, gsize block,
                     char *results)
{
  const double size = fmax (fabs (column->min), fabs (column->max));
  const double gain = size > HUGE_SIZE ? SHRINK : size < TINY_SIZE ? GROW : 1;

  for (gsize first = 0; first < n; first += block)
    {
      SummarySpread spread = { { 0 } };

      scan_spread (values + first, MIN (block, n - first), column->mean, gain, &spread);
      results = mempcpy (results, &spread, sizeof spread);
    }
}

DEFINE_FOR_EACH_SIMD (measure_spread,
                      (const SummaryColumn *column, const double *values, gsize n, gsize block,
                       char *results),
                      (column, values, n, block, results))

void
summary_spread_measure (const SummaryColumn *column, const double *values, gsize n, gsize block,
                        gpointer spreads)
{
  measure_spread (column, values, n, block, spreads);
}

void
summary_spread_merge (SummarySpread *self, const SummarySpread *more)
{
  add_sum (&self->deviations, &more->deviations);
  add_sum (&self->squares, &more->squares);
}

/* The deviations' own sum makes up for the rounding of the mean. */
void
summary_spread_finish (const SummarySpread *self, SummaryColumn *column)
{
  column->variance = column->sd = NAN;
  if (column->count < 2)
    return;

  const long double deviations = get_total (&self->deviations);
  const long double squares = get_total (&self->squares) - deviations * deviations / column->count;
  const long double variance = MAX (squares, 0) / (column->count - 1);

  column->variance = (double) variance;
  column->sd = (double) sqrtl (variance);
}
