/* Projects on the command line: --save, and the verb run. */
#pragma once

#include "cli.h"
#include "model/project/project.h"

/* save.c */
extern const AssayOption save_options[];

/* Makes the project that --save asks for, still without its result, and checks that it can be
 * written. `project` is set to NULL if there is no --save. */
gboolean save_prepare (const Task *task, AssayProject **project, GError **error);
gboolean save_finish (const Task *task, AssayProject *project, const AssayResult *result,
                      GError **error);

/* replay.c */
gboolean replay (const char *const *words, GError **error);
