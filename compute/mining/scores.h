/* How good clusterings are. Every score has the same bits for any threads and ranks, and is NaN
 * where it is undefined. */
#pragma once

#include "mining/cluster/cluster.h"

/* The rows on which silhouettes are measured, and each one's silhouette in each fit. */
typedef struct
{
  gsize n;
  gsize *rows;    /* Rising indices among all ranks' rows. */
  gsize *labels;  /* For each fit, n of them, */
  double *widths; /* and of these. */
  double *means;  /* For each fit, its score. */
} ScoresSilhouettes;

/* Of all rows or, if they are more, of a sample of `most_rows` that follows the job's seed. */
ScoresSilhouettes *scores_measure_silhouettes (AssayJob *job, const MiningRows *rows,
                                               const ClusterFits *fits, gsize most_rows,
                                               GError **error);
void scores_silhouettes_free (ScoresSilhouettes *self);

/* Roughly, on one thread. */
double scores_estimate_seconds (gsize rows, gsize d);

/* These two read no rows: a fit has their sums. */
double scores_calinski_harabasz (const MiningRows *rows, const ClusterFit *fit);
gboolean scores_davies_bouldin (AssayJob *job, const MiningRows *rows, const ClusterFit *fit,
                                double *score, GError **error);

/* How far each fit's inertia lies below the line from the first's to the last's, which have NaN. */
void scores_measure_elbows (const ClusterFits *fits, double *depths);

/* The index of the first greatest or least of `n` scores, or -1 if all are NaN. */
gssize scores_find_best (const double *scores, gsize n, gboolean least_wins);

typedef struct
{
  double silhouette, calinski_harabasz, davies_bouldin;
} ScoresReference;

/* The definitions, slow and plain, for `n` rows of `d` with labels below `k`. */
ScoresReference scores_reference (const double *rows, gsize n, gsize d, const guint32 *labels,
                                  gsize k);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScoresSilhouettes, scores_silhouettes_free)
