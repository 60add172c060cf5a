/* Passes on the GPUs, over the rows before the pass's `border`. */
#pragma once

#include "engine/round.h"
#include "mining/cluster/pass.h"

typedef struct ClusterGpus ClusterGpus;

/* Lowers the pass's `wave` to what there is room for, and sets frame.keeps_state. */
ClusterGpus *cluster_gpus_new (ClusterPass *pass, GError **error);
void cluster_gpus_free (ClusterGpus *self);

/* Sets out the round. Once that has run, finishing adds its results to those of the CPU, if that
 * has rows, or else makes them the pass's sums. */
gboolean cluster_gpus_prepare (ClusterGpus *self, double work, AssayRound *round, GError **error);
void cluster_gpus_finish (ClusterGpus *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClusterGpus, cluster_gpus_free)
