/* Cutting the data into pieces that threads can parse apart. */
#pragma once

#include "data/text/document.h"

/* Whole records. */
typedef struct
{
  AssayCursor start;
  const char *end;
  gsize lines;    /* By which it moves the line number on. */
  gsize max_rows; /* Blank lines and comments are among them. */
} AssayTextPiece;

/* In bytes, for a table of so many columns. */
gsize assay_choose_piece_size (guint width);

/* An array of at least one AssayTextPiece. */
GArray *assay_cut_pieces (const AssayDocument *document, GError **error);

/* The zero is looked for too, since a mapped file can change under the reader. */
static inline gboolean
assay_piece_has_more (const AssayTextPiece *piece, AssayCursor cursor)
{
  return cursor.at < piece->end && *cursor.at != '\0';
}
