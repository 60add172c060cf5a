#include "engine/raster.h"

#include "engine/job-private.h"

struct AssayRaster
{
  AssayRasterInfo info;
  AssayPlacement placement;
  AssayRasterFunc render;
  gpointer data;
  GDestroyNotify free_data;
};

AssayRaster *
assay_raster_new (const AssayRasterInfo *info, const AssayJob *job, AssayRasterFunc render,
                  gpointer data, GDestroyNotify free_data)
{
  AssayRaster *self = g_atomic_rc_box_new (AssayRaster);

  *self = (AssayRaster){ *info, job->placement, render, data, free_data };
  self->info.label = g_strdup (info->label);
  return self;
}

AssayRaster *
assay_raster_ref (const AssayRaster *self)
{
  return g_atomic_rc_box_acquire ((AssayRaster *) self);
}

static void
clear (gpointer data)
{
  AssayRaster *self = data;

  if (self->free_data != NULL)
    self->free_data (self->data);
  g_free ((char *) self->info.label);
}

void
assay_raster_unref (AssayRaster *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

const AssayRasterInfo *
assay_raster_get_info (const AssayRaster *self)
{
  return &self->info;
}

/* Rendering may use a GPU from any thread, so leaving the process must wait for it too. */
static pthread_rwlock_t rendering = PTHREAD_RWLOCK_INITIALIZER;

void
assay_raster_drain (void)
{
  pthread_rwlock_wrlock (&rendering);
  pthread_rwlock_unlock (&rendering);
}

gboolean
assay_raster_render (const AssayRaster *self, const AssayRegion *region, float *values,
                     GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (region->width > 0 && region->width <= region->columns, FALSE);
  g_return_val_if_fail (region->height > 0 && region->height <= region->rows, FALSE);
  g_return_val_if_fail (region->column + region->columns <= self->info.columns, FALSE);
  g_return_val_if_fail (region->row + region->rows <= self->info.rows, FALSE);

  g_autoptr (AssayProgress) progress = assay_progress_new (cancellable);
  g_autoptr (AssayJob) job = assay_job_new_placed (&self->placement, progress);

  pthread_rwlock_rdlock (&rendering);
  const gboolean ok =
      assay_job_check (job, error) && self->render (self->data, region, values, job, error);
  pthread_rwlock_unlock (&rendering);
  return ok;
}
