#include "engine/raster.h"

#include <math.h>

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
  if (info->palette == ASSAY_PALETTE_DIVERGING)
    {
      self->info.high = MAX (fabs (info->low), fabs (info->high));
      self->info.low = -self->info.high;
    }
  return self;
}

typedef struct
{
  gsize columns;
  float values[];
} Matrix;

/* The mean of the cells that pixel (x, y) covers, leaving out gaps. */
static float
average_cells (const Matrix *matrix, const AssayRegion *region, gsize x, gsize y)
{
  const float *corner = matrix->values + region->row * matrix->columns + region->column;
  double sum = 0, count = 0;

  for (gsize row = y * region->rows / region->height; row < (y + 1) * region->rows / region->height;
       row++)
    for (gsize column = x * region->columns / region->width;
         column < (x + 1) * region->columns / region->width; column++)
      if (!isnan (corner[row * matrix->columns + column]))
        {
          sum += corner[row * matrix->columns + column];
          count++;
        }
  return count > 0 ? (float) (sum / count) : NAN;
}

static gboolean
render_matrix (gconstpointer data, const AssayRegion *region, float *values, AssayJob *job,
               GError **error)
{
  for (gsize y = 0; y < region->height; y++)
    for (gsize x = 0; x < region->width; x++)
      *values++ = average_cells (data, region, x, y);
  return TRUE;
}

AssayRaster *
assay_raster_new_matrix (const AssayRasterInfo *info, const AssayJob *job, const double *values)
{
  const gsize n = info->columns * info->rows;
  Matrix *matrix = g_malloc (sizeof (Matrix) + n * sizeof (float));
  AssayRasterInfo fitted = *info;
  double low = INFINITY, high = -INFINITY;

  matrix->columns = info->columns;
  for (gsize i = 0; i < n; i++)
    {
      matrix->values[i] = (float) values[i];
      if (isfinite (values[i]))
        {
          low = MIN (low, values[i]);
          high = MAX (high, values[i]);
        }
    }

  fitted.blank_gaps = TRUE;
  if (info->low == info->high)
    {
      /* Values that are all alike are shown against 0. */
      fitted.low = low < high ? low : MIN (low, 0);
      fitted.high = low < high ? high : MAX (high, 0);
      if (fitted.low == fitted.high)
        fitted.high = 1;
    }
  return assay_raster_new (&fitted, job, render_matrix, matrix, g_free);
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
