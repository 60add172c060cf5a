/* A study: the series, embedding and plot that the options describe. */
#pragma once

#include "engine/plugin.h"
#include "recurrence/measures.h"

#define AUTOMATIC ASSAY_KEYWORD (0)
#define BY_CALENDAR ASSAY_KEYWORD (0)

typedef struct
{
  AssayColumns column, cross, joint;
  AssayRange rows;
  gint64 deseason;
  int normalize; /* RecurrenceNormalization */
  gint64 dimension, delay;
  double rate;
  AssayNumbers threshold, sweep;
  int norm; /* RecurrenceNorm */
  gboolean strict;
  gint64 theiler;
  int band_everywhere, inner_white;
  gint64 minima[RECURRENCE_N_LINE_KINDS];
  gint64 window, step;
} Params;

/* The first series, or the second of a cross or joint plot. */
typedef struct
{
  const AssayColumns *columns;
  const AssayTable *table;
  RecurrenceSeries *series;
  RecurrenceSpace *own;    /* Its own plot, in which a rate is sought. */
  RecurrenceSpace *shared; /* In a joint plot, with the other's gaps too. */
} Source;

typedef struct
{
  const Params *params;
  AssayJob *job;
  AssayResult *result;

  Source sources[2];
  guint n_spaces; /* 2 for a joint plot. */
  gsize dimension, delay;
  RecurrenceShape shape; /* Of the whole record. */
} Study;

/* A plot's thresholds, one for each space, and its measures. */
typedef struct
{
  double thresholds[2];
  RecurrenceMeasures measures;
} Outcome;

gboolean study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);
AssayCost study_estimate (const AssayCall *call);

/* Takes the given thresholds, or finds those of the rate, and sets the plots' limits from them. A
 * sweep's must be in `outcomes` already. */
gboolean study_set_thresholds (const Study *self, const RecurrenceShape *shape,
                               RecurrencePlot *plots, Outcome *outcomes, gsize n, GError **error);

/* The progress that one plot of this shape is worth. */
double study_get_work (const Study *self, const RecurrenceShape *shape);

/* scan.c: many plots, by window or by threshold. */
gboolean study_scan (const Study *study, GError **error);

/* columns.c: what a table's columns seem to be. */
gboolean columns_suggest (const AssayTable *table, AssaySettings *settings);
void columns_warn_of_uneven_times (const Source *source, AssayResult *result);

/* The column `time` if it has dates, else the first that has, else NULL. */
const AssayColumn *columns_find_dates (const AssayTable *table);

/* Whether the dates rise in steps so even that none is off by half of one, as months are; if so,
 * the first date and the mean step. */
gboolean columns_find_clock (const Source *source, double *start, double *step);

/* examples.c */
extern const AssayExample examples[];

/* benchmark.c */
extern const AssayBenchmark benchmark;
