/* Which columns of a table an analysis of many columns takes. */
#pragma once

#include "engine/plugin.h"

/* An array of `const AssayColumn *`, which it does not own: those given, or else every numeric one,
 * with a warning of those passed over. Fails if there is none, or if one is given twice. */
GPtrArray *mining_choose_columns (const AssayTable *table, const AssayColumns *given,
                                  AssayResult *result, GError **error);

/* The same, with a warning of those taken by default that look like identifiers or years. */
GPtrArray *mining_choose_measurements (AssayJob *job, const AssayTable *table,
                                       const AssayColumns *given, AssayResult *result,
                                       GError **error);

/* How many those would be, for an estimate. */
gsize mining_count_columns (const AssayTable *table, const AssayColumns *given);

/* Fails unless each column of --plot is one of `columns`, and is named once. */
gboolean mining_check_plot (const AssayColumns *plot, const GPtrArray *columns, GError **error);

/* Whether a column of numbers has only gaps. */
gboolean mining_is_empty (const AssayColumn *column);

/* Sets "columns" to the measurements, unless all columns are such. FALSE with fewer than `fewest`.
 */
gboolean mining_suggest_columns (const AssayTable *table, gsize fewest, AssaySettings *settings);

/* Arrays that do not own their items. */
GPtrArray *mining_list_columns (const AssayTable *table);
GPtrArray *mining_list_names (const GPtrArray *columns);

/* “a”, “b”, “c” for a message. */
char *mining_join_names (const GPtrArray *columns);

/* A text column of their names, for a result. */
AssayColumn *mining_make_names_column (const char *name, const GPtrArray *columns);
