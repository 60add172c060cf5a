/* Which columns of a table an analysis of many columns takes. */
#pragma once

#include "engine/plugin.h"

/* An array of `const AssayColumn *`, which it does not own: those given, or else every numeric one,
 * with a warning of those passed over. Fails if there is none, or if one is given twice. */
GPtrArray *mining_choose_columns (const AssayTable *table, const AssayColumns *given,
                                  AssayResult *result, GError **error);

/* How many that would be, for an estimate. */
gsize mining_count_columns (const AssayTable *table, const AssayColumns *given);

/* Warns of those that look like row numbers, identifiers or years. For columns taken by default. */
void mining_warn_of_identifiers (const GPtrArray *columns, AssayResult *result);

/* Sets "columns" to the measurements, unless all columns are such. FALSE with fewer than `fewest`.
 */
gboolean mining_suggest_columns (const AssayTable *table, gsize fewest, AssaySettings *settings);

/* A text column with a few values that recur, such as a species, or NULL. */
const AssayColumn *mining_guess_classes (const AssayTable *table);

/* “a”, “b”, “c” for a message. */
char *mining_join_names (const GPtrArray *columns);

/* A text column of their names, for a result. */
AssayColumn *mining_make_names_column (const char *name, const GPtrArray *columns);
