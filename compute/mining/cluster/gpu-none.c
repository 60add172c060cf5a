/* The launchers of a build without CUDA, in which no job has a GPU. */
#include <glib.h>

#include "mining/cluster/gpu-kernels.h"

int
cluster_launch_clear (void *device, size_t bytes, void *stream)
{
  g_return_val_if_reached (-1);
}

int
cluster_launch (const ClusterLaunch *launch, ClusterPassKind kind, void *stream)
{
  g_return_val_if_reached (-1);
}

int
cluster_launch_split_rows (const ClusterLaunch *launch, void *stream)
{
  g_return_val_if_reached (-1);
}
