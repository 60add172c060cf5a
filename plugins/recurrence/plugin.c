/* The descriptor of the recurrence analysis. */
#include <glib/gi18n-lib.h>

#include "study.h"

#define AT_LEAST(least) .min = (least), .max = INFINITY
#define UP_TO_ALL_ROWS(least) .min = (least), .max = RECURRENCE_MAX_ROWS

static const AssayChoice normalizations[] = {
  [RECURRENCE_AS_IS] = { "none", N_ ("None") },
  [RECURRENCE_ZSCORE] = { "zscore", N_ ("Z-Score") },
  [RECURRENCE_RANGE] = { "range", N_ ("0 to 1") },
  { NULL },
};

static const AssayChoice norms[] = {
  [RECURRENCE_EUCLIDEAN] = { "euclidean", N_ ("Euclidean") },
  [RECURRENCE_MAXIMUM] = { "maximum", N_ ("Maximum") },
  [RECURRENCE_MANHATTAN] = { "manhattan", N_ ("Manhattan") },
  { NULL },
};

static const AssayChoice dimensions[] = { { "auto", N_ ("False Neighbours") }, { NULL } };

static const AssayChoice delays[] = { { "auto", N_ ("Mutual Information") },
                                      { "acf", N_ ("Autocorrelation") },
                                      { NULL } };

static const AssayChoice seasons[] = { { "calendar", N_ ("Calendar: by Date and Hour") },
                                       { NULL } };

static const AssayChoice scopes[] = { { "diagonal", N_ ("Diagonal Lines") },
                                      { "all", N_ ("Everything") },
                                      { NULL } };

static const AssayChoice white_lines[] = { { "all", N_ ("All") },
                                           { "inner", N_ ("Inner Only") },
                                           { NULL } };

