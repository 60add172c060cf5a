/* What could finish the name that is being typed in an expression. There is no GTK here. */
#pragma once

#include "data/table.h"

typedef struct
{
  char *text;                /* To be typed: a name, quoted as needed, or a function and "(". */
  const AssayColumn *column; /* The table's; NULL for a function. */
} AssayCandidate;

typedef struct
{
  int start, end;     /* The characters that a candidate replaces. */
  GArray *candidates; /* An exact match first, then those that start alike, then the rest. */
} AssayCompletion;

/* `cursor` is in characters. Between names there are candidates only if `asked`, and in text or a
 * number there are none. */
AssayCompletion *assay_completion_new (const char *text, int cursor, const AssayTable *table,
                                       gboolean asked);
void assay_completion_free (AssayCompletion *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayCompletion, assay_completion_free)
