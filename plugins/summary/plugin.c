/* The descriptor of the column statistics. */
#include <glib/gi18n-lib.h>

#include "study.h"

static const AssayOption options[] = {
  { "columns", N_ ("Columns"), N_ ("The columns to describe; by default every numeric column."),
    ASSAY_FIELD (COLUMNS, Params, columns), .unset_label = N_ ("All Numeric"),
    .unset_is_all = TRUE },
  { "quantiles", N_ ("Quantiles"),
    N_ ("The probabilities to give quantiles for, separated by commas."),
    ASSAY_FIELD (NUMBERS, Params, quantiles), .initial = "0.25,0.5,0.75", .min = 0, .max = 1,
    .max_items = MOST_QUANTILES },
  { "bins", N_ ("Bins"),
    N_ ("The bins in each histogram; by default 1 + log₂ of the count, rounded up."),
    ASSAY_FIELD (INTEGER, Params, bins), .min = 1, .max = MOST_BINS,
    .unset_label = N_ ("Automatic") },
  { "range", N_ ("Range"), N_ ("Where the histograms begin and end, such as 0,100."),
    ASSAY_FIELD (NUMBERS, Params, range), .max_items = 2, .unset_label = N_ ("All Values") },
  { "plot", N_ ("Plotted Columns"),
    N_ ("The columns whose histograms are drawn; by default the first 12."),
    ASSAY_FIELD (COLUMNS, Params, plot), .max_items = MOST_PANELS, .unset_label = N_ ("First 12"),
    .advanced = TRUE },
  { NULL },
};

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "summary",
  .domain = GETTEXT_PACKAGE,
  .title = N_ ("Column Statistics"),
  .summary = N_ ("The mean, spread, quantiles and histogram of each column"),
  .purpose = N_ (
      "A first look at a table: where each column's values lie, how far they spread, and how many "
      "are missing. Histograms show skew, several peaks and stray values.\n\n"
      "In a box plot the box spans the middle half of the values, with a line at the median, and "
      "the whiskers reach the least and the greatest."),
  .definition = N_ ("Missing cells are skipped, column by column. Sums are as if added in twice "
                    "double precision, and the variance has the divisor count − 1. Quantiles are "
                    "exact: the quantile p is "
                    "interpolated at position (count − 1) p of the sorted values, counted from 0. "
                    "A bin holds its lower edge, and the last one its upper edge too.\n\n"
                    "This always runs on the CPU."),
  .source =
      N_ ("Hyndman and Fan (1996), definition 7, for quantiles; Sturges (1926) for the number "
          "of bins; Ogita, Rump and Oishi (2005) for the sums."),
  .max_inputs = 1,
  .options = options,
  .params_size = sizeof (Params),
  .examples = examples,
  .suggest = study_suggest,
  .benchmark = &benchmark,
  .run = study_run,
  .takes_shares = TRUE,
};
