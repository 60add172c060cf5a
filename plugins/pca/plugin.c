/* The descriptor of principal component analysis. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "study.h"

static const AssayChoice colourings[] = { { "none", N_ ("None") }, { NULL } };

static const AssayOption options[] = {
  { "columns", N_ ("Columns"), N_ ("The measurements; by default every numeric column."),
    ASSAY_FIELD (COLUMNS, Params, columns), .unset_label = N_ ("All Numeric"),
    .unset_is_all = TRUE },
  { "scale", N_ ("Scale Columns"),
    N_ ("Gives each column the mean 0 and the standard deviation 1, so that units do not matter."),
    ASSAY_FIELD (FLAG, Params, scale) },
  { "components", N_ ("Components"), N_ ("How many components to keep; by default all."),
    ASSAY_FIELD (INTEGER, Params, components), .min = 1, .max = INFINITY,
    .unset_label = N_ ("All") },
  { "colour", N_ ("Colour By"),
    N_ ("The column whose values colour the rows in figures; by default text with a few classes."),
    ASSAY_FIELD (COLUMNS, Params, colour), .max_items = 1, .any_type = TRUE, .choices = colourings,
    .unset_label = N_ ("Automatic") },
  { "plot", N_ ("Plotted Components"), N_ ("The two components that figures show, such as 1,3."),
    ASSAY_FIELD (NUMBERS, Params, plot), .min = 1, .max = PCA_MAX_ORDER, .max_items = 2,
    .unset_label = N_ ("First Two"), .advanced = TRUE },
  { "apply", N_ ("Earlier Result"),
    N_ ("Projects the rows on the components in this result.json, with its centre and scaling."),
    ASSAY_FIELD (FILE, Params, apply), .file_kind = ASSAY_FILE_RESULT, .unset_label = N_ ("None"),
    .advanced = TRUE },
  { NULL },
};

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "pca",
  .domain = GETTEXT_PACKAGE,
  .title = N_ ("Principal Components"),
  .summary = N_ ("The few directions in which many columns vary most"),
  .purpose = N_ (
      "Columns that rise and fall together tell much the same story. Principal components replace "
      "them by new, uncorrelated ones, ordered by how much of the variance each holds, so that two "
      "or three often show the whole table.\n\n"
      "Scores place the rows on the components, and loadings say what each component is made of. "
      "The biplot shows both. Scale the columns if their units differ."),
  .definition = N_ (
      "Rows with a gap in any chosen column are dropped. Each column is centred on its mean and, "
      "if scaled, divided by its standard deviation. The loadings are the unit eigenvectors of the "
      "covariances, with divisor n − 1, and the variances their eigenvalues. The greatest loading "
      "of a component is positive. Scores are the centred rows times the loadings.\n\n"
      "Variances are good to about 14 digits of the largest. Components of equal variance are not "
      "unique. The CPU and the GPU give the same numbers."),
  .source = N_ ("Pearson (1901) and Hotelling (1933); Gabriel (1971) for the biplot; Kumar et al., "
                "“High Performance Data Mining Using R on Heterogeneous Platforms”."),
  .max_inputs = 1,
  .options = options,
  .params_size = sizeof (Params),
  .examples = examples,
  .suggest = study_suggest,
  .benchmark = &benchmark,
  .estimate = study_estimate,
  .run = study_run,
  .takes_shares = TRUE,
};
