#include "engine/faster.h"

#include <math.h>

#include "engine/gpu.h"

/* Loading the driver and starting a context, until that is measured. Hosts differ threefold. */
#define GPU_START_SECONDS 0.13

/* A process that has a context takes longer to end, by about this share of its start. */
#define GPU_END_SHARE 0.4

/* Of the GPU that plugins estimate their cost for. */
#define REFERENCE_MULTIPROCESSORS 132.0

/* Threads lose time in starting and in waiting for each other: about the geometric mean of the work
 * and of this for each further thread. That fits the benchmarks of the analyses on 16 cores. */
#define SECONDS_PER_THREAD 65e-6

AssayRace
assay_race_init (const AssayCalibration *calibration, const AssayPlugin *plugin, AssayCost cost,
                 const AssayPlacement *placement)
{
  AssayRace self = { calibration, plugin->name, cost,
                     MIN (placement->threads, assay_placement_count_cores (placement)),
                     .get_gpus = assay_devices_get_gpus };

  for (int gpu = 0; gpu < ASSAY_MAX_GPUS; gpu++)
    self.gpu_is_started |= assay_gpu_is_started (gpu);
  return self;
}

/* The time on all the threads, multiplied by their number. */
static double
predict_one_thread (const AssayRace *self)
{
  const AssayCurve *curve = assay_calibration_find (self->calibration, self->analysis, NULL);
  const double corrected =
      curve != NULL ? assay_curve_correct (curve, self->cost.cpu_seconds) * curve->threads : NAN;

  if (!isnan (corrected))
    return corrected;

  const double work = self->cost.cpu_seconds;
  const double lost = sqrt (work * SECONDS_PER_THREAD * (self->threads - 1));
  return fmin (work + lost * self->threads, work * self->threads);
}

static double
predict_gpu (const AssayRace *self, const AssayGpuInfo *gpu)
{
  const AssayCurve *curve = assay_calibration_find (self->calibration, self->analysis, gpu->name);
  const double corrected =
      curve != NULL ? assay_curve_correct (curve, self->cost.gpu_seconds) : NAN;

  return isnan (corrected)
             ? self->cost.gpu_seconds * REFERENCE_MULTIPROCESSORS / gpu->multiprocessors
             : corrected;
}

/* Before it is known which GPU there is, the best of those that were measured stands for it. */
static double
predict_any_gpu (const AssayRace *self)
{
  double best = NAN;

  for (guint i = 0; i < self->calibration->curves->len; i++)
    {
      const AssayCurve *curve = self->calibration->curves->pdata[i];

      if (curve->gpu >= 0 && g_str_equal (curve->analysis, self->analysis))
        best = fmin (best, assay_curve_correct (curve, self->cost.gpu_seconds));
    }
  return isnan (best) ? self->cost.gpu_seconds : best;
}

AssayCost
assay_race_predict (const AssayRace *self)
{
  const AssayGpus *gpus = self->get_gpus ();

  return (AssayCost){ predict_one_thread (self),
                      gpus->n > 0 ? predict_gpu (self, &gpus->items[0]) : INFINITY };
}

gboolean
assay_race_is_won_by_gpu (const AssayRace *self)
{
  const double measured_start = self->calibration->gpu_start_seconds;
  const double start = measured_start > 0 ? measured_start : GPU_START_SECONDS;
  const double overhead = self->gpu_is_started ? 0 : start * (1 + GPU_END_SHARE);
  const double to_beat = predict_one_thread (self) / self->threads - overhead;

  return predict_any_gpu (self) < to_beat && assay_race_predict (self).gpu_seconds < to_beat;
}
