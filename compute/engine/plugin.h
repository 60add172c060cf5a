/* The plugin interface. An analysis is a loadable module that exports one descriptor, named
 * `assay_plugin`. It calls neither GTK nor cairo. */
#pragma once

#include <gmodule.h>

#include "base/error.h"
#include "engine/batch.h"
#include "engine/job.h"
#include "engine/option.h"
#include "engine/result.h"
#include "shaping/expression.h"

/* A module built for another value is skipped with a warning. */
#define ASSAY_PLUGIN_ABI 4

typedef struct
{
  const char *name;  /* For `assay-cli example`; unique among all plugins. */
  const char *title; /* Translatable, as is `summary`. */
  const char *summary;
  const char *const *settings; /* Good ones: name, value, name, value, ..., NULL. */
  AssayTable *(*make) (void);
  AssayStack *(*make_image) (void); /* In place of `make`, for a plugin that takes images. */
} AssayExample;

/* A typical problem that can be made at any size, on which `assay-cli bench` times the devices. */
typedef struct
{
  const char *summary;         /* Translatable: what is computed. */
  const char *const *settings; /* As those of an example. */
  const char *const *columns;  /* Their names, then NULL. Not for images. */

  /* Safe on any thread. For an image, a pixel's red, green or blue (0, 1, 2) from 0 to 255. */
  double (*make_cell) (guint column, gsize row);
} AssayBenchmark;

/* Rough times, by which --device auto chooses. */
typedef struct
{
  double cpu_seconds; /* On one thread. */
  double gpu_seconds; /* On a started H100; INFINITY if these options have no kernel. */
} AssayCost;

/* What becomes of a row that a cut leaves out between rows that it keeps. */
typedef enum
{
  ASSAY_ROWS_INDEPENDENT,     /* It is not there. */
  ASSAY_ROWS_SERIES,          /* Rows are equally spaced times, so its numbers are missing. */
  ASSAY_ROWS_UNBROKEN_SERIES, /* Likewise, but the analysis takes no gaps: it is an error. */
} AssayRowOrder;

/* How well an analysis suits a table. The window offers the best first. */
enum
{
  ASSAY_SUITS_NOT = FALSE,
  ASSAY_SUITS = TRUE,    /* It can be run. */
  ASSAY_SUITS_WELL,      /* The table has the shape that it is usually given. */
  ASSAY_SUITS_VERY_WELL, /* The table says what it is, as a series does by its dates. */
  ASSAY_SUITS_BEST,      /* It names the columns that this analysis is for. */
};

/* What a run works on. Its tables are shaped (shaping/shaping.h), and so are those of options. */
typedef struct
{
  gconstpointer params; /* The plugin's own struct, filled from its options. */
  const AssayTable *const *tables;
  guint n_tables;

  /* A plugin that takes images gets one of these two, and no tables. */
  const AssayStack *stack;
  AssayBatch *batch;
  const char *path; /* Of `stack`. */
} AssayCall;

typedef struct
{
  guint abi; /* ASSAY_PLUGIN_ABI; first, so that it is found whatever else changes. */
  const char *name;
  const char *domain; /* The gettext domain of all its translatable text. */

  /* Translatable. The last three are the help page, in plain paragraphs. */
  const char *title;
  const char *summary;
  const char *purpose;
  const char *definition;
  const char *source;

  guint max_inputs;
  const AssayOption *options;
  gsize params_size;
  const AssayExample *examples; /* Ends with { NULL }. */

  /* Guesses columns for a table just opened. FALSE if the analysis does not suit it, else TRUE or
   * a higher ASSAY_SUITS value. */
  gboolean (*suggest) (const AssayTable *table, AssaySettings *settings);

  AssayCost (*estimate) (const AssayCall *call);
  gboolean (*run) (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);

  /* It works on one image, or on a batch of them, and never on tables. */
  gboolean takes_images;

  AssayRowOrder row_order;
  AssaySynonyms synonyms; /* By which one cut finds its columns in several files. May be NULL. */

  /* Under MPI each rank may be given only its own rows (engine/ranks.h). */
  gboolean takes_shares;

  /* May be NULL: the first example is then repeated to each size. */
  const AssayBenchmark *benchmark;
} AssayPlugin;

G_MODULE_EXPORT extern const AssayPlugin assay_plugin;
