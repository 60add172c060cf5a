#include "recurrence/measures.h"

/* TREND leaves out this many of the last lags, whose diagonals are too short to trust. */
#define LAGS_NOT_TRUSTED 10

static double
divide (double a, double b)
{
  return b != 0 ? a / b : NAN;
}

static RecurrenceLineMeasures
measure_lines (const guint64 *histogram, gsize longest, gsize minimum)
{
  guint64 points = 0, long_points = 0, long_lines = 0;
  double entropy = 0;

  while (longest > 0 && histogram[longest] == 0)
    longest--;

  for (gsize length = 1; length <= longest; length++)
    {
      points += length * histogram[length];
      long_points += length >= minimum ? length * histogram[length] : 0;
      long_lines += length >= minimum ? histogram[length] : 0;
    }
  for (gsize length = minimum; length <= longest; length++)
    if (histogram[length] > 0)
      {
        const double p = (double) histogram[length] / (double) long_lines;

        entropy -= p * log (p);
      }

  return (RecurrenceLineMeasures){
    .share = divide ((double) long_points, (double) points),
    .count = (double) long_lines,
    .mean = divide ((double) long_points, (double) long_lines),
    .longest = (double) longest,
    .entropy = long_lines > 0 ? entropy : NAN,
  };
}

double
recurrence_rate_at (const RecurrenceCounts *counts, gsize index)
{
  return divide (counts->lag_points[index], counts->lag_cells[index]);
}

static double
measure_trend (const RecurrenceCounts *counts, gsize first)
{
  const gsize end = counts->n_lags - MIN (counts->n_lags, LAGS_NOT_TRUSTED);
  double n = 0, lags = 0, rates = 0, squares = 0, products = 0;

  for (gsize lag = first; lag < end; lag++)
    if (counts->lag_cells[lag] > 0)
      {
        n++;
        lags += (double) lag;
        rates += recurrence_rate_at (counts, lag);
      }

  const double mean_lag = lags / n, mean_rate = rates / n;
  for (gsize lag = first; lag < end; lag++)
    if (counts->lag_cells[lag] > 0)
      {
        squares += ((double) lag - mean_lag) * ((double) lag - mean_lag);
        products += ((double) lag - mean_lag) * (recurrence_rate_at (counts, lag) - mean_rate);
      }
  return 1000 * divide (products, squares);
}

RecurrenceMeasures
recurrence_measures (const RecurrenceShape *shape, const RecurrenceCounts *counts,
                     const gint64 *minima)
{
  RecurrenceMeasures out = {
    .cells = (double) counts->cells,
    .points = (double) counts->points,
    .rate = divide ((double) counts->points, (double) counts->cells),
    .trend = shape->symmetric ? measure_trend (counts, MAX (shape->theiler, 1)) : NAN,
  };

  for (int kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    out.lines[kind] = measure_lines (counts->lines[kind], counts->longest, minima[kind]);
  out.divergence = divide (1, out.lines[RECURRENCE_DIAGONAL_LINES].longest);
  return out;
}
