#include "report.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "base/memory.h"
#include "recurrence/embedding.h"

/* One of an outcome's numbers: a value of one plot, and a column of many. */
typedef struct
{
  const char *name, *label;
  gsize offset;
  gboolean is_count;
  const char *section; /* That begins with it. */
} Measure;

#define OF_PLOT(field) offsetof (Outcome, measures.field)
#define OF_DIAGONALS(field) OF_PLOT (lines[RECURRENCE_DIAGONAL_LINES].field)
#define OF_VERTICALS(field) OF_PLOT (lines[RECURRENCE_VERTICAL_LINES].field)
#define OF_WHITES(field) OF_PLOT (lines[RECURRENCE_WHITE_LINES].field)

static const Measure measures[] = {
  { "threshold", N_ ("Threshold"), offsetof (Outcome, thresholds[0]), FALSE, N_ ("Recurrence") },
  { "threshold_second", N_ ("Second threshold"), offsetof (Outcome, thresholds[1]) },
  { "RR", N_ ("Recurrence rate (RR)"), OF_PLOT (rate) },
  { "DET", N_ ("Determinism (DET)"), OF_DIAGONALS (share) },
  { "LAM", N_ ("Laminarity (LAM)"), OF_VERTICALS (share) },
  { "TREND", N_ ("Trend (TREND)"), OF_PLOT (trend) },

  { "L", N_ ("Mean length (L)"), OF_DIAGONALS (mean), FALSE, N_ ("Diagonal Lines") },
  { "Lmax", N_ ("Longest (Lmax)"), OF_DIAGONALS (longest), TRUE },
  { "DIV", N_ ("Divergence (DIV)"), OF_PLOT (divergence) },
  { "ENTR", N_ ("Entropy (ENTR)"), OF_DIAGONALS (entropy) },
  { "diagonal_lines", N_ ("Lines"), OF_DIAGONALS (count), TRUE },

  { "TT", N_ ("Trapping time (TT)"), OF_VERTICALS (mean), FALSE, N_ ("Vertical Lines") },
  { "Vmax", N_ ("Longest (Vmax)"), OF_VERTICALS (longest), TRUE },
  { "VENTR", N_ ("Entropy (VENTR)"), OF_VERTICALS (entropy) },
  { "vertical_lines", N_ ("Lines"), OF_VERTICALS (count), TRUE },

  { "W", N_ ("Recurrence time (W)"), OF_WHITES (mean), FALSE, N_ ("White Lines") },
  { "Wmax", N_ ("Longest (Wmax)"), OF_WHITES (longest), TRUE },
  { "WENTR", N_ ("Entropy (WENTR)"), OF_WHITES (entropy) },
  { "white_lines", N_ ("Lines"), OF_WHITES (count), TRUE },

  { "cells", N_ ("Counted cells"), OF_PLOT (cells), TRUE, N_ ("Plot") },
  { "recurrence_points", N_ ("Recurrences"), OF_PLOT (points), TRUE },
  { NULL },
};

/* These come first in a table of many plots, since a narrow view shows no more. */
static const char *const leaders[] = {
  "threshold", "threshold_second", "RR", "DET", "LAM", "L", "ENTR", "TT", NULL
};

static gboolean
applies (const Measure *measure, const Study *study)
{
  return study->n_spaces == 2 || measure->offset != offsetof (Outcome, thresholds[1]);
}

static double
get_measure (const Measure *measure, const Outcome *outcome)
{
  return *(const double *) ((const char *) outcome + measure->offset);
}

/* `width` is that of the plot, which may be a window. */
static void
warn_about_band (const Study *study, const RecurrenceMeasures *found, gsize width)
{
  const RecurrenceShape *shape = &study->shape;
  const double longest = found->lines[RECURRENCE_DIAGONAL_LINES].longest;

  if (shape->band_everywhere && found->cells == 0)
    assay_result_warn (study->result, _ ("--theiler leaves no cells to count. Make it smaller."));
  else if (shape->symmetric && shape->theiler > 0 && found->rate < 1 && longest > 1
           && longest == (double) width - (double) shape->theiler)
    assay_result_warn (study->result,
                       _ ("The longest diagonal line is just the one beside the main diagonal: "
                          "neighbours in time count as recurrences, which inflates DET and Lmax. "
                          "Try a wider --theiler, such as %zu."),
                       MAX (2 * shape->theiler, MAX (study->dimension * study->delay, 10)));
}

