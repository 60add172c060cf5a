#include "program.h"

#include <sys/wait.h>

#include "support/runs.h"
#include "support/sanitizers.h"

char *test_folder;

void
cli_test_init (int *argc, char ***argv)
{
  g_autofree char *program = g_canonicalize_filename ((*argv)[0], NULL);

  test_folder = g_path_get_dirname (program);
  g_test_init (argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

void
outcome_clear (Outcome *self)
{
  g_free (self->out);
  g_free (self->err);
}

GStrv
make_arguments (const char *words)
{
  g_autofree char *program = g_build_filename (test_folder, "../../app/cli/assay-cli", NULL);
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *line = g_strjoin (" ", quoted, words, NULL);
  GStrv arguments;

  g_assert_true (g_shell_parse_argv (line, NULL, &arguments, NULL));
  return arguments;
}

Outcome
run (const char *words)
{
  g_auto (GStrv) arguments = make_arguments (words);
  g_autofree char *printable = g_utf8_make_valid (words, -1);
  Outcome outcome;

  g_assert_true (g_spawn_sync (NULL, arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, &outcome.out,
                               &outcome.err, &outcome.status, NULL));
  g_test_message ("%s", printable);
  assay_test_assert_no_finding (outcome.err);
  g_assert_true (WIFEXITED (outcome.status));
  outcome.status = WEXITSTATUS (outcome.status);
  return outcome;
}

void
assert_run (const char *words, int status, const char *message)
{
  g_auto (Outcome) outcome = run (words);

  if (outcome.status != status)
    g_printerr ("%s gave: %s\n", words, outcome.err);
  g_assert_cmpint (outcome.status, ==, status);
  assert_contains (status == 0 ? outcome.out : outcome.err, message);
}
