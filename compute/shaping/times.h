/* The column that --time makes. */
#pragma once

#include "data/column.h"
#include "engine/job.h"

#define SHAPING_MAX_TIME_PARTS 6

typedef struct
{
  const AssayColumn *columns[SHAPING_MAX_TIME_PARTS];
  guint n;
  const char *format; /* For strptime(), or NULL. */
} ShapingTimeParts;

/* A column named `time`. Rows that give no time are missing, and `warning` then tells of them. */
AssayColumn *shaping_make_times (const ShapingTimeParts *parts, AssayJob *job, char **warning,
                                 GError **error);
