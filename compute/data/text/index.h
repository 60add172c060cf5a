/* Where the fields of many lines end, found 64 bytes at a time. It takes only lines whose quotes
 * are tame: each pair lies on one line, and opens at the start of a field or right after another
 * pair. For those it agrees with the scanner, which is left with the others. */
#pragma once

#include "data/text/scanner.h"

typedef struct
{
  const char *text;
  guint lines;

  /* Field f lies between the bytes at the offsets bounds[f] and bounds[f + 1]. */
  gint32 *bounds;
  guint *firsts; /* The first field of each line, and of the one after the last. */
  guint room;
} AssayTextIndex;

/* For lines of about `width` fields, in a text of so many `bytes`. */
void assay_text_index_init (AssayTextIndex *self, guint width, gsize bytes);
void assay_text_index_clear (AssayTextIndex *self);

/* Takes as many whole lines from the start of `text` as it can, which may be none. */
void assay_text_index_fill (AssayTextIndex *self, AssaySpan text, char delimiter);

gboolean assay_has_tame_quotes (AssaySpan text, char delimiter);

static inline const char *
assay_text_index_get_line (const AssayTextIndex *self, guint line)
{
  return self->text + (self->bounds[self->firsts[line]] + 1);
}

/* With its padding and quotes, and at a line's end with the CR of a CRLF. */
static inline AssaySpan
assay_text_index_get_field (const AssayTextIndex *self, gsize line, gsize column)
{
  const gint32 *bounds = self->bounds + self->firsts[line] + column;

  return (AssaySpan){ self->text + (bounds[0] + 1L), self->text + bounds[1] };
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayTextIndex, assay_text_index_clear)
