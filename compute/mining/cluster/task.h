/* A pass reads every row once and does one task for each live run. Its inputs are flat bytes, and
 * its results flat integers that add up over any split of the rows. This is their layout, for the
 * CPU and the kernels alike. */
#pragma once

#include "mining/cluster/definition.h"

typedef enum
{
  CLUSTER_PASS_SEED,     /* Totals for candidate centres, and the rows that may be drawn next. */
  CLUSTER_PASS_LLOYD,    /* Assigns, and gives the change in each cluster's sums. */
  CLUSTER_PASS_FUZZY,    /* Weighted sums. */
  CLUSTER_PASS_DESCRIBE, /* Assigns, and gives labels, distances and each cluster's measures. */
} ClusterPassKind;

/* What all tasks share. */
typedef struct
{
  size_t d;
  ClusterGrid cells, weighted, measures;
  double fuzziness;

  /* The filter takes (z - origin) * scale as floats. The origin is the first input. */
  double scale;
  double error;      /* Its e, on the devices in use. */
  double usual_norm; /* A usual row's D to the origin. */

  /* Whether each run has a slot with its rows' labels, or while seeding their least D. If not,
   * they are computed again, so that streamed rows take nothing else across the bus. */
  int keeps_state;

  /* In this pass they are computed again anyway: there is no state, or rows have changed device. */
  int recalls;

  size_t first_row; /* The index of this rank's first among all rows, which the draws go by. */
} ClusterFrame;

typedef struct
{
  uint32_t k, slot;
  uint32_t fresh; /* Nothing is known from an earlier pass. */
  uint32_t last;  /* The run has ended: measure it. In describing, give roots and not D. */

  /* Places among the inputs. Seeding has only the centres that the state lacks, in one model
   * with the candidates. */
  size_t centres;
  size_t other; /* By kind: candidates, the centres before, gains, means. */
  size_t sums;  /* Of its first word among the results. */

  /* Seeding. Rows that may arrive before the horizon join the pool. */
  uint64_t trials, key;
  double horizon;
} ClusterTask;

ASSAY_SHARED_BODY size_t
cluster_align (size_t bytes)
{
  return (bytes + 15) / 16 * 16;
}

ASSAY_SHARED_BODY size_t
cluster_origin_size (size_t d)
{
  return cluster_align (d * sizeof (double));
}

/* The tasks follow the origin. */
ASSAY_SHARED_BODY const ClusterTask *
cluster_get_tasks (const char *inputs, size_t d)
{
  return (const ClusterTask *) (inputs + cluster_origin_size (d));
}

/* Centres with their filter, which filter.c explains. */
#define CLUSTER_PANEL 8
#define CLUSTER_CHUNK 16 /* Columns that tensor cores add up. */
#define CLUSTER_GREATEST_NORM 0x1p90f

/* Covers underflow, in floats and, within the limit of the scale, in D. */
#define CLUSTER_LEAST_SLACK 0x1p-90f

typedef struct
{
  const double *centres;
  const float *weights; /* Panels of centres, each column after column. */
  const float *biases, *slacks, *row_slack;
  uint32_t k, panels;
} ClusterModel;

ASSAY_SHARED_BODY size_t
cluster_model_size (size_t k, size_t d)
{
  const size_t padded = (k + CLUSTER_PANEL - 1) / CLUSTER_PANEL * CLUSTER_PANEL;

  return cluster_align (k * d * sizeof (double))
         + cluster_align ((padded * (d + 2) + 1) * sizeof (float));
}

ASSAY_SHARED_BODY ClusterModel
cluster_get_model (const char *at, uint32_t k, size_t d)
{
  const uint32_t panels = (k + CLUSTER_PANEL - 1) / CLUSTER_PANEL;
  const size_t padded = (size_t) panels * CLUSTER_PANEL;
  const float *weights = (const float *) (at + cluster_align (k * d * sizeof (double)));
  const ClusterModel model = {
    (const double *) at,
    weights,
    weights + padded * d,
    weights + padded * (d + 1),
    weights + padded * (d + 2),
    k,
    panels,
  };

  return model;
}

/* Seeding's results: the pool's count, its pairs of row and D, and each candidate's total. */
#define CLUSTER_POOL 128
#define CLUSTER_POOL_WORDS (1 + 2 * CLUSTER_POOL)

/* Lloyd's: for each cluster a count and its limbs of d columns, and then the inertia. */
ASSAY_SHARED_BODY size_t
cluster_lloyd_words (const ClusterFrame *frame)
{
  return 1 + frame->cells.limbs * frame->d;
}

/* Fuzzy's: for each centre its limbs of d columns and the weight. If last, there are only the
 * objective and the sum of squared memberships. */
ASSAY_SHARED_BODY size_t
cluster_fuzzy_words (const ClusterFrame *frame)
{
  return frame->weighted.limbs * (frame->d + 1);
}

/* Describing's: for each cluster its inertia, scatter and spread. */
#define CLUSTER_MEASURES 3

ASSAY_SHARED_BODY size_t
cluster_task_words (const ClusterFrame *frame, ClusterPassKind kind, const ClusterTask *task)
{
  const size_t limbs = frame->measures.limbs;

  switch (kind)
    {
    case CLUSTER_PASS_SEED:
      return CLUSTER_POOL_WORDS + task->trials * limbs;
    case CLUSTER_PASS_LLOYD:
      return task->k * cluster_lloyd_words (frame) + limbs;
    case CLUSTER_PASS_FUZZY:
      return task->last ? 2 * limbs : task->k * cluster_fuzzy_words (frame);
    default:
      return task->k * limbs * CLUSTER_MEASURES;
    }
}
