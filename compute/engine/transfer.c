/* A worker's copies to and from its GPU. The lane moves one chunk while the crew fills or empties
 * the other. */
#include <string.h>

#include "engine/crew.h"
#include "engine/job-private.h"

/* Below this, handing a span to another thread takes longer than copying it. */
#define LEAST_SPAN ((gsize) 64 << 10)

typedef struct
{
  AssayWorker *worker;
  gsize grain;
  AssaySpanFunc func;
  gpointer data;

  /* The chunk in hand. */
  gsize offset, bytes, span;
  char *staging;
} Transfer;

static gboolean
do_span (gpointer data, gsize index, GError **error)
{
  const Transfer *self = data;
  const gsize first = index * self->span;

  return self->func (self->data, self->offset + first, MIN (self->span, self->bytes - first),
                     self->staging + first, error);
}

/* A copy waits for its slowest thread, so none may have to share a core with a helper. */
static guint
count_crew (const AssayJob *job)
{
  const guint most = MIN (assay_job_get_threads (job), ASSAY_CREW_MAX_THREADS);
  const guint helpers = job->helpers;

  if (helpers == 0)
    return most;

  const int spare = (int) assay_job_count_helpers (job) - (int) helpers;
  return (guint) CLAMP (spare + 1, 1, (int) most);
}

static gboolean
do_chunk (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  Transfer *self = data;
  const guint threads = count_crew (self->worker->job);

  /* Two spans a thread, so that one who comes late holds up little. */
  const gsize wanted = MAX (bytes / threads / 2, LEAST_SPAN);

  self->offset = offset;
  self->bytes = bytes;
  self->staging = staging;
  self->span = (wanted + self->grain - 1) / self->grain * self->grain;
  return assay_worker_check (self->worker, error)
         && assay_crew_share ((bytes - 1) / self->span + 1, threads, do_span, self, error);
}

/* Nothing overlaps the first chunk's copy, so a shorter transfer has smaller chunks. */
static gsize
get_chunk (gsize bytes, gsize grain)
{
  return CLAMP (bytes / 4, ASSAY_STAGE_BYTES / 4, ASSAY_STAGE_BYTES) / grain * grain;
}

static void
switch_phase (AssayWorker *self, AssayPhase from, AssayPhase to)
{
  assay_job_leave_phase (self->job, from);
  assay_job_enter_phase (self->job, to);
}

gboolean
assay_worker_upload_with (AssayWorker *self, gpointer device, gsize bytes, gsize grain,
                          AssaySpanFunc func, gpointer data, GError **error)
{
  Transfer transfer = { self, grain, func, data };

  g_return_val_if_fail (grain > 0 && grain <= ASSAY_MAX_GRAIN, FALSE);
  switch_phase (self, ASSAY_PHASE_COMPUTE, ASSAY_PHASE_UPLOAD);
  const gboolean ok = assay_lane_upload (self->lane, device, bytes, get_chunk (bytes, grain),
                                         do_chunk, &transfer, error)
                      && assay_lane_wait (self->lane, error);
  switch_phase (self, ASSAY_PHASE_UPLOAD, ASSAY_PHASE_COMPUTE);
  return ok;
}

gboolean
assay_worker_queue_upload (AssayWorker *self, gpointer device, gsize bytes, gsize grain,
                           AssaySpanFunc func, gpointer data, GError **error)
{
  Transfer transfer = { self, grain, func, data };

  g_return_val_if_fail (grain > 0 && grain <= ASSAY_MAX_GRAIN, FALSE);
  switch_phase (self, ASSAY_PHASE_COMPUTE, ASSAY_PHASE_UPLOAD);
  const gboolean ok = assay_lane_upload (
      self->lane, device, bytes, ASSAY_STAGE_BYTES / grain * grain, do_chunk, &transfer, error);
  switch_phase (self, ASSAY_PHASE_UPLOAD, ASSAY_PHASE_COMPUTE);
  return ok;
}

gboolean
assay_worker_download_with (AssayWorker *self, gconstpointer device, gsize bytes, gsize grain,
                            AssaySpanFunc func, gpointer data, GError **error)
{
  Transfer transfer = { self, grain, func, data };

  g_return_val_if_fail (grain > 0 && grain <= ASSAY_MAX_GRAIN, FALSE);
  if (!assay_lane_wait (self->lane, error))
    return FALSE;

  switch_phase (self, ASSAY_PHASE_COMPUTE, ASSAY_PHASE_DOWNLOAD);
  const gboolean ok = assay_lane_download (self->lane, device, bytes, get_chunk (bytes, grain),
                                           do_chunk, &transfer, error);
  switch_phase (self, ASSAY_PHASE_DOWNLOAD, ASSAY_PHASE_COMPUTE);
  return ok;
}

#define CACHE_LINE 64

static gboolean
copy_in (gpointer host, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  memcpy (staging, (const char *) host + offset, bytes);
  return TRUE;
}

static gboolean
copy_out (gpointer host, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  memcpy ((char *) host + offset, staging, bytes);
  return TRUE;
}

gboolean
assay_worker_upload (AssayWorker *self, gpointer device, gconstpointer host, gsize bytes,
                     GError **error)
{
  return assay_worker_upload_with (self, device, bytes, CACHE_LINE, copy_in, (gpointer) host,
                                   error);
}

gboolean
assay_worker_download (AssayWorker *self, gpointer host, gconstpointer device, gsize bytes,
                       GError **error)
{
  return assay_worker_download_with (self, device, bytes, CACHE_LINE, copy_out, host, error);
}
