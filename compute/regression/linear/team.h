/* Work on the CPU that is written once for a large problem, which gets all the threads, and for
 * many small ones, which get one each. Rows are visited in fixed blocks, and the blocks' results
 * are merged in order, so the bits do not depend on who did what. */
#pragma once

#include "base/shared.h"
#include "engine/job.h"

#define REGRESSION_BLOCK 8192

/* Who does a task. */
typedef struct
{
  AssayJob *job;
  gboolean threaded; /* It may run rounds. Otherwise it is inside one. */
} RegressionTeam;

typedef struct
{
  gsize n;
  double (*estimate) (gconstpointer data, gsize index); /* Rough seconds on one thread. */
  gboolean (*run) (gpointer data, gsize index, const RegressionTeam *team, GError **error);
  gpointer data;
  double work; /* Of them all, for the job's progress. */
} RegressionTasks;

/* Runs independent tasks. Starts no thread if together they are short. */
gboolean regression_team_share (const RegressionTeam *team, const RegressionTasks *tasks,
                                GError **error);

typedef struct
{
  gsize rows;

  /* Does the rows from `first` up to `end`. `partial` is `width` zeros. */
  void (*visit) (gpointer data, gsize first, gsize end, double *partial);
  gpointer data;

  gsize width;
  void (*merge) (gpointer data, double *total, const double *partial); /* NULL adds them. */
} RegressionPass;

/* `total` takes `width` numbers. */
gboolean regression_team_pass (const RegressionTeam *team, const RegressionPass *pass,
                               double *total, GError **error);

static inline gsize
regression_count_blocks (gsize rows)
{
  return assay_divide_up (rows, REGRESSION_BLOCK);
}
