/* One run of the analysis, as its parts share it. */
#pragma once

#include "engine/plugin.h"
#include "mining/pca/pca.h"

typedef struct
{
  AssayColumns columns;
  gboolean scale;
  gint64 components;
  AssayColumns colour;
  AssayNumbers plot;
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
  Pca *pca; /* Under --apply, its variances are those of the earlier run. */
} Study;

extern const AssayExample examples[];

/* benchmark.c */
extern const AssayBenchmark benchmark;

gboolean study_suggest (const AssayTable *table, AssaySettings *settings);
AssayCost study_estimate (const AssayCall *call);
gboolean study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);

/* Adds the values, tables and warnings. The scores move into their table. */
gboolean report_add (const Study *study, GError **error);

/* Draws from those tables. */
gboolean figures_add (const Study *study, GError **error);
