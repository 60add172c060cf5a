/* What one run took. Every figure is measured. */
#pragma once

#include <glib.h>

typedef enum
{
  ASSAY_PHASE_UPLOAD,
  ASSAY_PHASE_COMPUTE,
  ASSAY_PHASE_DOWNLOAD,
  ASSAY_N_PHASES,
} AssayPhase;

#define ASSAY_MAX_GPUS 16

/* With more devices than this, among all ranks, the last entry stands for the rest. */
#define ASSAY_MAX_TIMED_WORKERS 128

/* What one device did. */
typedef struct
{
  int gpu;       /* Its index, or -1 for the CPU. */
  guint threads; /* CPU threads, or a GPU's streams. */
  guint64 pieces;
  guint rank;
  double share; /* Of the run's work, from 0 to 1. */
} AssayWorkerTiming;

typedef struct
{
  gboolean on_gpu;
  char name[256]; /* Of the device. */
  guint threads;  /* Of the CPU. */

  /* The time during which any worker was in the phase. Phases overlap, and preparing on the host is
   * in none, so they need not add up to the total. */
  double phase_seconds[ASSAY_N_PHASES];
  double total_seconds; /* From data in host memory to result in host memory. */

  double size; /* Of the problem, in `size_unit`; 0 if the analysis gave none. */
  char size_unit[64];

  AssayWorkerTiming workers[ASSAY_MAX_TIMED_WORKERS]; /* Rank by rank, the GPUs first. */
  guint n_workers;
  gboolean hybrid; /* The CPU took some of the pieces that a GPU could have done. */

  /* How often the ranks met, and the most that one of them received. */
  guint ranks;
  guint64 exchanges, bytes_exchanged;
} AssayTiming;
