/* The CPU's passes over a list. */
#pragma once

#include "regression/lms/bound.h"

/* A run of the entries of one edge's list. */
typedef struct
{
  const LmsTask *task;
  int edge;
  uint32_t first, end;
} LmsRun;

/* Adds it to histograms that are not yet cumulative. */
void lms_count_run (const LmsRun *run, bool avx2, uint32_t *counts);

/* `kept` is empty, with room for the whole run. Its `below` gets only the run's rows. */
void lms_filter_run (const LmsRun *run, const LmsVerdict *verdict, bool avx2, LmsList *kept);
