/* The draws of k-means++, as a race that needs no running total and so no order of rows. Each row
 * arrives again and again, after exponential waits divided by its D. The first arrivals are then
 * independent draws with probability proportional to D. */
#pragma once

#include <glib.h>

/* Below this total the rows cannot be told from the centres, and the first centre is repeated. */
#define CLUSTER_LEAST_TOTAL 1e-280

typedef struct
{
  guint64 row;
  double distance; /* D to the nearest centre so far. */
  double time;     /* Of its next arrival. */
  guint64 arrivals;
} ClusterRunner;

/* Decides the draws for centre number `step`. A row's first wait is at least
 * assay_random_uniform (key, row). */
guint64 cluster_draw_key (guint64 seed, gsize k, gsize restart, gsize step);

gsize cluster_draw_first (guint64 key, gsize n);
gsize cluster_count_trials (gsize k);

/* Fills in `trials` rows, and gives the time of the last. Of the runners, only `row` and
 * `distance` need be set. */
double cluster_race (guint64 key, ClusterRunner *runners, gsize n, gsize trials, gsize *rows);
