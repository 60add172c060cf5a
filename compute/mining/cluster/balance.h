/* How many rows the CPU takes beside the GPUs, from the times of the passes so far. The GPUs begin
 * alone, and get everything back if company does not speed them up. */
#pragma once

#include <glib.h>

/* A pass, as it went. */
typedef struct
{
  gsize rows, cpu_rows;
  double gpu_seconds, cpu_seconds, seconds;
  double cpu_guess; /* The seconds that the CPU is expected to take for all the rows. */
} ClusterLap;

/* All zeros to begin with, and again when the passes become of another kind. */
typedef struct
{
  gsize cpu_rows; /* For the next pass. */

  gboolean warm;  /* The last pass had the same rows, so this one pays for no change. */
  double alone;   /* The seconds of the GPUs' last pass on their own. */
  guint setbacks; /* Shared passes in a row that promised no gain. */
} ClusterBalance;

void cluster_balance_observe (ClusterBalance *self, const ClusterLap *lap);
