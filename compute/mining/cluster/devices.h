/* The devices that do a rank's passes. GPUs take the rows before the pass's `border`, and the CPU
 * those from it on. */
#pragma once

#include "mining/cluster/pass.h"

/* Lowers the pass's `wave` to what there is room for, and sets frame.keeps_state. */
ClusterDevices *cluster_devices_new (ClusterPass *pass, GError **error);
void cluster_devices_free (ClusterDevices *self);

/* Sets the border for the pass that begins. */
void cluster_devices_divide (ClusterDevices *self);

/* Fills in the pass's sums. */
gboolean cluster_devices_run (ClusterDevices *self, double work, GError **error);
