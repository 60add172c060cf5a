/* The descriptor of the cluster analysis. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "study.h"

const AssayChoice study_methods[] = {
  [CLUSTER_KMEANS] = { "kmeans", N_ ("k-Means") },
  [CLUSTER_FUZZY] = { "fuzzy", N_ ("Fuzzy c-Means") },
  [CLUSTER_BISECTING] = { "bisecting", N_ ("Bisecting k-Means") },
  { NULL },
};

const AssayChoice study_scores[] = {
  [SCORE_SILHOUETTE] = { "silhouette", N_ ("Silhouette") },
  [SCORE_CALINSKI_HARABASZ] = { "calinski-harabasz", N_ ("Calinski–Harabasz") },
  [SCORE_DAVIES_BOULDIN] = { "davies-bouldin", N_ ("Davies–Bouldin") },
  [SCORE_ELBOW] = { "elbow", N_ ("Elbow") },
  { NULL },
};

static const AssayChoice starts[] = {
  [CLUSTER_START_PLUS_PLUS] = { "kmeans++", N_ ("k-Means++") },
  [CLUSTER_START_FIRST] = { "first", N_ ("First Rows") },
  { NULL },
};

static const AssayOption options[] = {
  { "columns", N_ ("Columns"),
    N_ ("The measurements to cluster by; by default every numeric column."),
    ASSAY_FIELD (COLUMNS, Params, columns), .unset_label = N_ ("All Numeric"),
    .unset_is_all = TRUE },
  { "scale", N_ ("Scale Columns"),
    N_ ("Gives each column the mean 0 and the standard deviation 1, so that units do not matter."),
    ASSAY_FIELD (FLAG, Params, scale) },
  { "method", N_ ("Method"),
    N_ ("Fuzzy shares each row among the clusters; bisecting splits one cluster at a time."),
    ASSAY_FIELD (CHOICE, Params, method), .initial = "kmeans", .choices = study_methods },
  { "fuzziness", N_ ("Fuzziness"), N_ ("Near 1, memberships are nearly all or nothing."),
    ASSAY_FIELD (NUMBER, Params, fuzziness), .initial = "2", .min = 1, .max = INFINITY,
    .open = TRUE, .shown_if = "method=fuzzy", .slider_min = 1.1, .slider_max = 4 },
  { "k", N_ ("Clusters (k)"),
    N_ ("A number such as 3, or a range such as 2..8 to choose from; by default that range, or the "
        "rows of the start file."),
    ASSAY_FIELD (TEXT, Params, k), .unset_label = N_ ("2..8") },
  { "choose", N_ ("Choose k By"), N_ ("The score that picks k from a range."),
    ASSAY_FIELD (CHOICE, Params, choose), .initial = "silhouette", .choices = study_scores },

  { "init", N_ ("Start"),
    N_ ("The first centres: rows drawn far apart, the first k distinct rows, or a file with a "
        "centre in each row."),
    ASSAY_FIELD (FILE, Params, init), .initial = "kmeans++", .choices = starts,
    .file_kind = ASSAY_FILE_TABLE, .advanced = TRUE },
  { "restarts", N_ ("Restarts"), N_ ("The best of this many random starts is kept."),
    ASSAY_FIELD (INTEGER, Params, restarts), .initial = "10", .min = 1, .max = 10000,
    .shown_if = "init=kmeans++", .advanced = TRUE },
  { "max-iterations", N_ ("Most Iterations"),
    N_ ("A fit that has not settled by then stops, with a warning."),
    ASSAY_FIELD (INTEGER, Params, max_iterations), .initial = "300", .min = 1, .max = INFINITY,
    .advanced = TRUE },
  { "tolerance", N_ ("Tolerance"),
    N_ ("A fit stops once the centres’ squared movement is at most this share of the mean "
        "variance; by default 1e-4, or 1e-10 for fuzzy."),
    ASSAY_FIELD (NUMBER, Params, tolerance), .min = 0, .max = INFINITY,
    .unset_label = N_ ("Automatic"), .advanced = TRUE },
  { "silhouette-rows", N_ ("Silhouette Rows"),
    N_ ("With more rows than this, the silhouette is that of a random sample of so many."),
    ASSAY_FIELD (INTEGER, Params, silhouette_rows), .initial = "10000", .min = 2, .max = INFINITY,
    .advanced = TRUE },
  { "plot", N_ ("Plotted Columns"),
    N_ ("Two of the columns, for the scatter plot; by default the first two principal components."),
    ASSAY_FIELD (COLUMNS, Params, plot), .max_items = 2, .unset_label = N_ ("Automatic"),
    .advanced = TRUE },
  { "apply", N_ ("Earlier Result"),
    N_ ("Labels the rows with the centres and the scaling in this result.json, and fits nothing."),
    ASSAY_FIELD (FILE, Params, apply), .file_kind = ASSAY_FILE_RESULT, .unset_label = N_ ("None"),
    .advanced = TRUE },
  { NULL },
};

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "cluster",
  .domain = GETTEXT_PACKAGE,
  .title = N_ ("Clustering"),
  .summary = N_ ("Groups of similar rows by k-means, and how many groups there are"),
  .purpose = N_ (
      "Sorts the rows into k groups, each gathered around a centre. Given a range of k, it fits "
      "each, scores them, and says which it chose and why.\n\n"
      "Every column counts by its spread, so scale them if their units differ, and leave out "
      "identifiers and years. k-means always finds groups, even in data that has none: look at the "
      "silhouette before you believe them."),
  .definition = N_ (
      "k-means gives each row to the centre at the least squared distance, the lowest number on a "
      "tie, and moves each centre to the mean of its rows, until nothing changes or the centres "
      "hardly move. An empty cluster takes the row farthest from its centre. The inertia is the "
      "sum of the rows’ squared distances. Rows with a gap in a chosen column are dropped.\n\n"
      "Fuzzy c-means gives each row a membership of every cluster that falls with its distance, "
      "and weights the means by the memberships to the power of the fuzziness. Bisecting splits "
      "the "
      "cluster of greatest inertia in two until there are k.\n\n"
      "A row’s silhouette is (b − a) / max(a, b), where a is its mean distance to the other rows "
      "of its cluster and b that to the nearest other cluster. Calinski–Harabasz is the variance "
      "between clusters over that within them. Davies–Bouldin is the mean over clusters of the "
      "worst ratio of two radii to the distance between. The elbow is the k whose inertia lies "
      "farthest below the line that joins the ends of the range.\n\n"
      "Labels and centres are the same on the CPU and the GPU, and for any number of threads."),
  .source = N_ ("Kumar, Ozisikyilmaz, Liao, Memik and Choudhary, “High Performance Data Mining "
                "Using R on Heterogeneous Platforms”."),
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
