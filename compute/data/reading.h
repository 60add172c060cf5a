/* The interface of a file reader: a function that turns `file` into `table` or `stack`. Its errors
 * leave out the file's name, which the caller puts in front. formats/formats.c lists the readers.
 */
#pragma once

#include <gmodule.h>

#include "base/error.h"
#include "data/file.h"
#include "data/image/image.h"
#include "data/read-options.h"
#include "data/share.h"
#include "data/table.h"

/* How a text file was read. */
typedef struct
{
  char encoding[64];
  char delimiter; /* 0 for any other format. */
  char decimal;
  gsize header_line; /* From 1, or 0 with no header. */
  gsize first_data_line;
} AssayTextFacts;

/* A value for a reading option, which would answer a warning. */
typedef struct
{
  guint warning; /* Its index. */
  const char *option;
  char *value;
} AssaySuggestion;

/* Warnings that every column of a wide table might raise. */
typedef enum
{
  ASSAY_TOPIC_STRAYS,
  ASSAY_TOPIC_GROUPING,
  ASSAY_TOPIC_TYPE,
  ASSAY_TOPIC_INFINITY,
  ASSAY_TOPIC_SENTINEL,
  ASSAY_N_TOPICS,
} AssayTopic;

typedef struct
{
  AssayFile *file;
  const AssayReadOptions *options;
  AssayJob *job;

  AssayTable *table;
  AssayStack *stack; /* Made by a reader of images. */
  AssayTextFacts text;
  GPtrArray *warnings;
  gsize raised[ASSAY_N_TOPICS];
  GArray *suggestions;
  gboolean in_doubt; /* It has warned of a guess that may well be wrong. */

  /* If not NULL, the table gets only this rank's rows, and `whole_rows` is the file's count. */
  AssayShareReader *share;
  gsize whole_rows;
} AssayReading;

typedef gboolean (*AssayReadFunc) (AssayReading *reading, GError **error);

void assay_reading_warn (AssayReading *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* For the latest warning. `option` is not copied. */
void assay_reading_suggest (AssayReading *self, const char *option, const char *value);

/* Counts a warning about one column, and says whether it is among those that are spelled out. */
gboolean assay_reading_admit (AssayReading *self, AssayTopic topic);

/* Says how many were not. */
void assay_reading_warn_of_rest (AssayReading *self);

void assay_reading_warn_of_infinities (AssayReading *self, const char *column, gsize count);

/* Makes counts of a share those of the whole file. Every rank must call it. */
gboolean assay_reading_add_up (AssayReading *self, guint64 *counts, gsize n, GError **error);

/* These give FALSE. `cause` is a library's own words. */
gboolean assay_fail_no_data (GError **error);
gboolean assay_fail_no_memory (GError **error);
gboolean assay_fail_damaged (const char *cause, GError **error);
