/* A parcel on the GPU: one upload of the spans with their points, and one download of the spans. */
#include "regression/pairs/gpu-kernels.h"

#include <string.h>

#include "base/shared.h"
#include "regression/pairs/search.h"

enum
{
  PARCEL,
  CONTENDERS,
  N_BUFFERS
};

static gsize
count_tiles (const PairsSpan *span)
{
  return assay_divide_up (span->count, PAIRS_TILE);
}

static gsize
measure_sketch (const PairsSpan *span)
{
  return 2 * pairs_pad (span->n) * sizeof (float);
}

gboolean
pairs_search_on_gpu (AssayWorker *worker, PairsSpan *spans, gsize n, GError **error)
{
  gsize values = 0, tiles = 0;
  gpointer buffers[N_BUFFERS];

  for (gsize s = 0; s < n; s++)
    {
      values += 2 * sizeof (double) * spans[s].n + measure_sketch (&spans[s]);
      tiles += count_tiles (&spans[s]);
    }

  /* Sketches are read 16 bytes at a time. */
  const gsize values_at = (n * sizeof (PairsSpan) + 15) / 16 * 16, tiles_at = values_at + values;
  const gsize sizes[] = { tiles_at + n * sizeof (uint32_t), tiles * sizeof (uint32_t) };
  char *host = assay_worker_get_scratch (worker, sizes[PARCEL], error);

  if (host == NULL || !assay_worker_reserve (worker, N_BUFFERS, sizes, buffers, error))
    return FALSE;

  char *device = buffers[PARCEL];
  PairsSpan *copies = (PairsSpan *) host;

  for (gsize s = 0, at = values_at, tile = 0; s < n; s++)
    {
      const gsize bytes = spans[s].n * sizeof (double);

      copies[s] = spans[s];
      copies[s].x = (const double *) (device + at);
      copies[s].y = (const double *) (device + at + bytes);
      copies[s].sketch.values = (const float *) (device + at + 2 * bytes);
      memcpy (host + at, spans[s].x, bytes);
      memcpy (host + at + bytes, spans[s].y, bytes);
      memcpy (host + at + 2 * bytes, spans[s].sketch.values, measure_sketch (&spans[s]));
      ((uint32_t *) (host + tiles_at))[s] = tile;
      at += 2 * bytes + measure_sketch (&spans[s]);
      tile += count_tiles (&spans[s]);
    }

  const PairsParcel parcel = { (PairsSpan *) device, (const uint32_t *) (device + tiles_at),
                               buffers[CONTENDERS], n, tiles };

  if (!assay_worker_queue_copy (worker, device, host, sizes[PARCEL], error)
      || !assay_gpu_check (pairs_launch (&parcel, assay_worker_get_stream (worker)), error)
      || !assay_worker_download (worker, host, device, values_at, error))
    return FALSE;

  for (gsize s = 0; s < n; s++)
    {
      spans[s].least = copies[s].least;
      spans[s].chosen = copies[s].chosen;
    }
  return TRUE;
}
