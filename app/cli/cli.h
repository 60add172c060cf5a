#pragma once

#include <stdio.h>

#include "common/command.h"
#include "engine/run.h"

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
AssayResult *wait_for_result (const AssayRequest *request, gboolean quiet, GError **error);

/* Cancelled by SIGINT and SIGTERM, from the first call on. */
GCancellable *get_interruption (void);

/* The signal that did so, or 0. */
int get_interrupting_signal (void);
