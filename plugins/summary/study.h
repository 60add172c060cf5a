/* One run of the analysis, as its parts share it. */
#pragma once

#include "engine/plugin.h"
#include "mining/summary/summary.h"

#define MOST_BINS 1000000
#define MOST_QUANTILES 10000

/* Columns that get a histogram of their own in the figure. */
#define MOST_PANELS 12

typedef struct
{
  AssayColumns columns;
  AssayNumbers quantiles;
  gint64 bins;
  AssayNumbers range;
  AssayColumns plot;
} Params;

/* Every column's quantiles begin with these; the user's follow. */
enum
{
  LOWER_QUARTILE,
  MEDIAN,
  UPPER_QUARTILE,
  N_QUARTILES,
};

typedef struct
{
  const Params *params;
  AssayJob *job;
  AssayResult *result;
  const GPtrArray *columns;
  const Summary *summary;
} Study;

extern const AssayExample examples[];

/* benchmark.c */
extern const AssayBenchmark benchmark;

gboolean study_suggest (const AssayTable *table, AssaySettings *settings);
gboolean study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);

void figures_add (const Study *study);
