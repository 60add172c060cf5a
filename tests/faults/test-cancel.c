/* Ctrl-C at ever later moments, from the start of the program to its last file. */
#include <signal.h>

#include "child.h"
#include "cli/program.h"
#include "support/files.h"

/* Then there is either no folder, or one with its result.json. */
static void
interrupt_throughout (const char *words)
{
  static guint folders;
  guint cancelled = 0;

  folders++;
  for (Trial trial = { .is_due = has_computed, .signal = SIGINT, .seconds = 0.002 };;
       trial.seconds *= g_test_thorough () ? 1.2 : 3)
    {
      g_autofree char *folder = g_strdup_printf ("out-%u", folders);
      g_autofree char *result = g_build_filename (folder, "result.json", NULL);
      g_auto (Ending) ending = run_trial (&trial, "%s --quiet --out %s", words, folder);

      if (ending.status == 0)
        {
          g_assert_true (g_file_test (result, G_FILE_TEST_EXISTS));
          break;
        }
      g_assert_cmpint (ending.status, ==, -SIGINT);
      g_assert_false (g_file_test (folder, G_FILE_TEST_EXISTS));
      cancelled++;
    }
  g_assert_cmpuint (cancelled, >, 0);
}

static void
test_each_method (gconstpointer data)
{
  const AssayPlugin *plugin = data;
  const AssayOption *method = assay_options_find (plugin->options, "method");

  enter_test_folder ();
  if (method == NULL)
    {
      g_autofree char *words = prepare_example (plugin, plugin->examples, NULL, NULL);

      interrupt_throughout (words);
      return;
    }
  for (const AssayChoice *choice = method->choices; choice->name != NULL; choice++)
    {
      g_autofree char *words = prepare_example (plugin, plugin->examples, method, choice->name);

      interrupt_throughout (words);
    }
}

static void
test_shaping (void)
{
  enter_test_folder ();
  assert_run ("example drift in.csv", 0, "Written");
  interrupt_throughout (
      "summary in.csv --device cpu --define 'r=offset*2' --where 'r != 0' --with-input");
}

int
main (int argc, char **argv)
{
  cli_test_init (&argc, &argv);
  add_for_each_plugin ("/cancel/analysis", test_each_method);
  g_test_add_func ("/cancel/shaping", test_shaping);
  return g_test_run ();
}
