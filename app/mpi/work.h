/* One rank's side of a task. Every rank makes each of these calls, and then team_agree(). */
#pragma once

#include "cli/cli.h"
#include "data/share.h"

typedef struct
{
  AssayRanks *ranks;
  AssayShareReader *reader; /* NULL unless the input is in shares. */
  AssayResult *result;
  GPtrArray *parts; /* This rank's Part of each table with a row for each of the input's. */
} Work;

/* work.c. Afterwards rank 0's result is that of the whole. */
gboolean work_compute (Work *self, const Task *task, GError **error);
void work_clear (Work *self);

/* output.c. Writes the parts: in the binary format of the input, and as text if they were too long
 * to gather. The files appear only if all ranks wrote all of them. */
gboolean work_write (const Work *self, const char *folder, const char *table_format,
                     GError **error);

/* sameness.c. These fail on a rank that has other files than rank 0. The first looks at only their
 * sizes and ends, and the second at their SHA-256. */
gboolean check_same_files (AssayRanks *ranks, const Task *task, AssayJob *job, GError **error);
gboolean check_same_inputs (AssayRanks *ranks, const AssayInput *const *inputs, guint n,
                            GError **error);