static void
warn_about_plot (const Study *study, const RecurrenceMeasures *found)
{
  warn_about_band (study, found, study->shape.width);
  if (found->rate > 1.25 * study->params->rate)
    assay_result_warn (study->result,
                       _ ("RR is %s, well above the --rate asked for, because many distances "
                          "equal the threshold. A higher --dimension has fewer such ties."),
                       assay_format_rounded (found->rate, 3).text);
}

void
report_measures (const Study *study, const Outcome *outcome)
{
  for (const Measure *measure = measures; measure->name != NULL; measure++)
    {
      const double value = get_measure (measure, outcome);

      if (measure->section != NULL)
        assay_result_begin_section (study->result, _ (measure->section));
      if (measure->is_count)
        assay_result_add_count (study->result, measure->name, _ (measure->label), (guint64) value);
      else if (applies (measure, study))
        assay_result_add_number (study->result, measure->name, _ (measure->label), value);
    }
  warn_about_plot (study, &outcome->measures);
}

static void
add_histogram (AssayResult *result, const char *name, const char *title, const guint64 *histogram,
               gsize longest)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  gsize n = 0;

  for (gsize length = 1; length <= longest; length++)
    n += histogram[length] > 0;

  guint64 *lengths = g_new (guint64, n), *counts = g_new (guint64, n);
  for (gsize length = 1, row = 0; row < n; length++)
    if (histogram[length] > 0)
      {
        lengths[row] = length;
        counts[row++] = histogram[length];
      }
  assay_table_add (table, assay_column_new_counts ("length", lengths, n));
  assay_table_add (table, assay_column_new_counts ("count", counts, n));
  assay_result_add_table (result, name, title, table);
}

/* Takes over `values`, and sets beside them the numbers from `first` up. */
static void
add_curve (AssayResult *result, const char *name, const char *title, const char *x_name,
           double first, const char *y_name, double *values, gsize n)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  double *x = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    x[i] = first + (double) i;
  assay_table_add (table, assay_column_new_numbers (x_name, NULL, x, n));
  assay_table_add (table, assay_column_new_numbers (y_name, NULL, values, n));
  assay_result_add_table (result, name, title, table);
}

gboolean
report_distributions (const Study *study, const RecurrenceCounts *counts, GError **error)
{
  AssayResult *result = study->result;

  if (!assay_memory_check (2.0 * sizeof (double) * (double) counts->n_lags, _ ("the result"),
                           error))
    return FALSE;

  add_histogram (result, "diagonal", _ ("Diagonal Lines"), counts->lines[RECURRENCE_DIAGONAL_LINES],
                 counts->longest);
  add_histogram (result, "vertical", _ ("Vertical Lines"), counts->lines[RECURRENCE_VERTICAL_LINES],
                 counts->longest);
  add_histogram (result, "white", _ ("White Lines"), counts->lines[RECURRENCE_WHITE_LINES],
                 counts->longest);

  double *rates = g_new (double, counts->n_lags);
  for (gsize index = 0; index < counts->n_lags; index++)
    rates[index] = recurrence_rate_at (counts, index);
  add_curve (result, "lags", _ ("Rate by Lag"), "lag", (double) counts->first_lag, "rate", rates,
             counts->n_lags);
  return TRUE;
}

static AssayColumn *
make_measure_column (const Measure *measure, const Outcome *outcomes, gsize n)
{
  if (measure->is_count)
    {
      guint64 *counts = g_new (guint64, n);

      for (gsize p = 0; p < n; p++)
        counts[p] = (guint64) get_measure (measure, &outcomes[p]);
      return assay_column_new_counts (measure->name, counts, n);
    }

  double *numbers = g_new (double, n);
  for (gsize p = 0; p < n; p++)
    numbers[p] = get_measure (measure, &outcomes[p]);
  return assay_column_new_numbers (measure->name, NULL, numbers, n);
}

