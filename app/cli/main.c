/* assay-cli: every analysis, with no window. */
#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>

#include "base/memory.h"
#include "base/paths.h"
#include "cli.h"
#include "engine/background.h"

enum
{
  EXIT_FAILED = 1,
  EXIT_USAGE = 2,
};

static gboolean
dispatch (const char *const *words, GError **error)
{
  guint n;

  if (words[0] == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("Name an analysis and a file. “assay-cli --help” shows how."));
  if (g_str_equal (words[0], "--help") || g_str_equal (words[0], "-h"))
    {
      help_print_overview ();
      return TRUE;
    }
  if (g_str_equal (words[0], "--version"))
    {
      puts ("assay-cli " ASSAY_VERSION);
      return TRUE;
    }

  const char *const *warnings = assay_registry_get_warnings (&n);
  for (guint i = 0; i < n; i++)
    report_print_safely (stderr, _ ("warning: "), warnings[i]);

  for (const Verb *verb = verbs; verb->name != NULL; verb++)
    if (g_str_equal (words[0], verb->name))
      return verb->run (words + 1, error);

  const AssayPlugin *plugin = assay_registry_find (words[0], error);
  return plugin != NULL && analyse (plugin, words + 1, error);
}

static gboolean
flush_output (GError **error)
{
  return (fflush (stdout) == 0 && !ferror (stdout))
         || assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("Cannot write to standard output: %s."),
                        g_strerror (errno));
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  /* A limit on the size of files is then an error of the write, like a full disk. */
  signal (SIGXFSZ, SIG_IGN);
  assay_memory_init ();
  assay_init_locale ();
  if (dispatch ((const char *const *) argv + 1, &error))
    flush_output (&error);
  assay_background_drain ();
  if (error == NULL)
    return 0;

  report_print_safely (stderr, "assay-cli: ", error->message);

  /* Dying of the signal itself is what makes a shell's loop stop too. */
  if (get_interrupting_signal () != 0)
    {
      signal (get_interrupting_signal (), SIG_DFL);
      raise (get_interrupting_signal ());
    }
  return g_error_matches (error, ASSAY_ERROR, ASSAY_ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILED;
}
