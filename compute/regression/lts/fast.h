/* FAST-LTS (Rousseeuw and Van Driessen 2006). A candidate starts as the fit through p rows, and a
 * concentration step refits it to its h nearest rows, which never raises the objective. The best
 * that settles is the least-squares fit of its own h rows, but not certainly the optimum.
 *
 * With few rows every start is followed until it settles. With more, the starts take two steps on
 * samples of some hundred rows, and ever fewer of the best go on to ever larger samples and then to
 * all the rows. The plan depends only on the problem, and step.h fixes the arithmetic. */
#pragma once

#include "engine/round.h"
#include "regression/fit.h"
#include "regression/lts/step.h"

/* Starts the candidates that need it, and has each take its steps. That is `work` of progress. */
typedef gboolean (*LtsConcentrate) (AssayJob *job, const LtsStage *stage, double work,
                                    GError **error);

gboolean lts_concentrate_reference (AssayJob *job, const LtsStage *stage, double work,
                                    GError **error);
gboolean lts_concentrate (AssayJob *job, const LtsStage *stage, double work, GError **error);

/* Runs its round, which has a unit for each candidate and is complete but for the GPU's part. */
gboolean lts_gpu_run_round (AssayJob *job, const LtsStage *stage, AssayRound round, GError **error);

/* The problems all have the same number of predictors. */
gboolean lts_fit_fast (AssayJob *job, const RegressionBatch *batch, LtsConcentrate concentrate,
                       GError **error);

/* `starts`, or the number of subsets of p rows if all of them are tried. */
gsize lts_count_starts (gsize n, gsize p, gsize starts);

/* Roughly, the rows that all the steps of one fit visit. */
double lts_estimate_visits (gsize n, gsize p, gsize starts);
