/* What a run needs of its shaping. */
#pragma once

#include "data/groups.h"
#include "shaping/shaping.h"

/* Each is a whole run of the analysis. */
#define SHAPING_MAX_GROUPS 10000

typedef struct
{
  const char *time, *time_format, *define, *where, *exclude_rows, *group;
  gboolean with_input;
} ShapingParams;

typedef struct
{
  AssayInput *input;
  AssayTable *uncut;
  GBytes *kept; /* A flag for each row, or NULL if all are kept. */
  gsize n_kept;
  gsize whole_rows, whole_kept; /* Of all ranks together, if it is a share. */
  AssayGroups *groups;          /* Of all its rows, or NULL. */
  const AssayColumn *key;       /* That they were made by. */
} ShapedInput;

struct AssayShaping
{
  const AssayPlugin *plugin;
  AssayArguments *arguments;
  const ShapingParams *params;
  ShapedInput inputs[ASSAY_MAX_INPUTS];
  guint n_inputs;
  GPtrArray *warnings, *notes;
  AssayRowSet *excluded;
  AssayInput *row_list; /* The record of the file that --exclude-rows names, or NULL. */
};

/* Makes the columns, flags and groups of every input. `fault` may be NULL. */
gboolean shaping_take_steps (AssayShaping *self, const AssaySettings *settings, AssayJob *job,
                             AssayFault *fault, GError **error);

/* A part is the tables of one call of the analysis: a group's, or all that is kept. */
typedef struct ShapingParts ShapingParts;

/* Fails if the cut leaves no rows, or breaks a series that must be whole. */
ShapingParts *shaping_parts_new (const AssayShaping *shaping, GError **error);
void shaping_parts_free (ShapingParts *self);

/* The groups that the first input keeps rows of, in order of first appearance; 0 if the engine does
 * not group. */
guint shaping_parts_count_groups (const ShapingParts *self);
const char *shaping_parts_get_name (const ShapingParts *self, guint group);

/* Kept rows whose cell for grouping is missing. */
gsize shaping_parts_count_ungrouped (const ShapingParts *self, guint input);

#define SHAPING_ALL_GROUPS G_MAXUINT
AssayTable *shaping_parts_dup_table (const ShapingParts *self, guint group, guint input);

/* Adds the table `annotated` for --with-input. */
gboolean shaping_annotate (const AssayInput *input, AssayResult *result, AssayJob *job,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ShapingParts, shaping_parts_free)
