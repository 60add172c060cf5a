/* A job's clocks, and who did what. */
#include <glib/gi18n-lib.h>
#include <time.h>

#include "engine/job-private.h"

/* What a rank tells the others at the end. Until then a worker's `share` is its work. */
typedef struct
{
  AssayWorkerTiming workers[ASSAY_MAX_GPUS + 1];
  guint n_workers;
  gboolean hybrid;
  guint64 bytes_exchanged;
  char gpu_name[256]; /* If one did anything. */

  int lost_gpu;
  char loss[256];
} Report;

double
assay_job_now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double) time.tv_sec + (double) time.tv_nsec * 1e-9;
}

void
assay_job_pause_clock (AssayJob *self)
{
  self->paused_at = assay_job_now ();
}

void
assay_job_resume_clock (AssayJob *self)
{
  self->started += assay_job_now () - self->paused_at;
  self->paused_at = 0;
}

void
assay_job_enter_phase (AssayJob *self, AssayPhase phase)
{
  pthread_mutex_lock (&self->lock);
  if (self->clocks[phase].inside++ == 0)
    self->clocks[phase].since = assay_job_now ();
  pthread_mutex_unlock (&self->lock);
}

void
assay_job_leave_phase (AssayJob *self, AssayPhase phase)
{
  pthread_mutex_lock (&self->lock);
  if (--self->clocks[phase].inside == 0 && self->paused_at == 0)
    self->clocks[phase].seconds += assay_job_now () - self->clocks[phase].since;
  pthread_mutex_unlock (&self->lock);
}

/* Adds up every `stride`-th worker from `first` to `end`: those of one device. */
static void
add_device (Report *report, const AssayJob *job, guint first, guint end, guint stride)
{
  AssayWorkerTiming device = { .gpu = job->workers[first].gpu, .rank = assay_job_get_rank (job) };

  for (guint i = first; i < end; i += stride)
    {
      device.threads += job->workers[i].pieces > 0;
      device.pieces += job->workers[i].pieces;
      device.share += job->workers[i].work;
    }
  if (device.pieces > 0)
    report->workers[report->n_workers++] = device;
}

static void
make_report (const AssayJob *self, Report *report)
{
  const AssayPlacement *placement = &self->placement;

  *report =
      (Report){ .hybrid = self->timing.hybrid, .bytes_exchanged = self->timing.bytes_exchanged };
  for (guint i = 0; i < placement->n_gpus; i++)
    {
      add_device (report, self, placement->threads + i, self->n_workers, placement->n_gpus);
      if (self->losses[i] != NULL)
        {
          report->lost_gpu = placement->gpus[i];
          g_strlcpy (report->loss, self->losses[i]->message, sizeof report->loss);
        }
    }
  if (report->n_workers > 0)
    {
      const AssayGpuInfo *gpu = assay_placement_find_gpu (report->workers[0].gpu);

      g_strlcpy (report->gpu_name, gpu != NULL ? gpu->name : "GPU", sizeof report->gpu_name);
    }
  add_device (report, self, 0, placement->threads, 1);
}

static void
add_worker (AssayTiming *timing, const AssayWorkerTiming *worker)
{
  AssayWorkerTiming *last = &timing->workers[ASSAY_MAX_TIMED_WORKERS - 1];

  if (timing->n_workers < ASSAY_MAX_TIMED_WORKERS)
    {
      timing->workers[timing->n_workers++] = *worker;
      return;
    }
  last->threads += worker->threads;
  last->pieces += worker->pieces;
  last->share += worker->share;
}

/* An analysis that gave no measure of its work is counted in pieces. */
static void
find_shares (AssayTiming *timing)
{
  double work = 0, pieces = 0;

  for (guint i = 0; i < timing->n_workers; i++)
    {
      work += timing->workers[i].share;
      pieces += (double) timing->workers[i].pieces;
    }
  for (AssayWorkerTiming *one = timing->workers; one < timing->workers + timing->n_workers; one++)
    one->share = work > 0 ? one->share / work : (double) one->pieces / pieces;
}

static AssayTiming
make_timing (const AssayJob *self, const Report *reports, guint n)
{
  AssayTiming timing = self->timing;

  timing.total_seconds =
      (self->paused_at != 0 ? self->paused_at : assay_job_now ()) - self->started;
  timing.threads = self->placement.threads;
  timing.ranks = n;
  timing.bytes_exchanged = 0;
  for (int phase = 0; phase < ASSAY_N_PHASES; phase++)
    timing.phase_seconds[phase] = self->clocks[phase].seconds;
  g_strlcpy (timing.name, assay_devices_get_cpu ()->name, sizeof timing.name);

  for (const Report *report = reports; report < reports + n; report++)
    {
      if (!timing.on_gpu && report->gpu_name[0] != '\0')
        {
          timing.on_gpu = TRUE;
          g_strlcpy (timing.name, report->gpu_name, sizeof timing.name);
        }
      timing.hybrid |= report->hybrid;
      timing.bytes_exchanged = MAX (timing.bytes_exchanged, report->bytes_exchanged);
      for (guint i = 0; i < report->n_workers; i++)
        add_worker (&timing, &report->workers[i]);
    }
  timing.hybrid &= timing.on_gpu;
  find_shares (&timing);
  return timing;
}

AssayTiming
assay_job_get_timing (const AssayJob *self)
{
  Report report;

  make_report (self, &report);
  return make_timing (self, &report, 1);
}

static char *
describe_loss (const Report *report, guint rank, guint ranks)
{
  g_autofree char *reason = g_utf8_make_valid (report->loss, -1);

  if (ranks == 1)
    return g_strdup_printf (_ ("GPU %d dropped out, and the other workers did its pieces. %s"),
                            report->lost_gpu, reason);
  return g_strdup_printf (
      _ ("GPU %d of rank %u dropped out, and the other workers did its pieces. %s"),
      report->lost_gpu, rank, reason);
}

gboolean
assay_job_gather_timing (AssayJob *self, AssayTiming *timing, GPtrArray *losses, GError **error)
{
  const guint ranks = assay_job_count_ranks (self);
  const guint64 exchanges = self->timing.exchanges;
  g_autofree Report *reports = g_new0 (Report, ranks);
  Report *mine = &reports[assay_job_get_rank (self)];

  make_report (self, mine);
  if (!assay_job_gather (self, mine, sizeof *mine, reports, error))
    return FALSE;

  *timing = make_timing (self, reports, ranks);
  timing->exchanges = exchanges;
  for (guint rank = 0; rank < ranks; rank++)
    if (reports[rank].loss[0] != '\0')
      g_ptr_array_add (losses, describe_loss (&reports[rank], rank, ranks));
  return TRUE;
}
