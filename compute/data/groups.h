/* The rows of a table grouped by the cells of one column, of any type. */
#pragma once

#include "data/column.h"
#include "engine/job.h"

#define ASSAY_MAX_GROUPS 2000000

/* The group of a row whose cell is missing. */
#define ASSAY_NO_GROUP G_MAXUINT32

typedef struct
{
  guint32 n;
  char **names;    /* The distinct cells as text, in order of first appearance. Ends with NULL. */
  gsize *sizes;    /* The number of rows in each group. */
  guint32 *of_row; /* Each row's group. */
} AssayGroups;

/* Equal numbers are one group however they were written. `job` is there for cancelling. */
AssayGroups *assay_groups_new (const AssayColumn *column, const AssayJob *job, GError **error);
void assay_groups_free (AssayGroups *self);

/* A text column for a result, whose cells name these `rows` groups. Each name is stored once. */
AssayColumn *assay_groups_make_column (const AssayGroups *self, const char *name,
                                       const guint32 *groups, gsize rows, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayGroups, assay_groups_free)
