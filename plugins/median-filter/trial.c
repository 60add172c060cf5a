/* The work on one file. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "data/image/summary.h"
#include "data/image/write.h"
#include "data/input.h"
#include "median/noise.h"
#include "study.h"

/* For each pixel, where a pass of the filter counts one. */
#define NOISE_WORK 0.1
#define SCORE_WORK 0.5

static guint
get_white_level (const Params *params, const AssayImageShape *shape)
{
  return params->white_level != ASSAY_UNSET ? params->white_level : (1 << shape->depth) - 1;
}

static gboolean
is_scored (const Params *params)
{
  return params->noise > 0 || params->reference.path != NULL;
}

MedianFilter
trial_make_filter (const Params *params, const AssayImageShape *shape)
{
  return (MedianFilter){
    .method = params->method,
    .norm = params->norm,
    .border = params->border,
    .disc = params->window == WINDOW_DISC,
    .keep_alpha = params->alpha == ALPHA_KEEP,
    .radius = params->radius,
    .passes = params->passes,
    .centre_weight = params->method == MEDIAN_WEIGHTED ? params->centre_weight : 1,
    .sigma = params->sigma,
    .threshold = params->threshold,
    .peers = params->peers,
    .level = get_white_level (params, shape) / 255.0,
  };
}

double
trial_estimate_work (const Params *params)
{
  return (double) params->passes + (params->noise > 0 ? NOISE_WORK : 0)
         + (is_scored (params) ? 2 * SCORE_WORK : 0);
}

static const AssayImageShape *
get_shape (const AssayStack *stack, guint page)
{
  return assay_image_get_shape (assay_stack_get_page (stack, page));
}

static char *
describe_shape (const AssayImageShape *shape)
{
  return g_strdup_printf (assay_shape_colours (shape) == 1 ? _ ("%u × %u pixels of %u-bit grey")
                                                           : _ ("%u × %u pixels of %u-bit colour"),
                          shape->width, shape->height, shape->depth);
}

static gboolean
check_reference (const AssayStack *stack, const AssayStack *reference, GError **error)
{
  if (assay_stack_get_n_pages (reference) != assay_stack_get_n_pages (stack))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--reference must have as many pages as the image: %u, not %u."),
                       assay_stack_get_n_pages (stack), assay_stack_get_n_pages (reference));

  for (guint page = 0; page < assay_stack_get_n_pages (stack); page++)
    {
      const AssayImageShape *a = get_shape (stack, page), *b = get_shape (reference, page);

      if (a->width != b->width || a->height != b->height || a->depth != b->depth
          || assay_shape_colours (a) != assay_shape_colours (b))
        {
          g_autofree char *wanted = describe_shape (a), *found = describe_shape (b);

          return assay_fail (error, ASSAY_ERROR_INPUT,
                             _ ("--reference has %s, but must have %s, as the image does."), found,
                             wanted);
        }
    }
  return TRUE;
}

static gboolean
check_options (const Trial *self, GError **error)
{
  const Params *params = self->params;

  for (guint page = 0; page < assay_stack_get_n_pages (self->original); page++)
    if (get_shape (self->original, page)->depth == 8 && params->white_level > G_MAXUINT8)
      return assay_fail (error, ASSAY_ERROR_INPUT,
                         _ ("--white-level must be at most 255 for an 8-bit image."));
  if (!assay_stack_check_format (self->original, self->format, error))
    {
      g_prefix_error (error, "--image-format: ");
      return FALSE;
    }
  return params->reference.input == NULL
         || check_reference (self->original, assay_input_get_stack (params->reference.input),
                             error);
}

/* Each page is checked as it is made, but a stack should not fail only at its last. */
static gboolean
check_memory (const Trial *self, GError **error)
{
  const double bytes = (double) assay_stack_count_bytes (self->original);

  return self->row->pages == 1
         || assay_memory_check (self->noisy != NULL ? 2 * bytes : bytes, _ ("the filtered pages"),
                                error);
}

