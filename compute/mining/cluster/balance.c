#include "mining/cluster/balance.h"

#include <math.h>

/* A shorter pass would lose more by waking threads than they could give it. */
#define SHORTEST_SHARED 2e-3

/* A smaller part of the rows is not worth the cores that feed the GPUs. */
#define LEAST_PART 0.1

/* Rows that change device are assigned twice, so the border stays unless the sides' times differ by
 * this share of the pass. It then goes only so much of the way, because the GPUs' last rows may be
 * streamed and cost far more than their mean. */
#define IMBALANCE 0.15
#define DAMPING 0.7

#define MOST_SETBACKS 2

static double
start_sharing (ClusterBalance *self, const ClusterLap *lap)
{
  const double part = lap->seconds / (lap->seconds + lap->cpu_guess);

  self->alone = lap->seconds;

  /* The CPU's first pass is slow, and its speed only a guess. */
  return lap->seconds >= SHORTEST_SHARED && part >= LEAST_PART ? part / 3 * (double) lap->rows : 0;
}

static double
go_on_sharing (ClusterBalance *self, const ClusterLap *lap)
{
  const double cpu_rows = (double) lap->cpu_rows, gpu_rows = (double) lap->rows - cpu_rows;

  if (gpu_rows == 0)
    return (double) self->cpu_rows;

  const double gpu_pace = lap->gpu_seconds / gpu_rows, cpu_pace = lap->cpu_seconds / cpu_rows;
  const double lead = lap->gpu_seconds - lap->cpu_seconds, step = lead / (gpu_pace + cpu_pace);
  const double balanced = lap->seconds - (step > 0 ? step * gpu_pace : -step * cpu_pace);

  /* Passes get shorter as runs end, so the GPUs' present pace counts as well as their old time. */
  const double alone = MIN (self->alone, gpu_pace * (double) lap->rows);

  self->setbacks = balanced < alone ? 0 : self->setbacks + 1;
  if (self->setbacks == MOST_SETBACKS)
    return 0;
  if (self->setbacks > 0 || fabs (lead) < IMBALANCE * lap->seconds)
    return (double) self->cpu_rows;
  return cpu_rows + DAMPING * step;
}

void
cluster_balance_observe (ClusterBalance *self, const ClusterLap *lap)
{
  const gsize before = self->cpu_rows;

  if (self->warm && self->setbacks < MOST_SETBACKS)
    self->cpu_rows = (gsize) (lap->cpu_rows == 0 ? start_sharing : go_on_sharing) (self, lap);
  self->warm = self->cpu_rows == before;
}
