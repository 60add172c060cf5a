/* The command line, which assay-cli and assay-mpi share. */
#pragma once

#include <stdio.h>

#include "common/command.h"
#include "engine/bench.h"
#include "engine/run.h"

/* An analysis of files, as a command line or a project asks for it. */
typedef struct
{
  const AssayPlugin *plugin;
  const char *const *paths; /* Ends with NULL. */
  const AssaySettings *settings;
  const char *folder; /* Where its files will go, or NULL. */
  gboolean quiet;
} Task;

/* What differs between the two programs. */
typedef struct
{
  const char *name;

  /* Loads and runs. Every verb that analyses calls this, so that it works over MPI too. */
  AssayResult *(*compute) (const Task *task, GError **error);

  /* Writes what other processes hold of the last result, before the rest is. May be NULL. */
  gboolean (*write_shares) (const char *folder, const AssaySettings *settings, GError **error);
} Program;

/* program.c. Running gives the exit status, having printed any error. */
void program_start (const Program *self);
int program_run (const char *const *words);
const Program *program_get (void);

/* task.c */
AssayResult *task_compute (const Task *self, GError **error);

/* The two halves of that. A batch has no inputs to load. `plugin` may be NULL for loading. */
GPtrArray *task_load (const Task *self, GError **error);
AssayRequest task_make_request (const Task *self, const GPtrArray *inputs);

/* A verb takes the words after its name. */
typedef struct
{
  const char *name;
  const char *arguments;
  const char *summary; /* Translatable. */
  gboolean (*run) (const char *const *words, GError **error);
} Verb;

/* verbs.c. Ends with { NULL }. */
extern const Verb verbs[];

/* output.c */
typedef struct
{
  gboolean json, quiet;
  const char *folder;
  GHashTable *styles; /* Of the figures, if a project has any. */
} Output;

extern const AssayOption output_options[];

/* The arguments hold an Output. */
AssayArguments *output_parse (const AssayCommand *command, GError **error);

/* Makes the folder of --out ahead of a run. If the command fails, those that were made and are
 * still empty are removed. */
gboolean output_make_folder (const char *folder, GError **error);
void output_remove_empty_folders (void);

void output_print_help (gboolean reads_tables);
gboolean output_deliver (const AssayResult *result, const Output *output,
                         const AssaySettings *settings, GError **error);

/* bench.c */
gboolean bench (const char *const *words, GError **error);

/* analyse.c */
gboolean analyse (const AssayPlugin *plugin, const char *const *words, GError **error);
gboolean inspect (const char *const *words, GError **error);

/* help.c */
void help_print_overview (void);
void help_print_usage (const char *verb, const char *arguments, const char *summary);
void help_print_options (const char *heading, const AssayPlugin *plugin,
                         const AssayOption *options);

/* report.c: a result for people, on standard output. */
void report_print (const AssayResult *result);

/* Prints text that may come from a file, with no control characters for the terminal to obey. */
void report_print_safely (FILE *stream, const char *prefix, const char *text);

/* waiter.c: these wait for the background with a progress bar, and stop cleanly on Ctrl-C. */
AssayInput *wait_for_input (const char *path, const AssaySettings *settings, gboolean only_image,
                            gboolean quiet, GError **error);
AssayResult *wait_for_bench (const AssayBenchRequest *request, gboolean quiet, GError **error);
AssayResult *wait_for_result (const AssayRequest *request, gboolean quiet, GError **error);

/* Calls `work` on a thread, and gives what that gives. */
typedef gpointer (*WorkFunc) (gpointer data, AssayProgress *progress, GError **error);
gpointer wait_for_work (WorkFunc work, gpointer data, gboolean quiet, GError **error);

/* Cancelled by SIGINT and SIGTERM, from the first call on. */
GCancellable *get_interruption (void);

/* The signal that did so, or 0. */
int get_interrupting_signal (void);