/* Thresholds and scores follow the white level, so a wrong one spoils them without a sign. */
static gboolean
check_white_level (Trial *self, GError **error)
{
  const AssayImageShape *first = get_shape (self->original, 0);
  const guint white = get_white_level (self->params, first);
  guint brightest = 0;
  AssayImageSummary summary;

  if (first->depth == 8 && white == G_MAXUINT8)
    return TRUE;

  for (guint page = 0; page < assay_stack_get_n_pages (self->original); page++)
    {
      if (!assay_image_summarise (assay_stack_get_page (self->original, page), &summary, 0,
                                  self->job, error))
        return FALSE;
      for (guint c = 0; c < assay_shape_colours (get_shape (self->original, page)); c++)
        brightest = MAX (brightest, summary.max[c]);
    }

  if (first->depth == 16 && 8 * brightest < white)
    self->warning = g_strdup_printf (
        _ ("The brightest sample is %u, under an eighth of the white level %u. If the camera has "
           "fewer than 16 bits, give its full scale as --white-level: 4095 for 12 bits."),
        brightest, white);
  else if (brightest > white)
    self->warning = g_strdup_printf (
        _ ("The brightest sample is %u, above --white-level %u. Check the camera's full scale."),
        brightest, white);
  return TRUE;
}

static const AssayImage *
spoil_page (Trial *self, const AssayImage *clean, GError **error)
{
  const AssayImageShape *shape = assay_image_get_shape (clean);
  const MedianNoise noise = { self->params->noise, self->params->noise_model == NOISE_SALT_PEPPER,
                              get_white_level (self->params, shape),
                              assay_job_get_seed (self->job) };
  AssayImage *noisy =
      median_add_noise (clean, &noise, &self->row->noise_pixels,
                        NOISE_WORK * (double) assay_shape_pixels (shape), self->job, error);

  if (noisy != NULL)
    assay_stack_add (self->noisy, noisy);
  return noisy;
}

static const AssayImage *
filter_page (Trial *self, const AssayImage *input, GError **error)
{
  const AssayImageShape *shape = assay_image_get_shape (input);
  const MedianFilter filter = trial_make_filter (self->params, shape);
  MedianCounts counts = { 0 };

  assay_job_resume_clock (self->job);
  AssayImage *output = assay_image_new (shape, error);
  const gboolean ok =
      output != NULL
      && median_filter (&filter, shape, assay_image_peek (input), assay_image_get_samples (output),
                        &counts, self->job, error);
  assay_job_pause_clock (self->job);

  if (output != NULL)
    assay_stack_add (self->filtered, output);
  self->row->counts.changed += counts.changed;
  self->row->counts.impulses += counts.impulses;
  return ok ? output : NULL;
}

static gboolean
score_page (Trial *self, guint page, const AssayImage *image, MedianScores *scores, GError **error)
{
  const AssayInput *given = self->params->reference.input;
  const AssayStack *reference = given != NULL ? assay_input_get_stack (given) : self->original;
  const AssayImageShape *shape = assay_image_get_shape (image);

  return !is_scored (self->params)
         || median_score (image, assay_stack_get_page (reference, page),
                          get_white_level (self->params, shape), scores,
                          SCORE_WORK * (double) assay_shape_pixels (shape), self->job, error);
}

static gboolean
do_page (Trial *self, guint page, GError **error)
{
  const AssayImage *input = assay_stack_get_page (self->original, page);

  if (self->noisy != NULL)
    input = spoil_page (self, input, error);

  const AssayImage *output = input != NULL ? filter_page (self, input, error) : NULL;
  return output != NULL && score_page (self, page, input, &self->row->before, error)
         && score_page (self, page, output, &self->row->after, error);
}

gboolean
trial_run (Trial *self, GError **error)
{
  const int format = self->params->image_format;

  self->format = format == FORMAT_SAME  ? assay_stack_get_format (self->original)
                 : format == FORMAT_PNG ? ASSAY_IMAGE_PNG
                                        : ASSAY_IMAGE_TIFF;
  self->noisy = self->params->noise > 0 ? assay_stack_new (self->original) : NULL;
  self->filtered = assay_stack_new (self->original);
  self->row->shape = *get_shape (self->original, 0);
  self->row->pages = assay_stack_get_n_pages (self->original);
  if (!check_options (self, error) || !check_memory (self, error)
      || !check_white_level (self, error))
    return FALSE;

  for (guint page = 0; page < self->row->pages; page++)
    if (!do_page (self, page, error))
      return FALSE;
  return TRUE;
}

void
trial_clear (Trial *self)
{
  g_clear_pointer (&self->noisy, assay_stack_unref);
  g_clear_pointer (&self->filtered, assay_stack_unref);
  g_clear_pointer (&self->warning, g_free);
}
