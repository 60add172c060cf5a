#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "application.h"
#include "base/memory.h"
#include "base/paths.h"
#include "command-line.h"
#include "engine/background.h"
#include "window.h"

#define EXIT_USAGE 2

typedef struct
{
  const AssayPlugin *plugin;
  const AssayCommand *command;
} Start;

static void
activate_cb (GtkApplication *application, const Start *start)
{
  AssayWindow *window = assay_window_new (application);

  gtk_window_present (GTK_WINDOW (window));
  assay_window_launch (window, start->plugin, start->command);
}

/* The signal that asked the program to end, or 0. */
static int ending_signal;

/* With its source gone, the same signal again ends the program at once. */
static gboolean
signal_cb (gpointer number)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());

  if (ending_signal != 0)
    return G_SOURCE_REMOVE;
  ending_signal = GPOINTER_TO_INT (number);
  for (const GList *open; (open = gtk_application_get_windows (application)) != NULL;)
    {
      g_autoptr (GtkWindow) window = g_object_ref (open->data);

      if (ASSAY_IS_WINDOW (window))
        assay_window_leave (ASSAY_WINDOW (window));
      else
        gtk_window_destroy (window);
    }
  return G_SOURCE_REMOVE;
}

/* Logging out, Ctrl+C and a closed terminal. What was ignored from the start, as under nohup, stays
 * so. */
static void
watch_signals (void)
{
  static const int numbers[] = { SIGHUP, SIGINT, SIGTERM };

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (signal (numbers[i], SIG_DFL) == SIG_IGN)
      signal (numbers[i], SIG_IGN);
    else
      g_unix_signal_add (numbers[i], signal_cb, GINT_TO_POINTER (numbers[i]));
}

static int
run_window (const Start *start)
{
  g_set_prgname (ASSAY_APP_ID);
  if (!gtk_init_check ())
    {
      g_printerr ("assay: %s\n", _ ("There is no display to open a window on. Without one, use "
                                    "assay-cli, which takes the same words."));
      return EXIT_FAILURE;
    }

  g_autoptr (GtkApplication) application = assay_application_new ();

  g_signal_connect (application, "activate", G_CALLBACK (activate_cb), (gpointer) start);
  watch_signals ();

  const int status = g_application_run (G_APPLICATION (application), 0, NULL);

  assay_background_drain ();
  if (ending_signal != 0)
    raise (ending_signal);

  /* A reader that was cancelled may still be inside a library, which exit() would tear down. */
  fflush (NULL);
  _Exit (status);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  const AssayPlugin *plugin = NULL;

  /* A limit on the size of files is then an error of the write, like a full disk. */
  signal (SIGXFSZ, SIG_IGN);
  assay_init_locale ();
  assay_memory_init ();
  if (argc > 1 && g_str_equal (argv[1], "--version"))
    {
      g_print ("assay %s\n", ASSAY_VERSION);
      return EXIT_SUCCESS;
    }

  g_autoptr (AssayCommand) command =
      assay_command_line_parse ((const char *const *) argv + 1, &plugin, &error);

  if (command == NULL)
    {
      g_printerr ("assay: %s\n", error->message);
      return EXIT_USAGE;
    }
  if (command->help)
    {
      assay_command_line_print_help (plugin);
      return EXIT_SUCCESS;
    }
  return run_window (&(Start){ plugin, command });
}
