/* An added column as it is typed: a line of the option `define`, in its parts. */
#pragma once

#include "data/table.h"

typedef struct
{
  char *name, *unit, *expression; /* Any may be empty, and none is NULL. */
} AssayDefinition;

AssayDefinition *assay_definition_copy (const AssayDefinition *self);
void assay_definition_free (AssayDefinition *self);

/* Whether its name will do. */
gboolean assay_definition_is_named (const AssayDefinition *self);

/* From and to the option's text, which may be NULL. Those with no expression yet get no line. */
GPtrArray *assay_definitions_parse (const char *text);
char *assay_definitions_format (const GPtrArray *definitions);

/* The index of the definition that made a line, or their number if there is none. `place`, in
 * characters of the line, is changed to one in the expression. */
guint assay_definitions_locate (const GPtrArray *definitions, guint line, gsize *place);

/* A definition with no expression yet, whose name is not taken by another, nor in `table`. */
AssayDefinition *assay_definitions_make_next (const GPtrArray *definitions,
                                              const AssayTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayDefinition, assay_definition_free)
