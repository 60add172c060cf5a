/* Where a job runs: the meaning of --device. */
#pragma once

#include "engine/devices.h"
#include "engine/plugin.h"
#include "engine/ranks.h"

typedef struct
{
  guint threads; /* 0 for all. */
  int gpus[ASSAY_MAX_GPUS];
  guint n_gpus;       /* 0 for the CPU. */
  guint64 gpu_memory; /* For each GPU; 0 for most of what is free. */
  guint gpu_sharers;  /* The ranks that use each of them, if several. */
  gboolean hybrid;    /* The CPU threads take pieces beside the GPUs. */
  gboolean failover;  /* Others take the pieces of a GPU that fails. */
  double gpu_worth;   /* A guess at how many CPU threads are as fast as a GPU; 0 for none. */
  gboolean pretend;   /* For tests: the GPUs' workers are plain threads, with no stream. */

  AssayRanks *ranks; /* Or NULL. */
  gboolean has_share;
} AssayPlacement;

typedef enum
{
  ASSAY_DEVICE_AUTO,
  ASSAY_DEVICE_CPU,
  ASSAY_DEVICE_GPU,
  ASSAY_DEVICE_COMPARE,
  ASSAY_DEVICE_HYBRID,
} AssayDeviceChoice;

/* Also fills in the GPUs, if `text` lists them. Touches no device. */
gboolean assay_placement_parse (AssayPlacement *self, const char *text, AssayDeviceChoice *choice,
                                GError **error);

/* Makes it one rank's, which has only its part of the node's cores. `ranks` may be NULL. */
void assay_placement_set_ranks (AssayPlacement *self, AssayRanks *ranks, gboolean has_share);

/* The cores that this process may count on. */
guint assay_placement_count_cores (const AssayPlacement *self);

/* Whether to start the GPUs while these files load, when the size of the work is not yet known. */
gboolean assay_placement_should_start_early (const AssayPlugin *plugin, AssayDeviceChoice choice,
                                             const char *const *paths);

/* Takes every GPU unless some are listed, and starts them. A node's ranks take them in turn. */
gboolean assay_placement_start_gpus (AssayPlacement *self, GError **error);

/* NULL if there is no such GPU. */
const AssayGpuInfo *assay_placement_find_gpu (int index);