static const AssayOption options[] = {
  { "column", N_ ("Series"), N_ ("The column to analyse; several columns form one state."),
    ASSAY_FIELD (COLUMNS, Params, column), .required = TRUE, .or_only_column = TRUE },
  { "dimension", N_ ("Dimension"), N_ ("How many delayed values make one state."),
    ASSAY_FIELD (INTEGER, Params, dimension), .initial = "1", .min = 1,
    .max = RECURRENCE_MAX_COMPONENTS, .choices = dimensions },
  { "delay", N_ ("Delay"), N_ ("How far apart those values are."),
    ASSAY_FIELD (INTEGER, Params, delay), .initial = "1", UP_TO_ALL_ROWS (1), .choices = delays,
    .unit = N_ ("rows") },

  { "threshold", N_ ("Threshold"),
    N_ ("States recur within this distance, in the unit of the prepared series; a joint plot may "
        "have two."),
    ASSAY_FIELD (NUMBERS, Params, threshold), AT_LEAST (0), .max_items = 2,
    .one_of = N_ ("Radius") },
  { "rate", N_ ("Rate"), N_ ("Takes the threshold at which this share of the cells recurs."),
    ASSAY_FIELD (NUMBER, Params, rate), .initial = "0.05", .min = 0, .max = 1, .open = TRUE,
    .one_of = N_ ("Radius"), .slider_min = 0.001, .slider_max = 0.5 },
  { "sweep", N_ ("Sweep"), N_ ("Several thresholds in one run, separated by commas."),
    ASSAY_FIELD (NUMBERS, Params, sweep), AT_LEAST (0), .max_items = 10000,
    .one_of = N_ ("Radius") },

  { "rows", N_ ("Rows"), N_ ("Only these data rows, such as 101:900."),
    ASSAY_FIELD (RANGE, Params, rows), .unset_label = N_ ("All"), .advanced = TRUE },
  { "deseason", N_ ("Seasonal Cycle"),
    N_ ("Subtracts the mean cycle of this length, or the mean for each date and hour of the year, "
        "taken over the whole file."),
    ASSAY_FIELD (INTEGER, Params, deseason), AT_LEAST (1), .choices = seasons,
    .unset_label = N_ ("Off"), .unit = N_ ("rows"), .advanced = TRUE },
  { "normalize", N_ ("Normalize"), N_ ("Brings each column to a common scale."),
    ASSAY_FIELD (CHOICE, Params, normalize), .initial = "none", .choices = normalizations,
    .advanced = TRUE },
  { "norm", N_ ("Norm"), N_ ("How the distance between two states is measured."),
    ASSAY_FIELD (CHOICE, Params, norm), .initial = "euclidean", .choices = norms,
    .advanced = TRUE },
  { "strict", N_ ("Strict"), N_ ("Compares a given threshold with < in place of ≤."),
    ASSAY_FIELD (FLAG, Params, strict), .advanced = TRUE },
  { "theiler", N_ ("Theiler Window"),
    N_ ("Leaves out states closer in time than this; by default 1, and 0 in a cross plot."),
    ASSAY_FIELD (INTEGER, Params, theiler), UP_TO_ALL_ROWS (0), .unset_label = N_ ("Default"),
    .unit = N_ ("rows"), .advanced = TRUE },
  { "theiler-scope", N_ ("Theiler Scope"), N_ ("What the Theiler window is left out of."),
    ASSAY_FIELD (CHOICE, Params, band_everywhere), .initial = "diagonal", .choices = scopes,
    .advanced = TRUE },
  { "min-diagonal", N_ ("Shortest Diagonal"), N_ ("The shortest diagonal line that counts."),
    ASSAY_FIELD (INTEGER, Params, minima[RECURRENCE_DIAGONAL_LINES]), .initial = "2", AT_LEAST (1),
    .unit = N_ ("cells"), .advanced = TRUE },
  { "min-vertical", N_ ("Shortest Vertical"), N_ ("The shortest vertical line that counts."),
    ASSAY_FIELD (INTEGER, Params, minima[RECURRENCE_VERTICAL_LINES]), .initial = "2", AT_LEAST (1),
    .unit = N_ ("cells"), .advanced = TRUE },
  { "min-white", N_ ("Shortest White"), N_ ("The shortest white line that counts."),
    ASSAY_FIELD (INTEGER, Params, minima[RECURRENCE_WHITE_LINES]), .initial = "1", AT_LEAST (1),
    .unit = N_ ("cells"), .advanced = TRUE },
  { "white-lines", N_ ("White Lines"), N_ ("Inner white lines have a recurrence at both ends."),
    ASSAY_FIELD (CHOICE, Params, inner_white), .initial = "all", .choices = white_lines,
    .advanced = TRUE },
  { "window", N_ ("Sliding Window"), N_ ("Gives the measures in windows of this length."),
    ASSAY_FIELD (INTEGER, Params, window), AT_LEAST (2), .unset_label = N_ ("Off"),
    .unit = N_ ("states"), .advanced = TRUE },
  { "step", N_ ("Step"), N_ ("From one window to the next; by default their length."),
    ASSAY_FIELD (INTEGER, Params, step), AT_LEAST (1), .unset_label = N_ ("Window"),
    .unit = N_ ("states"), .advanced = TRUE, .shown_if = "window" },
  { "cross", N_ ("Cross"),
    N_ ("Compares the series with this one, which is from the second file if there is one."),
    ASSAY_FIELD (COLUMNS, Params, cross), .input = 1, .one_of = N_ ("Second Series"),
    .advanced = TRUE },
  { "joint", N_ ("Joint"), N_ ("Marks the times at which this series recurs too."),
    ASSAY_FIELD (COLUMNS, Params, joint), .input = 1, .one_of = N_ ("Second Series"),
    .advanced = TRUE },
  { NULL },
};

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "recurrence",
  .domain = GETTEXT_PACKAGE,
  .title = N_ ("Recurrence"),
  .summary = N_ ("Recurrence plots of a time series, and their quantification"),
  .purpose = N_ (
      "A recurrence plot marks each pair of times at which a system was in nearly the same state. "
      "Diagonal lines show stretches that evolve alike, as in periodic or deterministic motion; "
      "vertical lines show states that linger; scattered dots show noise.\n\n"
      "The measures put numbers to these lines. In sliding windows they show when the behaviour "
      "changes."),
  .definition = N_ (
      "Rows are equally spaced times, and none is ever dropped. State i holds the rows i, i + T, "
      "…, "
      "i + (M − 1)T, for dimension M and delay T. Two states recur when their distance is at most "
      "the threshold. A state with a missing value leaves a gap in its row and column.\n\n"
      "Lines are maximal runs of recurrences, or of their absence for white lines; borders and "
      "gaps end them. DET and LAM are the shares of the points on diagonal and on vertical lines "
      "that lie on long ones. L, TT and W are the mean lengths of long lines, and the entropies "
      "are "
      "those of their lengths. TREND is 1000 times the slope of the recurrence rate against the "
      "lag; it depends on the length of the record.\n\n"
      "Every count is exact in double precision, and the same on the CPU and the GPU."),
  .source = N_ ("Rawald et al. (2014) for recurrence quantification of long series on GPUs; "
                "Kennel et al. (1992) for false nearest neighbours."),
  .max_inputs = 2,
  .options = options,
  .params_size = sizeof (Params),
  .examples = examples,
  .suggest = columns_suggest,
  .benchmark = &benchmark,
  .estimate = study_estimate,
  .run = study_run,
  .row_order = ASSAY_ROWS_SERIES,
};
