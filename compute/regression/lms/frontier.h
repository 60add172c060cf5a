/* One search's open boxes and best lines, and every decision about them. */
#pragma once

#include "regression/lms/cloud.h"

typedef struct
{
  const LmsCloud *cloud;
  LmsArrays arrays; /* The cloud's, on the device. */
  LmsLine answer;
  gboolean rough; /* Only the answer's slope is of use, and it has yet to be settled. */
} LmsQuest;

typedef enum
{
  LMS_SPLIT_SLOPES,
  LMS_SPLIT_WINDOWS,
  LMS_SPLIT_NOTHING, /* It has not been bounded, or only with bins far coarser than it can have now.
                      */
} LmsSplit;

typedef struct
{
  LmsBox box;
  LmsList lists[2];
  double least;
  double share; /* Of the whole search, for progress. */
  LmsSplit split;
  gboolean thin; /* Its windows hardly change by more than a tie over its slopes. */
} LmsNode;

typedef struct
{
  LmsQuest *quest;
  GArray *waiting; /* LmsNode; the last is taken first. */
  GArray *candidates;
  double best, best_slope;
  double share_done;
} LmsFrontier;

typedef enum
{
  LMS_CLOSED,
  LMS_WAITING,
  LMS_LEAF,
} LmsFate;

void lms_frontier_init (LmsFrontier *self, LmsQuest *quest);

/* Gives the quest its answer, and frees all but the waiting boxes' lists. */
void lms_frontier_finish (LmsFrontier *self);

/* Puts the waiting boxes in order, and gives the list entries that a step should take. */
gsize lms_frontier_plan_step (LmsFrontier *self);

/* Takes the next waiting box, and gives the number of its parts that need bounding. */
guint lms_frontier_take (LmsFrontier *self, LmsNode *node, LmsNode parts[2]);

/* Without rulers. */
LmsTask lms_frontier_make_task (const LmsFrontier *self, const LmsNode *node);

/* Takes a verdict into its node. */
LmsFate lms_frontier_judge (LmsFrontier *self, LmsNode *node, const LmsVerdict *verdict);

void lms_frontier_lower_best (LmsFrontier *self, double width, double slope);

/* If `rough`, only the line's slope is of use. */
void lms_frontier_add_line (LmsFrontier *self, LmsLine line, gboolean rough);

double lms_frontier_get_slack (const LmsFrontier *self);

static inline gsize
lms_count_entries (const LmsList *lists)
{
  return (gsize) lists[LMS_LOWER].size + lists[LMS_UPPER].size;
}
