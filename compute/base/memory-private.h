#pragma once

#include <glib.h>

/* The bytes left under the limits of cgroups of either version. `memberships` is the text of
 * /proc/self/cgroup, and `mount` is where the groups are. */
guint64 assay_memory_room_in_cgroups (const char *memberships, const char *mount);
