/* From the words of a command line to an exit status. */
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

static const Program *program;

const Program *
program_get (void)
{
  return program;
}

static gboolean
dispatch (const char *const *words, GError **error)
{
  guint n;

  if (words[0] == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("Name an analysis and a file. “%s --help” shows how."), program->name);
  if (g_str_equal (words[0], "--version"))
    {
      printf ("%s %s\n", program->name, ASSAY_VERSION);
      return TRUE;
    }

  const char *const *warnings = assay_registry_get_warnings (&n);
  for (guint i = 0; i < n; i++)
    report_print_safely (stderr, _ ("warning: "), warnings[i]);

  if (g_str_equal (words[0], "--help") || g_str_equal (words[0], "-h"))
    {
      help_print_overview ();
      return TRUE;
    }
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

void
program_start (const Program *self)
{
  program = self;

  /* A limit on the size of files is then an error of the write, like a full disk. */
  signal (SIGXFSZ, SIG_IGN);

  /* CUDA starts sooner with fewer queues to the GPU, and two serve as well as its eight. */
  g_setenv ("CUDA_DEVICE_MAX_CONNECTIONS", "2", FALSE);
  assay_init_locale ();
  assay_memory_init ();
}

int
program_run (const char *const *words)
{
  g_autoptr (GError) error = NULL;

  if (dispatch (words, &error))
    flush_output (&error);
  assay_background_drain ();
  if (error == NULL)
    return 0;
  output_remove_empty_folders ();

  g_autofree char *prefix = g_strconcat (program->name, ": ", NULL);

  report_print_safely (stderr, prefix, error->message);
  return g_error_matches (error, ASSAY_ERROR, ASSAY_ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILED;
}
