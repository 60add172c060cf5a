/* An example of a plugin: the autocorrelation of a series. docs/plugins.md goes through it. */
#include <assay/plugin.h>
#include <math.h>
#include <string.h>

/* Marks text for xgettext. Assay does the translating. */
#define N_(text) text

#define EXAMPLE_ROWS 600

typedef struct
{
  double *values; /* Less their mean, and 0 in a gap. */
  size_t rows;
  double *sums; /* Of the products at each lag. */
} Series;

/* A unit of work is one lag, and its partial result is one sum. */
static void
sum_products (AssayStudy *study, const void *data, size_t lag, void *partial)
{
  const Series *series = data;
  double sum = 0;

  for (size_t row = lag; row < series->rows; row++)
    {
      if (row % 1000000 == 0 && !assay_study_goes_on (study))
        return;
      sum += series->values[row] * series->values[row - lag];
    }
  *(double *) partial = sum;
}

static void
keep_sum (void *data, size_t lag, const void *partial)
{
  ((Series *) data)->sums[lag] = *(const double *) partial;
}

/* Gives the number of values that are not missing. */
static size_t
centre (Series *series)
{
  size_t n = 0;
  double sum = 0, first = 0;

  /* Taken from the first value, a constant series comes out as exactly 0. */
  for (size_t row = 0; row < series->rows; row++)
    if (!isnan (series->values[row]))
      {
        if (n++ == 0)
          first = series->values[row];
        sum += series->values[row] - first;
      }
  for (double *value = series->values; value < series->values + series->rows; value++)
    *value = isnan (*value) ? 0 : *value - first - sum / (double) n;
  return n;
}

static void
report (AssayStudy *study, const Series *series, size_t lags, size_t n)
{
  double *lag = assay_study_allocate (study, lags, sizeof (double));
  double *r = assay_study_allocate (study, lags, sizeof (double));

  if (lag == NULL || r == NULL)
    return;
  for (size_t k = 0; k < lags; k++)
    {
      lag[k] = (double) k;
      r[k] = series->sums[k] / series->sums[0];
    }

  assay_study_add_count (study, "n", N_ ("Values"), n);
  assay_study_add_number (study, "r1", N_ ("At lag 1"), series->sums[1] / series->sums[0]);
  assay_study_set_rows_dropped (study, series->rows - n);
  if (n < series->rows)
    assay_study_note (study, N_ ("Gaps add nothing to the sums. There are %zu."), series->rows - n);

  assay_study_add_table (study, "lags", N_ ("Lags"), lags);
  assay_study_add_numbers (study, "lag", NULL, lag);
  assay_study_add_numbers (study, "r", NULL, r);

  assay_study_add_figure (study, "correlogram", N_ ("Correlogram"), N_ ("Lag"),
                          N_ ("Autocorrelation"));
  assay_study_draw (study, ASSAY_DRAW_BARS, NULL, lag, r, lags);
}

static void
run (AssayStudy *study)
{
  const size_t rows = assay_study_count_rows (study);
  const size_t lags = (size_t) assay_study_get_number (study, "max-lag") + 1;

  if (lags > rows)
    {
      assay_study_fail (study, N_ ("--max-lag must be below the number of rows, %zu."), rows);
      return;
    }

  Series series = { assay_study_allocate (study, rows, sizeof (double)), rows,
                    assay_study_allocate (study, lags, sizeof (double)) };
  if (series.values == NULL || series.sums == NULL
      || !assay_study_read (study, "column", 0, 0, rows, series.values))
    return;

  const size_t n = centre (&series);
  if (!assay_study_share_out (study, N_ ("Correlating"), lags, sizeof (double), sum_products,
                              keep_sum, &series))
    return;
  if (series.sums[0] > 0)
    report (study, &series, lags, n);
  else
    assay_study_fail (study, N_ ("Column “%s” does not vary."),
                      assay_study_get_header (study, "column", 0));
}

static int
guess (const char *option, const char *header)
{
  return strcmp (header, "time") != 0 && strcmp (header, "hour") != 0;
}

/* Hours, and the height of the sea under the moon's tide and the sun's. */
static double
make_cell (size_t column, size_t row)
{
  const double hour = (double) row, turn = 6.283185307179586;

  return column == 0 ? hour : sin (turn * hour / 12.42) + 0.46 * sin (turn * hour / 12);
}

const unsigned assay_plugin_version = ASSAY_PLUGIN_VERSION;

void
assay_plugin_declare (AssayAnalysis *analysis)
{
  static const char *const settings[] = { "column", "height", "max-lag", "60", NULL };
  static const char *const headers[] = { "hour", "height", NULL };

  assay_analysis_define (analysis, "autocorrelation", N_ ("Autocorrelation"),
                         N_ ("How a series resembles its own past"), run);
  assay_analysis_set_help (analysis, NULL,
                           N_ ("The mean is taken from each value. The products of values that lie "
                               "a lag apart are added up, and divided by that sum at lag 0."),
                           NULL);
  assay_analysis_set_domain (analysis, "autocorrelation", "locale");
  assay_analysis_take_series (analysis);

  assay_analysis_add_columns (analysis, "column", N_ ("Series"), N_ ("Equally spaced values."), 1);
  assay_analysis_add_integer (analysis, "max-lag", N_ ("Longest Lag"),
                              N_ ("The most rows between two values that are compared."), "20", 1,
                              100000);

  assay_analysis_set_guess (analysis, guess);
  assay_analysis_set_example (analysis, N_ ("Tides"), N_ ("High water returns every 12.4 hours"),
                              settings, headers, EXAMPLE_ROWS, make_cell);
}
