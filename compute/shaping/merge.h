/* One result from those of several groups. */
#pragma once

#include "engine/result.h"

/* More could not be told apart in one figure. */
#define SHAPING_MAX_GROUPS_DRAWN 12

typedef struct
{
  const char *name;
  char *label;         /* For figures. */
  AssayResult *result; /* Or else there is a refusal. */
  GError *refusal;
} ShapingOutcome;

/* Fails with the first refusal if there is nothing else. */
gboolean shaping_merge (const ShapingOutcome *outcomes, guint n, AssayResult *merged,
                        GError **error);

/* Its parts. */
gboolean shaping_merge_tables (const ShapingOutcome *outcomes, guint n, AssayResult *merged,
                               GError **error);
void shaping_merge_figures (const ShapingOutcome *outcomes, guint n, AssayResult *merged);

/* The data rows, from 1, that a per-row table is for: its own column `row`, or that of an equally
 * long one before it. NULL if there is none. */
const AssayColumn *shaping_find_rows (const AssayResult *result, const char *table);
