/* The descriptor of the median filter. */
#include <glib/gi18n-lib.h>

#include "study.h"

#define MOST_PASSES 1000

/* Beyond any distance between two colours. */
#define MOST_LEVELS 100000

static const AssayChoice methods[] = {
  [MEDIAN_VECTOR] = { "vector", N_ ("Vector") },
  [MEDIAN_MARGINAL] = { "marginal", N_ ("Marginal") },
  [MEDIAN_WEIGHTED] = { "weighted", N_ ("Centre-Weighted") },
  [MEDIAN_FUZZY] = { "fuzzy", N_ ("Fuzzy") },
  [MEDIAN_SWITCHING] = { "switching", N_ ("Switching") },
  { NULL },
};

static const AssayChoice norms[] = {
  [MEDIAN_EUCLIDEAN] = { "euclidean", N_ ("Euclidean") },
  [MEDIAN_MANHATTAN] = { "manhattan", N_ ("Manhattan") },
  { NULL },
};

static const AssayChoice windows[] = {
  [WINDOW_SQUARE] = { "square", N_ ("Square") },
  [WINDOW_DISC] = { "disc", N_ ("Disc") },
  { NULL },
};

static const AssayChoice borders[] = {
  [ASSAY_BORDER_NEAREST] = { "nearest", N_ ("Nearest") },
  [ASSAY_BORDER_REFLECT] = { "reflect", N_ ("Reflect") },
  [ASSAY_BORDER_MIRROR] = { "mirror", N_ ("Mirror") },
  { NULL },
};

static const AssayChoice alphas[] = {
  [ALPHA_FILTER] = { "filter", N_ ("Filter") },
  [ALPHA_KEEP] = { "keep", N_ ("Keep") },
  { NULL },
};

static const AssayChoice noise_models[] = {
  [NOISE_RANDOM] = { "random", N_ ("Random") },
  [NOISE_SALT_PEPPER] = { "salt-pepper", N_ ("Salt and Pepper") },
  { NULL },
};

static const AssayChoice formats[] = {
  [FORMAT_SAME] = { "same", N_ ("Same") },
  [FORMAT_PNG] = { "png", N_ ("PNG") },
  [FORMAT_TIFF] = { "tiff", N_ ("TIFF") },
  { NULL },
};

