/* A run of slabs on the GPU: one upload of them with their points, and one download of lines. */
#include "regression/lts/exact.h"
#include "regression/lts/gpu-kernels.h"

enum
{
  PARCEL,
  SPACES,
  LINES,
  N_BUFFERS
};

static gboolean
begins_problem (const LtsSlab *slabs, gsize s)
{
  return s == 0 || slabs[s].points != slabs[s - 1].points;
}

gboolean
lts_sweep_on_gpu (AssayWorker *worker, const LtsSlab *slabs, gsize n, gsize space, LtsLine *lines,
                  GError **error)
{
  gsize sizes[] = { n * sizeof *slabs, n * space, n * sizeof *lines };
  gpointer buffers[N_BUFFERS];

  for (gsize s = 0; s < n; s++)
    if (begins_problem (slabs, s))
      sizes[PARCEL] += slabs[s].n * sizeof (LtsPoint);

  char *host = assay_worker_get_scratch (worker, sizes[PARCEL], error);
  if (host == NULL || !assay_worker_reserve (worker, N_BUFFERS, sizes, buffers, error))
    return FALSE;

  LtsSlab *copies = (LtsSlab *) host;
  for (gsize s = 0, at = 0, end = n * sizeof *slabs; s < n; s++)
    {
      if (begins_problem (slabs, s))
        {
          at = end;
          end += slabs[s].n * sizeof (LtsPoint);
          memcpy (host + at, slabs[s].points, end - at);
        }
      copies[s] = slabs[s];
      copies[s].points = (const LtsPoint *) ((char *) buffers[PARCEL] + at);
    }

  const LtsSweepParcel parcel = { buffers[PARCEL], n, buffers[SPACES], space, buffers[LINES] };
  return assay_worker_upload (worker, buffers[PARCEL], host, sizes[PARCEL], error)
         && assay_gpu_check (lts_launch_sweeps (&parcel, assay_worker_get_stream (worker)), error)
         && assay_worker_download (worker, lines, buffers[LINES], sizes[LINES], error);
}
