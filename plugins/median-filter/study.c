/* A run: one image, or a batch file by file. */
#include "study.h"

#include <glib/gi18n-lib.h>

#include "data/image/hash.h"
#include "engine/ranks.h"

typedef struct
{
  const Params *params;
  AssayJob *job;
  AssayResult *result;
  AssayBatch *batch;
  Row *rows;
  AssayPixelHash *hashes[2]; /* Of the file in hand, and of a whole batch. */
  const AssayStack *to_hash;
  guint64 pixels; /* Filtered so far. */
  gboolean cannot_write;
} Study;

AssayCost
study_estimate (const AssayCall *call)
{
  const AssayStack *stack = call->batch != NULL ? assay_batch_peek (call->batch) : call->stack;
  const double files = call->batch != NULL ? assay_batch_get_size (call->batch) : 1;
  AssayCost total = { 0 };

  for (guint page = 0; stack != NULL && page < assay_stack_get_n_pages (stack); page++)
    {
      const AssayImageShape *shape = assay_image_get_shape (assay_stack_get_page (stack, page));
      const MedianFilter filter = trial_make_filter (call->params, shape);
      const AssayCost cost = median_estimate (&filter, shape);

      total.cpu_seconds += files * cost.cpu_seconds;
      total.gpu_seconds += files * cost.gpu_seconds;
    }
  return total;
}

static gboolean
hash_cb (gpointer data, gsize index, guint thread, GError **error)
{
  const Study *self = data;

  return assay_pixel_hash_add (self->hashes[index], self->to_hash, self->job, error);
}

static gboolean
finish_row (Study *self, const Trial *trial, GError **error)
{
  self->to_hash = trial->filtered;
  if (!assay_job_for_each (self->job, self->batch != NULL ? 2 : 1, 0, hash_cb, self, error))
    return FALSE;
  trial->row->sha256 = assay_pixel_hash_finish (self->hashes[0]);
  self->pixels += assay_stack_count_pixels (trial->filtered);
  return TRUE;
}

static void
add_images (AssayResult *result, const Trial *trial)
{
  const guint white_level = MAX (trial->params->white_level, 0);

  assay_result_add_image (result,
                          &(AssayNamedImage){ "filtered", _ ("Filtered"), trial->filtered,
                                              trial->noisy != NULL ? trial->noisy : trial->original,
                                              trial->format, white_level });
  if (trial->noisy != NULL)
    assay_result_add_image (result,
                            &(AssayNamedImage){ "noisy", _ ("Noisy"), trial->noisy, trial->original,
                                                trial->format, white_level });
}

static gboolean
run_image (Study *self, const AssayStack *stack, GError **error)
{
  g_auto (Trial) trial = { self->params, self->rows, self->job, stack };

  assay_job_set_stage (self->job, _ ("Filtering"),
                       trial_estimate_work (self->params)
                           * (double) assay_stack_count_pixels (stack));
  if (!trial_run (&trial, error) || !finish_row (self, &trial, error))
    return FALSE;

  if (trial.warning != NULL)
    assay_result_warn (self->result, "%s", trial.warning);
  if (self->params->white_level == ASSAY_UNSET)
    assay_result_set_parameter (self->result, "white-level", (1 << trial.row->shape.depth) - 1);
  add_images (self->result, &trial);
  report_image (self->result, self->params, trial.row);
  return TRUE;
}

static gboolean
write_images (Study *self, guint index, const Trial *trial, GError **error)
{
  if (!assay_batch_is_writing (self->batch))
    return TRUE;

  if (trial->noisy != NULL)
    {
      g_autofree char *path = assay_batch_write (self->batch, index, "noisy", trial->noisy,
                                                 trial->format, self->job, error);
      if (path == NULL)
        return FALSE;
    }
  trial->row->output = assay_batch_write (self->batch, index, "filtered", trial->filtered,
                                          trial->format, self->job, error);
  return trial->row->output != NULL;
}

/* The files to come are taken to be as large as this one. */
static void
announce_file (Study *self, guint index, const AssayStack *stack)
{
  const guint n = assay_batch_get_size (self->batch);
  const int writes = assay_batch_is_writing (self->batch) ? 1 + (self->params->noise > 0) : 0;
  g_autofree char *stage = g_strdup_printf (_ ("Filtering image %u of %u"), index + 1, n);

  assay_job_set_stage (self->job, stage,
                       (trial_estimate_work (self->params) + writes)
                           * (double) assay_stack_count_pixels (stack) * (n - index));
}

static gboolean
run_file (Study *self, guint index, GError **error)
{
  g_autoptr (AssayStack) stack = assay_batch_read (self->batch, index, self->job, error);
  g_auto (Trial) trial = { self->params, &self->rows[index], self->job, stack };
  g_autofree char *name = g_filename_display_name (trial.row->path);

  if (stack == NULL)
    return FALSE;

  announce_file (self, index, stack);

  const gboolean filtered = trial_run (&trial, error);

  self->cannot_write = filtered && !write_images (self, index, &trial, error);
  if (!filtered || self->cannot_write)
    {
      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }
  if (trial.warning != NULL)
    assay_result_warn (self->result, "%s: %s", name, trial.warning);
  return finish_row (self, &trial, error);
}

static gboolean
run_batch (Study *self, GError **error)
{
  const guint n = assay_batch_get_size (self->batch);

  for (guint i = 0; i < n; i++)
    {
      g_autoptr (GError) failure = NULL;

      self->rows[i].path = assay_batch_get_path (self->batch, i);
      if (run_file (self, i, &failure))
        continue;

      /* These are no fault of the file, and would meet every other too. A rank that alone lacks
       * memory must not get ahead of the others. */
      if (self->cannot_write || g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)
          || g_error_matches (failure, ASSAY_ERROR, ASSAY_ERROR_DEVICE)
          || (g_error_matches (failure, ASSAY_ERROR, ASSAY_ERROR_MEMORY)
              && assay_job_count_ranks (self->job) > 1))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      self->rows[i].error = g_strdup (failure->message);
      assay_result_add_failure (self->result, failure->message);
    }

  g_autofree char *sha256 = assay_pixel_hash_finish (self->hashes[1]);
  report_batch (self->result, self->params, self->rows, n, sha256);
  return TRUE;
}

static gboolean
check_centre_weight (const Params *params, GError **error)
{
  const guint size = median_window_size (params->radius, params->window == WINDOW_DISC);

  return params->method != MEDIAN_WEIGHTED || params->centre_weight <= size
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("--centre-weight must be from 1 to %u, the pixels in this window."),
                        size);
}

gboolean
study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  if (!check_centre_weight (call->params, error))
    return FALSE;

  /* It runs again for the filter alone. */
  assay_job_pause_clock (job);

  const guint n = call->batch != NULL ? assay_batch_get_size (call->batch) : 1;
  g_autoptr (AssayPixelHash) own = assay_pixel_hash_new (), joined = assay_pixel_hash_new ();
  g_autofree Row *rows = g_new0 (Row, n);
  Study self = { call->params, job, result, call->batch, rows, { own, joined } };

  rows[0].path = call->path;
  const gboolean ok =
      call->batch != NULL ? run_batch (&self, error) : run_image (&self, call->stack, error);

  assay_job_set_size (job, (double) self.pixels, _ ("pixels"));
  for (guint i = 0; i < n; i++)
    {
      g_free (rows[i].output);
      g_free (rows[i].error);
      g_free (rows[i].sha256);
    }
  return ok;
}
