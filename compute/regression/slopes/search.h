/* The search for slopes of given ranks, after Dillencourt, Mount and Netanyahu (1992), and for the
 * repeated median after Matoušek, Mount and Netanyahu (1998).
 *
 * Each wanted rank lies between two cuts whose counts are exact. A sample of the slopes between
 * them suggests two closer cuts, which are counted in turn; until so few slopes are left that all
 * can be drawn, or the cuts enclose a single double, however many pairs share it. Chance decides
 * only how soon that happens, so devices may draw different samples and still agree to the bit.
 *
 * The search does no sorting itself. It names a step, a device does it, and so on; a GPU can thus
 * take many searches forward with one launch. */
#pragma once

#include "regression/fit.h"
#include "regression/slopes/step.h"

#define SLOPES_MAX_TARGETS 4

typedef enum
{
  SLOPES_THEIL_SEN,
  SLOPES_REPEATED_MEDIAN,
} SlopesMethod;

/* The most that a problem's steps ask for. */
typedef struct
{
  gsize values, streams, picks;
  gsize sample; /* The values to draw from all pairs when there are too many to list. */
} SlopesLimits;

/* A cut, and how many of the things ranked lie below it: slopes, or the points' medians. */
typedef struct
{
  SlopesCode code;
  guint64 count;
} SlopesBound;

typedef struct
{
  guint64 rank;
  SlopesBound low, high; /* low.count ≤ rank < high.count */
  SlopesCode tries[2];   /* Cuts worth counting, while they lie between the bounds. */
  guint picks[2];        /* Where a draw of pairs suggests them. */
  gboolean found;
  double value;
} SlopesTarget;

/* What a device answers. The arrays are read only where the step gives them a meaning. */
typedef struct
{
  SlopesTally tally;
  const double *picked;
  const guint32 *order;  /* For the repeated median, after a count: the points in order, */
  const guint32 *passed; /* and how many each point passed. */
} SlopesReply;

typedef struct SlopesMedians SlopesMedians;

typedef struct
{
  /* For the device. */
  SlopesStep step;
  SlopesStream *streams;
  SlopesPick *picks;
  SlopesLimits limits;
  const RegressionProblem *problem;

  AssayJob *job;
  RegressionFit *fit;
  SlopesMedians *medians; /* NULL for Theil and Sen's line. */
  unsigned __int128 ties;
  SlopesBound base;
  double unreported; /* Of this problem's unit of progress. */

  /* By rising rank, and found in that order, so that the base only ever rises. */
  SlopesTarget targets[SLOPES_MAX_TARGETS];
  guint n_targets, current;
  guint n_drawn_for; /* The targets, from the current one, that the last draw serves. */

  /* Ties can keep cuts on either side of a target from closing in. The next draw then aims at the
   * target itself, and the cuts around the value it finds always remove that value or enclose it.
   */
  guint64 last_size;
  gboolean aiming;
} SlopesSearch;

SlopesLimits slopes_get_limits (SlopesMethod method, gsize n);

/* Names the first step. Clear the search even if this fails. */
gboolean slopes_search_init (SlopesSearch *self, AssayJob *job, SlopesMethod method,
                             const RegressionProblem *problem, RegressionFit *fit, GError **error);
void slopes_search_clear (SlopesSearch *self);

/* Takes the answer to its step and names the next. At SLOPES_DONE the fit is complete. */
gboolean slopes_search_advance (SlopesSearch *self, const SlopesReply *reply, GError **error);

/* The ranks of Sen's interval among `pairs` slopes, given the sum of slopes_weigh_run() over the
 * runs of equal x and of equal y. FALSE if there is no interval. */
gboolean slopes_get_interval (gsize n, guint64 pairs, unsigned __int128 ties, guint64 ranks[2]);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlopesSearch, slopes_search_clear)
