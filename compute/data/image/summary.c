#include "data/image/summary.h"

#include "base/shared.h"
#include "engine/round.h"

/* Samples are taken in lanes, each of which stays with one channel however many there are. */
#define LANES 48
#define UNIT_SAMPLES ((gsize) LANES << 14)

typedef struct
{
  guint16 min[LANES], max[LANES];
  guint32 sum[LANES];
} Lanes;

typedef struct
{
  const AssayImage *image;
  const AssayImageShape *shape;
  gsize samples;
  AssayImageSummary *summary;
} Scan;

static inline void
add_to_lanes (Lanes *restrict lanes, gconstpointer samples, guint depth, gsize first, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      const guint16 sample = depth == 8 ? ((const guint8 *) samples)[first + i]
                                        : ((const guint16 *) samples)[first + i];

      lanes->min[i] = MIN (lanes->min[i], sample);
      lanes->max[i] = MAX (lanes->max[i], sample);
      lanes->sum[i] += sample;
    }
}

static gboolean
scan_unit (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Scan *self = data;
  const gsize end = MIN ((piece->first + 1) * UNIT_SAMPLES, self->samples);
  gconstpointer samples = assay_image_peek (self->image);
  gsize first = piece->first * UNIT_SAMPLES;
  Lanes lanes = { 0 };

  for (int i = 0; i < LANES; i++)
    lanes.min[i] = G_MAXUINT16;
  for (; first + LANES <= end; first += LANES)
    add_to_lanes (&lanes, samples, self->shape->depth, first, LANES);
  add_to_lanes (&lanes, samples, self->shape->depth, first, (end - first) % LANES);
  *(Lanes *) piece->partials = lanes;
  return TRUE;
}

static gboolean
merge_unit (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  const Scan *self = data;
  const Lanes *lanes = partial;
  AssayImageSummary *summary = self->summary;

  for (guint i = 0; i < LANES; i++)
    {
      const guint channel = i % self->shape->channels;

      summary->min[channel] = MIN (summary->min[channel], lanes->min[i]);
      summary->max[channel] = MAX (summary->max[channel], lanes->max[i]);
      summary->sum[channel] += lanes->sum[i];
    }
  return TRUE;
}

gboolean
assay_image_summarise (const AssayImage *image, AssayImageSummary *summary, double work,
                       AssayJob *job, GError **error)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  Scan self = { image, shape, assay_shape_pixels (shape) * shape->channels, summary };
  const AssayRound round = { .units = assay_divide_up (self.samples, UNIT_SAMPLES),
                             .work = work,
                             .on_cpu = scan_unit,
                             .merge = merge_unit,
                             .partial_size = sizeof (Lanes),
                             .data = &self };

  *summary = (AssayImageSummary){ .min = { G_MAXUINT, G_MAXUINT, G_MAXUINT, G_MAXUINT } };
  return assay_job_run_round (job, &round, error);
}
