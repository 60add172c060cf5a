/* What the parts of the median-filter plugin share. */
#pragma once

#include "engine/plugin.h"
#include "median/filter.h"
#include "median/scores.h"

enum
{
  WINDOW_SQUARE,
  WINDOW_DISC,
};

enum
{
  ALPHA_FILTER,
  ALPHA_KEEP,
};

enum
{
  NOISE_RANDOM,
  NOISE_SALT_PEPPER,
};

enum
{
  FORMAT_SAME,
  FORMAT_PNG,
  FORMAT_TIFF,
};

typedef struct
{
  int method, norm, window, border, alpha, noise_model, image_format;
  gint64 radius, centre_weight, peers, passes, white_level;
  double sigma, threshold, noise;
  AssayFileArgument reference;
} Params;

/* What became of one file: a row of the table `images`. */
typedef struct
{
  const char *path;
  char *output; /* Where a batch wrote it. */
  char *error;  /* If this is set, nothing below counts. */

  AssayImageShape shape; /* Of the first page. */
  guint pages;
  guint64 noise_pixels;
  MedianCounts counts;
  MedianScores before, after;
  char *sha256;
} Row;

/* One file on its way through. */
typedef struct
{
  const Params *params;
  Row *row;
  AssayJob *job;

  const AssayStack *original;
  AssayStack *noisy; /* NULL without --noise. */
  AssayStack *filtered;
  AssayImageFormat format;
  char *warning; /* About the white level, or NULL. */
} Trial;

/* trial.c */

MedianFilter trial_make_filter (const Params *params, const AssayImageShape *shape);

/* How far trial_run() advances the job for each pixel. */
double trial_estimate_work (const Params *params);

/* Adds noise, filters and scores, given the first four fields. The job's clock is paused before and
 * after, and runs for the filter alone. */
gboolean trial_run (Trial *self, GError **error);
void trial_clear (Trial *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

/* study.c */
AssayCost study_estimate (const AssayCall *call);
gboolean study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);

/* report.c */
void report_image (AssayResult *result, const Params *params, const Row *row);
void report_batch (AssayResult *result, const Params *params, const Row *rows, guint n,
                   const char *sha256);

/* examples.c */
extern const AssayExample examples[];

/* benchmark.c */
extern const AssayBenchmark benchmark;
