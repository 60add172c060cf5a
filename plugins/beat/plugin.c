/* The descriptor of the beat analysis. */
#include <glib/gi18n-lib.h>

#include "study.h"

static const AssayChoice tapers[] = {
  [TAPER_HANN] = { "hann", N_ ("Hann") },
  [TAPER_RECT] = { "rect", N_ ("Rectangular") },
  { NULL },
};

static const AssayChoice detrendings[] = {
  [DETREND_MEAN] = { "mean", N_ ("Subtract Mean") },
  [DETREND_NONE] = { "none", N_ ("None") },
  { NULL },
};

static const AssayChoice refinements[] = {
  [REFINE_PARABOLIC] = { "parabolic", N_ ("Parabolic") },
  [REFINE_NONE] = { "none", N_ ("None") },
  { NULL },
};

static const AssayOption options[] = {
  { "i", N_ ("In Phase (I)"), N_ ("The real part of the signal I + jQ."),
    ASSAY_FIELD (COLUMNS, Params, i), .required = TRUE, .max_items = 1 },
  { "q", N_ ("Quadrature (Q)"),
    N_ ("Its imaginary part; swapping I and Q flips the sign of every beat."),
    ASSAY_FIELD (COLUMNS, Params, q), .required = TRUE, .max_items = 1 },
  { "fs", N_ ("Sampling Rate"), N_ ("Samples in a second."), ASSAY_FIELD (NUMBER, Params, fs),
    .initial = "200e6", .min = 0, .max = INFINITY, .open = TRUE, .unit = N_ ("Hz") },

  { "probe", N_ ("Probe"), N_ ("The column with the probing frequency of each sample."),
    ASSAY_FIELD (COLUMNS, Params, probe), .max_items = 1, .one_of = N_ ("Probing Frequency") },
  { "sweep", N_ ("Linear Sweep"),
    N_ ("The probing frequencies of a sweep's first and last samples, such as 41.6,53.6."),
    ASSAY_FIELD (NUMBERS, Params, sweep), .max_items = 2, .one_of = N_ ("Probing Frequency") },
  { "group", N_ ("Group"), N_ ("Each distinct cell of this column is a sweep of its own."),
    ASSAY_FIELD (COLUMNS, Params, group), .max_items = 1, .any_type = TRUE },

  { "window", N_ ("Window"),
    N_ ("A longer window tells frequencies apart better, and follows their changes less well."),
    ASSAY_FIELD (INTEGER, Params, window), .initial = "64", .min = 2, .max = BEAT_MAX_WINDOW,
    .unit = N_ ("samples") },
  { "step", N_ ("Step"), N_ ("From one window to the next; by default an eighth of a window."),
    ASSAY_FIELD (INTEGER, Params, step), .min = 1, .max = INFINITY,
    .unset_label = N_ ("Window ÷ 8"), .unit = N_ ("samples") },
  { "nfft", N_ ("Transform Length"),
    N_ ("Each window is padded with zeros to this length, which need not be a power of two; by "
        "default eight windows."),
    ASSAY_FIELD (INTEGER, Params, nfft), .min = 2, .max = BEAT_MAX_BINS,
    .unset_label = N_ ("Window × 8"), .unit = N_ ("samples"), .advanced = TRUE },
  { "taper", N_ ("Taper"), N_ ("Hann keeps a strong peak from leaking into distant bins."),
    ASSAY_FIELD (CHOICE, Params, taper), .initial = "hann", .choices = tapers, .advanced = TRUE },
  { "detrend", N_ ("Detrend"),
    N_ ("Subtracting each window's mean removes the mixer's offset, which would peak at 0 Hz."),
    ASSAY_FIELD (CHOICE, Params, detrend), .initial = "mean", .choices = detrendings,
    .advanced = TRUE },
  { "refine", N_ ("Refine"), N_ ("A parabola through three bins places the peak between them."),
    ASSAY_FIELD (CHOICE, Params, refine), .initial = "parabolic", .choices = refinements,
    .advanced = TRUE },
  { NULL },
};

const AssayPlugin assay_plugin = {
  .abi = ASSAY_PLUGIN_ABI,
  .name = "beat",
  .domain = GETTEXT_PACKAGE,
  .title = N_ ("Beat Frequency"),
  .summary = N_ ("The spectrogram of an I/Q signal, and its strongest frequency along a sweep"),
  .purpose = N_ (
      "A swept radar or reflectometer mixes its echo with the wave that it sends. The frequency of "
      "the beat between them tells the echo's delay. This analysis slides a window along the I/Q "
      "signal and finds the strongest frequency in each, with its sign.\n\n"
      "Where the echo fades, stray peaks take over. To calibrate in spite of them, export the "
      "table and fit a robust line of beat against probe with Regression."),
  .definition = N_ (
      "Windows of W samples start at sample 0, S, 2S, … of each sweep while they fit whole. No row "
      "is ever dropped, since that would shift time. A window of z = I + jQ has its mean "
      "subtracted, is multiplied by the taper w, and is padded with zeros to F samples. Its power "
      "P[m] is the squared size of its Fourier transform over (Σw)², so a tone of amplitude A has "
      "power A².\n\n"
      "The peak is the largest P; of equal ones, that of the lowest frequency. A parabola through "
      "ln P there and in the two bins beside it moves the peak by δ, and the beat is (m + δ)·fs/F, "
      "from −fs/2 up to fs/2. Time and probe are those of the window's middle and its mean.\n\n"
      "All is computed in double precision, with the same bits on the CPU and the GPU."),
  .source = N_ ("Ferreira, Carvalho and Fernandes (2015) for the calibration of the JET "
                "reflectometer."),
  .max_inputs = 1,
  .options = options,
  .params_size = sizeof (Params),
  .examples = examples,
  .suggest = columns_suggest,
  .benchmark = &benchmark,
  .estimate = study_estimate,
  .run = study_run,
  .row_order = ASSAY_ROWS_UNBROKEN_SERIES,
};
