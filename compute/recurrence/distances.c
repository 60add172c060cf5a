/* The picture of the distances themselves. A pixel is the mean of the four cells at a quarter and
 * at three quarters of it, each way. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "base/shared.h"
#include "base/simd.h"
#include "engine/devices.h"
#include "recurrence/picture.h"

/* It is drawn in upright strips of this many pixels, whose vectors are gathered only once. */
#define STRIP ((gsize) 64)
#define SAMPLES (2 * STRIP)

/* NaN for a missing cell. */
static double
get_distance (const RecurrenceSpace *space, gsize i, gsize j)
{
  const gsize columns = space->embedding.columns;

  if (space->x.kinds[i] == RECURRENCE_VECTOR_MISSING
      || space->y.kinds[j] == RECURRENCE_VECTOR_MISSING)
    return NAN;
  return recurrence_space_get_distance (
      space, recurrence_measure (&space->embedding, space->x.series->values + i * columns,
                                 space->y.series->values + j * columns));
}

typedef struct
{
  const RecurrenceSpace *space;
  const AssayRegion *region;
  float *values;
  const AssayJob *job;
} Render;

/* The cell of sample `second` of a pixel. */
static gsize
get_sample (gsize cells, gsize pixels, gsize pixel, gsize second)
{
  return (4 * pixel + 1 + 2 * second) * cells / pixels / 4;
}

/* As [component][sample]. `present` gets 1 or 0, and missing vectors stay 0. */
static double *
gather_strip (const Render *self, gsize first, gsize pixels, double *present)
{
  const RecurrenceAxis *axis = &self->space->x;
  const RecurrenceEmbedding *embedding = &self->space->embedding;
  double *x = g_new0 (double, SAMPLES *recurrence_components (embedding));

  for (gsize s = 0; s < SAMPLES; s++)
    {
      const gsize i = self->region->column
                      + get_sample (self->region->columns, self->region->width,
                                    first + MIN (s % STRIP, pixels - 1), s / STRIP);

      present[s] = axis->kinds[i] != RECURRENCE_VECTOR_MISSING;
      for (gsize m = 0; present[s] > 0 && m < embedding->dimension; m++)
        for (gsize c = 0; c < embedding->columns; c++)
          x[(m * embedding->columns + c) * SAMPLES + s] =
              axis->series->values[(i + m * embedding->delay) * embedding->columns + c];
    }
  return x;
}

/* Adds the distances from vector j of the y side. */
ASSAY_BODY void
add_distances (const RecurrenceSpace *space, const double *restrict x, gsize j,
               double *restrict sums)
{
  const RecurrenceEmbedding embedding = space->embedding;
  double measures[SAMPLES] = { 0 };

  for (gsize m = 0; m < embedding.dimension; m++)
    for (gsize c = 0; c < embedding.columns; c++, x += SAMPLES)
      {
        const double y = space->y.series->values[(j + m * embedding.delay) * embedding.columns + c];

        for (gsize s = 0; s < SAMPLES; s++)
          measures[s] = recurrence_add_component (embedding.norm, measures[s], x[s] - y);
      }
  for (gsize s = 0; s < SAMPLES; s++)
    sums[s] += embedding.norm == RECURRENCE_EUCLIDEAN ? sqrt (measures[s]) : measures[s];
}

ASSAY_BODY gboolean
render_strip (const Render *self, gsize strip, GError **error)
{
  const AssayRegion *region = self->region;
  const gsize first = strip * STRIP, pixels = MIN (STRIP, region->width - first);
  double present[SAMPLES];
  g_autofree double *x = gather_strip (self, first, pixels, present);

  for (gsize y = 0; y < region->height; y++)
    {
      float *values = self->values + y * region->width + first;
      double sums[SAMPLES] = { 0 }, rows = 0;

      if (y % 16 == 0 && !assay_job_check (self->job, error))
        return FALSE;
      for (gsize second = 0, last = G_MAXSIZE; second < 2; second++)
        {
          const gsize j = region->row + get_sample (region->rows, region->height, y, second);

          if (j == last || self->space->y.kinds[j] == RECURRENCE_VECTOR_MISSING)
            continue;
          add_distances (self->space, x, j, sums);
          last = j;
          rows++;
        }

      /* A gap is 0 / 0. */
      for (gsize s = 0; s < SAMPLES; s++)
        sums[s] = present[s] > 0 ? sums[s] : 0;
      for (gsize p = 0; p < pixels; p++)
        values[p] =
            (float) ((sums[p] + sums[STRIP + p]) / (rows * (present[p] + present[STRIP + p])));
    }
  return TRUE;
}

ASSAY_AVX2 static gboolean
render_strip_avx2 (gpointer data, gsize strip, guint thread, GError **error)
{
  return render_strip (data, strip, error);
}

static gboolean
render_strip_portable (gpointer data, gsize strip, guint thread, GError **error)
{
  return render_strip (data, strip, error);
}

static gboolean
render_distances (gconstpointer data, const AssayRegion *region, float *values, AssayJob *job,
                  GError **error)
{
  Render render = { data, region, values, job };

  return assay_job_for_each (job, assay_divide_up (region->width, STRIP), 0,
                             assay_devices_get_simd () == ASSAY_SIMD_AVX2 ? render_strip_avx2
                                                                          : render_strip_portable,
                             &render, error);
}

AssayRaster *
recurrence_distance_raster_new (AssayRasterInfo info, const AssayJob *job,
                                const RecurrenceSpace *space)
{
  /* The colours span a sample's distances, so that one wild value does not flatten them. */
  info.low = info.high = 0;
  for (guint64 s = 0; s < 512; s++)
    info.high = fmax (info.high, get_distance (space, assay_random (0, s) % space->x.vectors,
                                               assay_random (1, s) % space->y.vectors));
  if (info.high == 0)
    info.high = 1;

  info.label = _ ("Distance");
  info.palette = ASSAY_PALETTE_SEQUENTIAL;
  return assay_raster_new (&info, job, render_distances, recurrence_space_ref (space),
                           (GDestroyNotify) recurrence_space_unref);
}
