/* The real assay-cli, run as a user's script would. */
#pragma once

#include <glib.h>

typedef struct
{
  int status;
  char *out, *err;
} Outcome;

void outcome_clear (Outcome *self);

/* Where the test program lies. */
extern char *test_folder;

/* Starts GLib's tests, each with a home folder of its own. */
void cli_test_init (int *argc, char ***argv);

/* `words` are parted as by a shell. */
GStrv make_arguments (const char *words);
Outcome run (const char *words);

/* `message` is in the standard output of a success, or the standard error of a failure. */
void assert_run (const char *words, int status, const char *message);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)
