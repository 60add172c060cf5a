/* The calls of an analysis on its shaped tables: one, or one for each group. */
#pragma once

#include "engine/run.h"

typedef struct ShapingCalls ShapingCalls;

/* `inputs` are the request's and then the files that options name, as `files` has them: the
 * plugin's arguments, parsed with no tables. All must outlive the calls. */
ShapingCalls *shaping_calls_new (const AssayRequest *request, GPtrArray *inputs,
                                 const AssayArguments *files, AssayJob *job, GError **error);
void shaping_calls_free (ShapingCalls *self);

guint shaping_calls_count (const ShapingCalls *self);
AssayCost shaping_calls_estimate (const ShapingCalls *self);

/* Makes them all, and merges their results. Each but the last finishes a job of the progress. */
gboolean shaping_calls_run (const ShapingCalls *self, AssayJob *job, AssayResult *result,
                            GError **error);

/* Adds the plugin's and shaping's parameters, what shaping has to say, and the annotated input. */
gboolean shaping_calls_complete (ShapingCalls *self, AssayResult *result, AssayJob *job,
                                 GError **error);
