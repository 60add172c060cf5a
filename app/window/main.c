#include <glib/gi18n-lib.h>
#include <signal.h>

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

  const int status = g_application_run (G_APPLICATION (application), 0, NULL);

  assay_background_drain ();
  return status;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  const AssayPlugin *plugin = NULL;

  /* A limit on the size of files is then an error of the write, like a full disk. */
  signal (SIGXFSZ, SIG_IGN);
  assay_memory_init ();
  assay_init_locale ();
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
