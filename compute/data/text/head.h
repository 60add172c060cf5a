/* The head: the first records of a file, by which its layout is judged. */
#pragma once

#include "data/text/scanner.h"

typedef struct
{
  AssayLine line;
  gboolean after_blank; /* A blank line lies between it and the record before. */
  AssayLine comment;    /* The last one above it that is not empty; its number is 0 if none. */
} AssayRecord;

typedef struct
{
  AssayRecord *records;
  guint n;

  /* Titles are at the top, so the last few records stand for the data. */
  const AssayRecord *probe;
  guint n_probe;
} AssayHead;

#define ASSAY_PROBE_RECORDS 9

/* After a failure `self` still has the records that came before it. */
gboolean assay_head_init (AssayHead *self, const AssayDialect *dialect, AssayCursor start,
                          GError **error);
void assay_head_clear (AssayHead *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayHead, assay_head_clear)
