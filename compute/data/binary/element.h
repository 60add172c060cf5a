/* How the cells of one column are stored in a binary file. */
#pragma once

#include "data/cells/cell.h"
#include "data/column.h"

#define ASSAY_MAX_NULLS 8

typedef enum
{
  ASSAY_STORED_SIGNED,
  ASSAY_STORED_UNSIGNED,
  ASSAY_STORED_OFFSET, /* Unsigned with its top bit flipped, as FITS has it. */
  ASSAY_STORED_FLOAT,
  ASSAY_STORED_LOGICAL, /* T or F. */
  ASSAY_STORED_BIT,
  ASSAY_STORED_DIGITS, /* A number in a fixed-width field of text. */
  ASSAY_STORED_CHARS,
  ASSAY_STORED_UCS4,
} AssayStorage;

typedef struct
{
  AssayStorage storage;
  gsize size; /* In bytes: 1, 2, 4 or 8, except for text. */
  gboolean big_endian;
  guint decimals; /* That DIGITS with no point have. */

  /* Stored values that mean missing: their bits, or for DIGITS and CHARS their text. */
  guint64 nulls[ASSAY_MAX_NULLS];
  guint n_nulls;
  char null_text[72];

  /* The value is stored × scale + zero, if `scaled`. */
  gboolean scaled;
  double scale, zero;

  /* A time is `epoch` + value × seconds ÷ per. `seconds` is 0 for a number. */
  double epoch, seconds, per;
} AssayElement;

AssayColumnType assay_element_get_type (const AssayElement *self);

/* Decodes `n` cells that lie `stride` bytes apart; of BIT, the one that `bit` counts to from the
 * top. Gives how many were infinite, and so made missing. */
gsize assay_element_decode (const AssayElement *self, const guint8 *bytes, gsize stride, guint bit,
                            gsize n, const AssayMarks *missing, double *values);

/* One cell of text, kept in `chunk`, or NULL if it is missing. */
const char *assay_element_decode_text (const AssayElement *self, const guint8 *bytes,
                                       const AssayMarks *missing, GStringChunk *chunk);

/* Whether it is an integer that a double may be too short for. */
gboolean assay_element_is_long (const AssayElement *self);

/* All the digits of one such cell, kept in `chunk`, or NULL if it is missing. */
const char *assay_element_decode_long (const AssayElement *self, const guint8 *bytes,
                                       GStringChunk *chunk);

/* As assay_element_decode_text(), for text that a library has handed over. */
const char *assay_keep_text (const char *text, gsize size, const AssayMarks *missing,
                             GStringChunk *chunk);
