/* Settling a column's type, decimal mark and date order from the count of its cells. */
#pragma once

#include "data/column.h"
#include "data/read-options.h"

typedef struct
{
  gsize count[ASSAY_N_CELL_KINDS];
  const char *first[ASSAY_N_CELL_KINDS]; /* Where the first cell of each kind is in the text. */
} AssayTally;

/* A set of AssayCellKind. */
typedef guint AssayKinds;

#define ASSAY_KIND(name) (1U << ASSAY_CELL_##name)
#define ASSAY_KINDS_PRESENT ((1U << ASSAY_N_CELL_KINDS) - ASSAY_KIND (NUMBER))

typedef enum
{
  ASSAY_DOUBT_NONE,
  ASSAY_DOUBT_MARK,     /* 1,250, and nothing in the file to settle it. */
  ASSAY_DOUBT_GROUPING, /* A mark was taken to group thousands, on the word of other columns. */
  ASSAY_DOUBT_ORDER,    /* Left as text for want of a date order. */
} AssayDoubt;

typedef struct
{
  AssayColumnType type;
  int reading;      /* The decimal mark or the date order. */
  AssayKinds kinds; /* Of the cells that are values. */
  AssayDoubt doubt;
} AssayVerdict;

static inline void
assay_tally_note (AssayTally *self, AssayCellKind kind, const char *where)
{
  if (G_UNLIKELY (self->count[kind]++ == 0))
    self->first[kind] = where;
}

/* `later` comes from further down the text. */
void assay_tally_add (AssayTally *self, const AssayTally *later);
gsize assay_tally_count (const AssayTally *self, AssayKinds kinds);
const char *assay_tally_find_first (const AssayTally *self, AssayKinds kinds);

/* The decimal mark of the whole file, or ASSAY_DETECT if it does not say. */
int assay_elect_mark (const AssayTally *columns, guint n, const AssayReadOptions *options);

AssayVerdict assay_judge_column (const AssayTally *tally, int file_mark, char delimiter,
                                 const AssayReadOptions *options);
