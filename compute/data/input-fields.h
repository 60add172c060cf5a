/* What input.c and input-load.c share. */
#pragma once

#include <sys/stat.h>

#include "data/digest.h"
#include "data/input-private.h"

struct AssayInput
{
  char *path;
  AssaySettings *settings;
  AssayTable *table;
  AssayStack *stack;
  gsize rows;
  gsize first_row;         /* Of a share. */
  AssayShareReader *share; /* If only a share was read. */
  GPtrArray *warnings;
  GArray *suggestions;
  gboolean in_doubt, is_stand_in;
  AssayFile *kept;
  const char *format;
  AssayTextFacts text;
  AssayDigest *digest;
  AssayEarlier *earlier;
  char *sha256; /* Of a record, which has no digest. */
  double load_seconds;
  struct stat status; /* Of the file, just before it was read. */
};

/* Takes over `table`, and keeps the reading options among `settings`. */
AssayInput *assay_input_new (const char *path, const AssaySettings *settings, AssayTable *table);

/* Takes over `stack`, which may be NULL. */
void assay_input_set_stack (AssayInput *self, AssayStack *stack);
