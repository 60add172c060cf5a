/* One run of the cluster analysis, as its steps fill it in. */
#pragma once

#include "mining/scores.h"

typedef enum
{
  SCORE_SILHOUETTE,
  SCORE_CALINSKI_HARABASZ,
  SCORE_DAVIES_BOULDIN,
  SCORE_ELBOW,
  N_SCORES,
} Score;

typedef struct
{
  AssayColumns columns;
  gboolean scale;
  int method; /* ClusterMethod */
  const char *k;
  int choose; /* Score */
  double fuzziness;
  AssayFileArgument init; /* Its keywords are those of ClusterStart. */
  gint64 restarts, max_iterations;
  double tolerance;
  gint64 silhouette_rows;
  AssayColumns plot;
  AssayFileArgument apply;
} Params;

typedef struct
{
  const Params *params;
  const AssayTable *table;
  AssayJob *job;
  AssayResult *result;

  GPtrArray *columns;
  MiningRows *rows;
  gboolean applies; /* The centres are those of an earlier result. */

  ClusterRequest request;
  gboolean is_range;
  double *given;  /* The centres of a start file or of an earlier result, in the input's units. */
  double *starts; /* The same in working units. */

  ClusterFits *fits;
  ScoresSilhouettes *silhouettes;
  double *scores[N_SCORES]; /* For each fit. */
  gssize best[N_SCORES];    /* The fit that each score prefers, or -1. */
  gsize chosen;

  /* Of the chosen fit. The tables own the columns. */
  ClusterFit *fit;
  const guint32 *labels;
  const AssayColumn *row_numbers, *cluster_numbers;
  const AssayTable *memberships; /* Only fuzzy. */
} Study;

/* plugin.c */
extern const AssayChoice study_methods[], study_scores[];

/* examples.c */
extern const AssayExample examples[];

/* benchmark.c */
extern const AssayBenchmark benchmark;

/* study.c */
gboolean study_suggest (const AssayTable *table, AssaySettings *settings);
AssayCost study_estimate (const AssayCall *call);
gboolean study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);

/* Of the chosen fit, in the input's units. */
double study_get_centre (const Study *self, gsize cluster, gsize column);

/* request.c: what the options ask for, as far as that is known without the rows. */
gboolean request_read_options (const Params *params, ClusterRequest *request, gboolean *is_range,
                               GError **error);

/* These choose the columns, read the rows, and complete the request. */
gboolean request_prepare_fit (Study *self, GError **error);
gboolean request_prepare_apply (Study *self, GError **error);

/* choice.c: scores every fit, chooses one, and says why. */
gboolean choice_make (Study *self, GError **error);

/* remarks.c */
void remarks_on_fits (const Study *self);

/* report.c */
void report_values (const Study *self);
gboolean report_tables (Study *self, GError **error);
