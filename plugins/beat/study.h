/* One run of the beat analysis, and what its parts share. */
#pragma once

#include "beat/peaks.h"
#include "data/groups.h"
#include "engine/plugin.h"

/* Rows that a thread takes at a time, in a pass over samples or windows. */
#define BLOCK_ROWS 32768

typedef enum
{
  TAPER_HANN,
  TAPER_RECT,
} Taper;

typedef enum
{
  DETREND_MEAN,
  DETREND_NONE,
} Detrend;

typedef enum
{
  REFINE_PARABOLIC,
  REFINE_NONE,
} Refine;

typedef struct
{
  AssayColumns i, q, probe, group;
  AssayNumbers sweep;
  double fs;
  gint64 window, step, nfft;
  int taper, detrend, refine;
} Params;

/* The columns of a signal, with the rows of each sweep together and none missing. */
typedef struct
{
  AssayColumn *i, *q;
  AssayColumn *probe;  /* Or NULL. */
  AssayGroups *groups; /* Or NULL, for one sweep. */
  gboolean is_real;    /* I or Q is constant, or they are the same. */
} Samples;

typedef struct
{
  const Params *params;
  AssayJob *job;
  AssayResult *result;

  BeatMethod method;
  Samples samples;
  BeatSweeps sweeps;
  BeatPlan *plan;

  /* A row for each window. `probes` may be NULL. */
  AssayColumn *times, *probes, *beats, *powers;
} Study;

/* study.c */
BeatSignal study_get_signal (const Study *self);
AssayCost study_estimate (const AssayCall *call);
gboolean study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);

/* samples.c */
gboolean samples_init (Samples *self, const Params *params, AssayJob *job, GError **error);
void samples_clear (Samples *self);

/* report.c */
gboolean report_table (const Study *study, GError **error);
gboolean report_remarks (const Study *study, GError **error);

/* figures.c */
gboolean figure_add_spectrogram (const Study *study, GError **error);

/* columns.c */
gboolean columns_suggest (const AssayTable *table, AssaySettings *settings);

/* examples.c */
extern const AssayExample examples[];

/* benchmark.c */
extern const AssayBenchmark benchmark;
