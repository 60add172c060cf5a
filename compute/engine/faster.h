/* Which device would finish sooner: a plugin's estimate, corrected by what was measured. */
#pragma once

#include "engine/calibration.h"
#include "engine/placement.h"

typedef struct
{
  const AssayCalibration *calibration;
  const char *analysis;
  AssayCost cost; /* As the plugin gave it. */
  guint threads;
  gboolean gpu_is_started;
  const AssayGpus *(*get_gpus) (void);
} AssayRace;

/* On this machine. */
AssayRace assay_race_init (const AssayCalibration *calibration, const AssayPlugin *plugin,
                           AssayCost cost, const AssayPlacement *placement);

/* The times to expect on one thread, and on the first GPU once it is started. Loads the driver. */
AssayCost assay_race_predict (const AssayRace *self);

/* Whether a GPU is there and would finish sooner. For a small job the driver is not even loaded. */
gboolean assay_race_is_won_by_gpu (const AssayRace *self);
