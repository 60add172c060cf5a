/* The descriptor of the correlation analysis. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "study.h"

static const AssayChoice kinds[] = {
  [KIND_ANGULAR] = { "angular", N_ ("Angular") },
  [KIND_REDSHIFT] = { "redshift", N_ ("With Redshift") },
  [KIND_THREE_POINT] = { "three-point", N_ ("Three-Point") },
  { NULL },
};

static const AssayChoice no_weights[] = {
  { "none", N_ ("None") },
  { NULL },
};

static const AssayChoice coord_units[] = {
  [COORDS_DEG] = { "deg", N_ ("Degrees") },
  [COORDS_RAD] = { "rad", N_ ("Radians") },
  [COORDS_HOURS] = { "hours", N_ ("RA in Hours") },
  { NULL },
};

static const AssayChoice sep_units[] = {
  [SEP_DEG] = { "deg", N_ ("Degrees") },
  [SEP_ARCMIN] = { "arcmin", N_ ("Arcminutes") },
  [SEP_ARCSEC] = { "arcsec", N_ ("Arcseconds") },
  [SEP_RAD] = { "rad", N_ ("Radians") },
  { NULL },
};

static const AssayChoice spacings[] = {
  [SPACING_LOG] = { "log", N_ ("Logarithmic") },
  [SPACING_LINEAR] = { "linear", N_ ("Linear") },
  { NULL },
};

static const AssayChoice estimators[] = {
  [ESTIMATOR_LANDY_SZALAY] = { "landy-szalay", N_ ("Landy–Szalay") },
  [ESTIMATOR_NATURAL] = { "natural", N_ ("Natural") },
  { NULL },
};

static const AssayChoice normalizations[] = {
  [NORMALIZATION_PAIRS] = { "pairs", N_ ("Distinct Pairs") },
  [NORMALIZATION_RATIO] = { "ratio", N_ ("Ratio of Sizes") },
  { NULL },
};

#define COLUMN(role) ASSAY_FIELD (COLUMNS, Params, columns[role]), .max_items = 1

static const AssayOption options[] = {
  { "kind", N_ ("Function"),
    N_ ("Pairs by their angle, w(θ); by their angle and difference in redshift, w(θ, Δz); or "
        "triangles by their sides, ζ and Q."),
    ASSAY_FIELD (CHOICE, Params, kind), .initial = "angular", .choices = kinds },
  { "z", N_ ("Redshift"), N_ ("Redshifts or velocities; by default z, redshift, zspec or zphot."),
    COLUMN (ROLE_Z), .unset_label = N_ ("By Name"), .shown_if = "kind=redshift" },

  { "randoms", N_ ("Randoms File"),
    N_ ("A catalogue of unclustered points that fill the same footprint as the data."),
    ASSAY_FIELD (FILE, Params, randoms), .file_kind = ASSAY_FILE_DATA, .one_of = N_ ("Randoms") },
  { "random-box", N_ ("Random Box"),
    N_ ("Generate randoms in RA1,RA2,DEC1,DEC2, in degrees; RA runs east, so 355,5 crosses 0."),
    ASSAY_FIELD (NUMBERS, Params, random_box), .max_items = 4,
    .unset_label = N_ ("RA1,RA2,Dec1,Dec2"), .one_of = N_ ("Randoms") },
  { "random-factor", N_ ("Random Factor"), N_ ("Randoms to generate for each row of the data."),
    ASSAY_FIELD (NUMBER, Params, random_factor), .initial = "10", .min = 0, .max = INFINITY,
    .open = TRUE, .shown_if = "random-box" },

  { "min", N_ ("Least θ"), N_ ("The separation at which the first bin starts; by default 0.01°."),
    ASSAY_FIELD (NUMBER, Params, min), .min = 0, .max = INFINITY, .unset_label = N_ ("0.01°") },
  { "max", N_ ("Greatest θ"),
    N_ ("The separation at which the last bin ends; by default 10°, or 1° for triangles."),
    ASSAY_FIELD (NUMBER, Params, max), .min = 0, .max = INFINITY, .open = TRUE,
    .unset_label = N_ ("Automatic") },
  { "sep-units", N_ ("Unit of θ"),
    N_ ("Of the least and the greatest separation, and of every θ in the result."),
    ASSAY_FIELD (CHOICE, Params, sep_units), .initial = "deg", .choices = sep_units },
  { "bins", N_ ("Bins"), N_ ("Bins of separation; by default 20, or 6 for triangles."),
    ASSAY_FIELD (INTEGER, Params, bins), .min = 1, .max = CORRELATION_MAX_BINS,
    .unset_label = N_ ("Automatic") },
  { "spacing", N_ ("Spacing"), N_ ("Whether the bins' edges rise by equal factors or steps."),
    ASSAY_FIELD (CHOICE, Params, spacing), .initial = "log", .choices = spacings },
  { "dz-max", N_ ("Greatest Δz"),
    N_ ("Where the last bin of redshift difference ends, in the column's own unit."),
    ASSAY_FIELD (NUMBER, Params, dz_max), .initial = "0.05", .min = 1e-100, .max = 1e100,
    .shown_if = "kind=redshift", .unit_of = "z" },
  { "dz-bins", N_ ("Δz Bins"), N_ ("Equal bins of redshift difference, from 0."),
    ASSAY_FIELD (INTEGER, Params, dz_bins), .initial = "10", .min = 1,
    .max = CORRELATION_MAX_DZ_BINS, .shown_if = "kind=redshift" },
  { "theta1", N_ ("Mapped Side θ₁"),
    N_ ("The figure of triangle shapes holds one side in the bin of this separation."),
    ASSAY_FIELD (NUMBER, Params, theta1), .min = 0, .max = INFINITY,
    .unset_label = N_ ("Middle Bin"), .shown_if = "kind=three-point" },

  { "patches", N_ ("Equal Patches"),
    N_ ("Cut the field into this many patches with equal shares of the randoms, for jackknife "
        "errors."),
    ASSAY_FIELD (INTEGER, Params, patches), .min = 2, .max = CORRELATION_MAX_PATCHES,
    .one_of = N_ ("Jackknife") },
  { "patch-column", N_ ("Patch Column"),
    N_ ("Whole numbers that label the patches in every file, for jackknife errors."),
    COLUMN (ROLE_PATCH), .one_of = N_ ("Jackknife") },

  { "weight", N_ ("Weight"),
    N_ ("The weight of each row; by default weight, weights or w, in each file that has one."),
    COLUMN (ROLE_WEIGHT), .choices = no_weights, .unset_label = N_ ("By Name") },
  { "ra", N_ ("Right Ascension"),
    N_ ("Numbers, or text such as 12:34:56.7 in hours; by default found by its usual names."),
    COLUMN (ROLE_RA), .any_type = TRUE, .unset_label = N_ ("By Name"), .advanced = TRUE },
  { "dec", N_ ("Declination"),
    N_ ("Numbers, or text such as -12:34:56.7 in degrees; by default found by its usual names."),
    COLUMN (ROLE_DEC), .any_type = TRUE, .unset_label = N_ ("By Name"), .advanced = TRUE },
  { "coord-units", N_ ("Position Unit"),
    N_ ("Of RA and Dec in every file; by default each column's own unit, or else degrees."),
    ASSAY_FIELD (CHOICE, Params, coord_units), .choices = coord_units,
    .unset_label = N_ ("From the File"), .advanced = TRUE },
  { "estimator", N_ ("Estimator"),
    N_ ("Landy–Szalay also uses the pairs of data and randoms, which corrects for the edges."),
    ASSAY_FIELD (CHOICE, Params, estimator), .initial = "landy-szalay", .choices = estimators,
    .advanced = TRUE },
  { "normalization", N_ ("Normalisation"),
    N_ ("Divide counts by n(n−1)/2, or by n²/2 as TreeCorr and Corrfunc do."),
    ASSAY_FIELD (CHOICE, Params, normalization), .initial = "pairs", .choices = normalizations,
    .advanced = TRUE },
  { "randoms2", N_ ("Second Randoms"),
    N_ ("Randoms for the second catalogue of a cross-correlation; by default it shares the first."),
    ASSAY_FIELD (FILE, Params, randoms2), .file_kind = ASSAY_FILE_DATA,
    .unset_label = N_ ("Shared"), .advanced = TRUE },
  { NULL },
};

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "correlation",
  .domain = GETTEXT_PACKAGE,
  .title = N_ ("Sky Correlation"),
  .summary = N_ ("Two- and three-point correlation functions of positions on the sky"),
  .purpose = N_ (
      "Galaxies cluster. This analysis measures by how much: it counts the pairs, or triangles, at "
      "each separation, and compares them with those of randoms, unclustered points that fill the "
      "same footprint. A second catalogue of data makes it a cross-correlation.\n\n"
      "The result is only as good as the randoms, so look at the sky map first. Use the survey's "
      "own randoms where there are any; a box suits only a field without holes."),
  .definition = N_ (
      "A row with a missing cell in a column in use is dropped. Each unordered pair or triple of "
      "different rows counts once, in the bin whose lower edge it reaches and whose upper edge it "
      "does not. Counts are exact, and the same on the CPU and the GPU.\n\n"
      "With dd, dr and rr the weighted counts of data and randoms, each over the weight of all its "
      "possible pairs, w = (dd − 2·dr + rr)/rr. For triangles, ζ = (ddd − 3·ddr + 3·drr − rrr)/rrr "
      "and Q = ζ/(w₁w₂ + w₂w₃ + w₃w₁).\n\n"
      "With K patches, w is estimated again without each in turn, and the covariance is (K − 1)/K "
      "times the sum of the products of those estimates' deviations from their mean. Without "
      "patches the error is |1 + w|/√DD, which is too small on large scales."),
  .source = N_ ("Landy and Szalay (1993) for w, Szapudi and Szalay (1998) for ζ, and "
                "Cárdenas-Montes et al. (2017) for counting on a GPU."),
  .max_inputs = 2,
  .options = options,
  .params_size = sizeof (Params),
  .examples = examples,
  .suggest = columns_suggest,
  .benchmark = &benchmark,
  .estimate = study_estimate,
  .run = study_run,
  .synonyms = columns_usual_names,
};