static const AssayOption options[] = {
  { "method", N_ ("Method"),
    N_ ("Vector never invents a colour; marginal takes each channel alone; weighted keeps more "
        "detail; fuzzy also smooths grain; switching changes only impulses, and is usually best."),
    ASSAY_FIELD (CHOICE, Params, method), .initial = "vector", .choices = methods },
  { "radius", N_ ("Radius"), N_ ("The window reaches this far from its centre: 1 is 3 × 3."),
    ASSAY_FIELD (INTEGER, Params, radius), .initial = "1", .min = 1, .max = MEDIAN_MAX_RADIUS,
    .unit = N_ ("pixels"), .slider_min = 1, .slider_max = MEDIAN_MAX_RADIUS },
  { "centre-weight", N_ ("Centre Weight"),
    N_ ("How often the centre counts in weighted, up to the pixels in the window; more keeps more "
        "detail and more noise."),
    ASSAY_FIELD (INTEGER, Params, centre_weight), .initial = "3", .min = 1,
    .max = (2 * MEDIAN_MAX_RADIUS + 1) * (2 * MEDIAN_MAX_RADIUS + 1),
    .shown_if = "method=weighted" },
  { "sigma", N_ ("Spread"),
    N_ ("How far from the median, in 8-bit levels, colours still count in fuzzy."),
    ASSAY_FIELD (NUMBER, Params, sigma), .initial = "20", .min = 0.01, .max = MOST_LEVELS,
    .shown_if = "method=fuzzy", .unit = N_ ("levels"), .slider_min = 1, .slider_max = 80 },
  { "threshold", N_ ("Threshold"),
    N_ ("In switching, an adjacent pixel within this distance, in 8-bit levels, is a peer."),
    ASSAY_FIELD (NUMBER, Params, threshold), .initial = "45", .min = 0, .max = MOST_LEVELS,
    .shown_if = "method=switching", .unit = N_ ("levels"), .slider_min = 0, .slider_max = 150 },
  { "peers", N_ ("Peers"), N_ ("In switching, a pixel with fewer peers than this is an impulse."),
    ASSAY_FIELD (INTEGER, Params, peers), .initial = "2", .min = 1, .max = 8,
    .shown_if = "method=switching" },
  { "passes", N_ ("Passes"), N_ ("Each pass filters the output of the one before."),
    ASSAY_FIELD (INTEGER, Params, passes), .initial = "1", .min = 1, .max = MOST_PASSES },

  { "reference", N_ ("Reference"), N_ ("A clean image to score the result against."),
    ASSAY_FIELD (FILE, Params, reference), .file_kind = ASSAY_FILE_IMAGE,
    .unset_label = N_ ("None") },
  { "noise", N_ ("Add Noise"),
    N_ ("First spoil this share of the pixels, to see how well they are restored."),
    ASSAY_FIELD (NUMBER, Params, noise), .initial = "0", .min = 0, .max = 1, .slider_min = 0,
    .slider_max = 0.5 },
  { "noise-model", N_ ("Noise Model"),
    N_ ("Each colour of a spoiled pixel takes any value, or only the darkest or brightest."),
    ASSAY_FIELD (CHOICE, Params, noise_model), .initial = "random", .choices = noise_models,
    .advanced = TRUE },

  { "norm", N_ ("Distance"), N_ ("How the distance between two colours is measured."),
    ASSAY_FIELD (CHOICE, Params, norm), .initial = "euclidean", .choices = norms,
    .shown_if = "method=vector,weighted,fuzzy,switching", .advanced = TRUE },
  { "window", N_ ("Window"), N_ ("A disc leaves out the corners of the square, as ImageJ does."),
    ASSAY_FIELD (CHOICE, Params, window), .initial = "square", .choices = windows,
    .advanced = TRUE },
  { "border", N_ ("Border"),
    N_ ("What lies beyond the edge of abcd: nearest is aaa|abcd, reflect cba|abcd and mirror "
        "dcb|abcd."),
    ASSAY_FIELD (CHOICE, Params, border), .initial = "nearest", .choices = borders,
    .advanced = TRUE },
  { "alpha", N_ ("Alpha"), N_ ("Alpha is one more component of the colour, or is copied as it is."),
    ASSAY_FIELD (CHOICE, Params, alpha), .initial = "filter", .choices = alphas, .advanced = TRUE },
  { "white-level", N_ ("White Level"),
    N_ ("The full scale of the samples, such as 4095 for a 12-bit camera; by default 255 or "
        "65535."),
    ASSAY_FIELD (INTEGER, Params, white_level), .min = 1, .max = G_MAXUINT16,
    .unset_label = N_ ("By Depth"), .advanced = TRUE },
  { "image-format", N_ ("Output Format"),
    N_ ("Of the images written; with same, a JPEG gives PNG."),
    ASSAY_FIELD (CHOICE, Params, image_format), .initial = "same", .choices = formats,
    .advanced = TRUE },
  { NULL },
};

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "median-filter",
  .domain = GETTEXT_PACKAGE,
  .title = N_ ("Median Filter"),
  .summary = N_ ("Removes impulse noise from images without blurring their edges"),
  .purpose = N_ (
      "Hot pixels, dust and transmission errors spoil single pixels, and leave the rest as they "
      "were. A median filter replaces each pixel by the most typical one around it, which removes "
      "such specks and keeps edges sharp. The vector median picks a whole pixel, so it never "
      "invents a colour.\n\n"
      "Try switching first: it changes only the pixels that are unlike their neighbours. To "
      "compare "
      "settings, add noise to a clean image, or name a clean reference, and read the scores."),
  .definition = N_ (
      "The vector median of a window is the pixel whose distances to all the others have the least "
      "sum. Of equal sums the centre wins, or else the first from the top left. Distances are "
      "whole "
      "numbers of 1/16384 level, so the sums are exact, and every device gives the same pixels.\n\n"
      "Marginal takes the median of each channel alone. Weighted counts the distance to the centre "
      "W times. Fuzzy takes the mean of the window, with Gaussian weights of the distance from the "
      "vector median. Switching keeps a pixel if at least M of its 8 neighbours are within T of "
      "it, "
      "and otherwise takes the vector median.\n\n"
      "PSNR, MAE and SSIM are taken over the colour channels. SSIM uses an 11 × 11 Gaussian window "
      "with σ = 1.5, and no downsampling."),
  .source = N_ ("Astola, Haavisto and Neuvo (1990) for the vector median; Shen and Barner (2004) "
                "for the fuzzy one; Wang, Bovik, Sheikh and Simoncelli (2004) for SSIM."),
  .max_inputs = 1,
  .options = options,
  .params_size = sizeof (Params),
  .examples = examples,
  .benchmark = &benchmark,
  .estimate = study_estimate,
  .run = study_run,
  .takes_images = TRUE,
};
