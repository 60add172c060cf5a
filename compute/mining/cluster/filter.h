/* The float32 filter, which settles the nearest centre of nearly every row. */
#pragma once

#include "mining/cluster/task.h"
#include "mining/rows.h"

/* Sets the d values of `origin`, and the frame's scale and slack. They decide only the speed. */
gboolean cluster_filter_init (ClusterFrame *frame, const MiningRows *rows, double *origin,
                              GError **error);

/* Writes cluster_model_size() bytes. */
void cluster_filter_write_model (const ClusterFrame *frame, const double *origin,
                                 const double *centres, gsize k, char *at);
