/* The classes that colour the rows in figures. Every rank makes each call, and gets the answer for
 * the whole table. */
#pragma once

#include "data/groups.h"
#include "data/table.h"

#define MOST_CLASSES 40

/* Sets `chosen` to what mining_guess_classes() would give. */
gboolean classes_guess (AssayJob *job, const AssayTable *table, const AssayColumn **chosen,
                        GError **error);

/* The group of each of this rank's rows, and the names of all; no sizes. With more than
 * MOST_CLASSES, nothing else is known of them. */
AssayGroups *classes_find (AssayJob *job, const AssayColumn *column, GError **error);
