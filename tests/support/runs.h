/* Running a plugin as a front end does, and looking into its result. */
#pragma once

#include "engine/registry.h"
#include "engine/run.h"

/* From "name=value name=value". */
AssaySettings *make_settings (const char *words);

/* A table of copies of `rows` doubles each: name, values, name, values, ..., NULL. */
AssayInput *make_input (gsize rows, ...) G_GNUC_NULL_TERMINATED;

/* With figures. */
AssayResult *try_run (const char *plugin, const AssayInput *input, const char *settings,
                      GError **error);
AssayResult *must_run (const char *plugin, const AssayInput *input, const char *settings);

typedef struct
{
  const char *settings;
  AssayError code;
  const char *words;
} Refusal;

/* Asserts that the run fails with `code`, and that its message has `words` in it. */
void assert_refused (const char *plugin, const AssayInput *input, const char *settings,
                     AssayError code, const char *words);

void assert_contains (const char *text, const char *words);
gboolean has_warning (const AssayResult *result, const char *words);
gboolean has_note (const AssayResult *result, const char *words);
const AssayFigure *find_figure (const AssayResult *result, const char *name);

/* Counts come as doubles too. */
double get_value (const AssayResult *result, const char *name);
double get_cell (const AssayResult *result, const char *table, const char *column, gsize row);
gsize get_rows (const AssayResult *result, const char *table);