static void
add_window_starts (AssayTable *table, const Source *source, gsize n, gsize step)
{
  const AssayColumn *dates = columns_find_dates (source->table);
  guint64 *rows = g_new (guint64, n);

  for (gsize p = 0; p < n; p++)
    rows[p] =
        assay_column_get_row_number (source->columns->items[0], source->series->start + p * step);
  assay_table_add (table, assay_column_new_counts ("first_row", rows, n));
  if (dates == NULL)
    return;

  double *times = g_new (double, n);
  for (gsize p = 0; p < n; p++)
    times[p] = assay_column_get_number (dates, source->series->start + p * step);
  assay_table_add (table, assay_column_new_times ("first_time", times, n));
}

gboolean
report_scan (const Study *study, const Outcome *outcomes, gsize n, gsize step, GError **error)
{
  g_autoptr (AssayTable) table = assay_table_new ();

  if (!assay_memory_check ((double) n * sizeof *outcomes, _ ("the result"), error))
    return FALSE;

  if (step > 0)
    add_window_starts (table, &study->sources[0], n, step);
  for (int leading = TRUE; leading >= FALSE; leading--)
    for (const Measure *measure = measures; measure->name != NULL; measure++)
      if (applies (measure, study) && g_strv_contains (leaders, measure->name) == leading)
        assay_table_add (table, make_measure_column (measure, outcomes, n));

  assay_result_add_table (study->result, step > 0 ? "windows" : "sweep",
                          step > 0 ? _ ("Windows") : _ ("Sweep"), table);
  assay_result_begin_section (study->result, _ ("Plot"));

  /* The middle plot speaks for all, so that one odd window does not raise a warning. */
  warn_about_band (study, &outcomes[n / 2].measures,
                   step > 0 ? (gsize) study->params->window : study->shape.width);
  return TRUE;
}

static void
note_conventions (const Study *study)
{
  const RecurrenceShape *shape = &study->shape;
  const char *sign = study->params->strict && isnan (study->params->rate) ? "<" : "≤";

  if (shape->theiler == 0)
    assay_result_note (study->result, _ ("Distance %s threshold; no band is left out."), sign);
  else
    assay_result_note (study->result,
                       shape->band_everywhere
                           ? _ ("Distance %s threshold; |i − j| < %zu is left out of everything.")
                           : _ ("Distance %s threshold; |i − j| < %zu is left out of diagonal "
                                "lines only."),
                       sign, shape->theiler);
}

static double *
dup_scan (const GArray *scan)
{
  return g_memdup2 (scan->data, scan->len * sizeof (double));
}

void
report_embedding (const Study *study, const GArray *delay_scan, const GArray *dimension_scan)
{
  AssayResult *result = study->result;
  const RecurrenceSpace *space = study->shape.space;
  const gboolean cross = !study->shape.symmetric;

  assay_result_add_count (result, "dimension", _ ("Dimension"), study->dimension);
  assay_result_add_count (result, "delay", _ ("Delay"), study->delay);
  assay_result_add_count (result, "vectors", _ ("States"), space->x.vectors);
  if (cross)
    assay_result_add_count (result, "vectors_second", _ ("Second series’ states"),
                            space->y.vectors);
  assay_result_add_count (result, "vectors_missing", _ ("States with gaps"),
                          space->x.missing + (cross ? space->y.missing : 0));
  note_conventions (study);

  if (delay_scan->len > 0)
    add_curve (result, "delay_scan", _ ("Choice of Delay"), "lag", 0, "value",
               dup_scan (delay_scan), delay_scan->len);
  if (dimension_scan->len == 0)
    return;

  const double share = g_array_index (dimension_scan, double, study->dimension - 1);
  add_curve (result, "dimension_scan", _ ("Choice of Dimension"), "dimension", 1, "false_fraction",
             dup_scan (dimension_scan), dimension_scan->len);
  if (share > RECURRENCE_ACCEPTABLE_FALSE)
    assay_result_warn (
        result,
        _ ("No dimension has under 1%% false neighbours, as is usual with noise; %zu "
           "has the fewest, %s%%. Check it in the scan, or set --dimension."),
        study->dimension, assay_format_rounded (100 * share, 2).text);
}
