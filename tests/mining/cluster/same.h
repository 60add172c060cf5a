/* Comparing to the bit. */
#pragma once

#include "mining/cluster/cluster.h"

#define assert_same(a, b, count)                                                                   \
  g_assert_cmpmem (a, (count) * sizeof *(a), b, (count) * sizeof *(b))

/* `fit` is of `rows`, which may be a share, and `whole` of all rows. */
void assert_same_fit (const MiningRows *rows, const ClusterFit *fit, const ClusterFit *whole);
