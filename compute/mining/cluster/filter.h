/* The filter, which settles the nearest centre of nearly every row. */
#pragma once

#include "engine/job.h"
#include "mining/cluster/task.h"
#include "mining/rows.h"

/* For the frame. It is infinite if there are too many columns for a filter. */
double cluster_filter_get_error (const AssayJob *job, gsize d);

/* Sets the d values of `origin`, and the frame's scale and norm. They decide only the speed. */
gboolean cluster_filter_init (ClusterFrame *frame, const MiningRows *rows, double *origin,
                              GError **error);

/* Suits the band to these centres. It too decides only the speed. */
double cluster_filter_balance (const ClusterFrame *frame, const double *origin,
                               const double *centres, gsize k);

/* Writes the model's panels from centre `first` to before `end`. */
void cluster_filter_write (const ClusterFrame *frame, const double *origin, const double *centres,
                           double balance, gsize first, gsize end, const ClusterModel *model);
