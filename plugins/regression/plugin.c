/* The descriptor of the regression analysis. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "study.h"

static const AssayChoice logarithms[] = {
  [LOG_OF_X] = { "x", N_ ("Of the Predictors") },
  [LOG_OF_Y] = { "y", N_ ("Of the Response") },
  [LOG_OF_BOTH] = { "xy", N_ ("Of Both") },
  { NULL },
};

static const AssayOption options[] = {
  { "x", N_ ("Predictors"),
    N_ ("The columns that explain the response; there is always an intercept."),
    ASSAY_FIELD (COLUMNS, Params, x), .required = TRUE, .max_items = REGRESSION_MAX_PREDICTORS },
  { "y", N_ ("Response"), N_ ("The column to explain."), ASSAY_FIELD (COLUMNS, Params, y),
    .required = TRUE, .max_items = 1 },
  { "group", N_ ("Group By"), N_ ("Makes one fit for each distinct cell of this column."),
    ASSAY_FIELD (COLUMNS, Params, group), .max_items = 1, .any_type = TRUE },
  { "method", N_ ("Method"),
    N_ ("By default lms for one predictor and lts for several; only lts, mm and ols take several."),
    ASSAY_FIELD (CHOICE, Params, method), .choices = method_choices,
    .unset_label = N_ ("Automatic") },
  { "cutoff", N_ ("Cutoff"),
    N_ ("A row further than this from the fit is an outlier; by default 2.5, and 2.24 for lts."),
    ASSAY_FIELD (NUMBER, Params, cutoff), .min = 0, .max = INFINITY, .open = TRUE,
    .unset_label = N_ ("Default"), .unit = N_ ("scales") },

  { "log", N_ ("Logarithm"),
    N_ ("Fits log₁₀ of these columns, and drops the rows that are not above 0 there."),
    ASSAY_FIELD (CHOICE, Params, log), .choices = logarithms, .advanced = TRUE },
  { "h", N_ ("Coverage"),
    N_ ("How many rows an lms, lms-pairs or lts fit must cover; by default about half."),
    ASSAY_FIELD (INTEGER, Params, h), .min = 3, .max = INFINITY, .unset_label = N_ ("Half"),
    .unit = N_ ("rows"), .advanced = TRUE },
  { "starts", N_ ("Starts"),
    N_ ("How many random fits mm starts from, and lts where it is not exact."),
    ASSAY_FIELD (INTEGER, Params, starts), .initial = "2000", .min = 1, .max = 1e6,
    .advanced = TRUE },
  { "bootstrap", N_ ("Bootstrap"),
    /* xgettext:no-c-format */
    N_ ("Gives 95% intervals by refitting this many resamples of the rows."),
    ASSAY_FIELD (INTEGER, Params, bootstrap), .min = 2, .max = 1e6, .unset_label = N_ ("Off"),
    .unit = N_ ("resamples"), .advanced = TRUE },
  { NULL },
};

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "regression",
  .domain = GETTEXT_PACKAGE,
  .title = N_ ("Robust Regression"),
  .summary = N_ ("The line that most of the points follow, and the outliers that do not"),
  .purpose =
      N_ ("Least squares gives every row a say, so a few wild ones can move its line anywhere, and "
          "hide behind it. A robust fit follows the bulk of the rows, and the others stand out as "
          "outliers.\n\n"
          "Least median of squares and least trimmed squares withstand nearly half the rows being "
          "wrong, as do the repeated median and the MM estimate; Theil–Sen withstands 29%. The "
          "first two are best at finding outliers, and the others are more precise on clean data. "
          "Least squares with and without the outliers is always shown beside the fit."),
  .definition =
      N_ ("A row with a missing cell is dropped. Least median of squares (lms) makes the h-th "
          "smallest squared residual least, over all lines; lms-pairs tries only the lines through "
          "two points. Least trimmed squares (lts) makes the sum of the h smallest least. The "
          "Theil–Sen slope is the median of the slopes of all pairs of points; the repeated median "
          "takes that median for each point, and then the median of those. The MM estimate finds "
          "the fit with the least robust scale, and reweights the rows from there.\n\n"
          "The scale estimates the deviation of the good rows’ residuals. A row is an outlier if "
          "its residual exceeds the cutoff times the scale. If enough rows lie exactly on the fit, "
          "the scale is 0 and all the others are outliers.\n\n"
          "Every answer is exact, except for mm, and for lts with several predictors or more than "
          "2000 rows: those are the best of many starts. The result says which it is, and is the "
          "same on the CPU and the GPU."),
  .source = N_ ("Ferreira, Carvalho and Fernandes (2015) for calibration by least median of "
                "squares on GPUs; Rousseeuw and Van Driessen (2006) for least trimmed squares."),
  .max_inputs = 1,
  .options = options,
  .params_size = sizeof (Params),
  .examples = examples,
  .suggest = columns_suggest,
  .benchmark = &benchmark,
  .estimate = study_estimate,
  .run = study_run,
};
