#include <glib-unix.h>
#include <glib/gi18n.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/format.h"
#include "cli.h"
#include "engine/background.h"

#define REDRAW_MILLISECONDS 150
#define BAR_CELLS 20

typedef struct
{
  AssayProgress *progress;
  GAsyncResult *outcome;
  gboolean bar_shown;
} Wait;

static GCancellable *interruption;
static int interrupting_signal;

static gboolean
signalled_cb (gpointer number)
{
  g_atomic_int_set (&interrupting_signal, GPOINTER_TO_INT (number));
  g_cancellable_cancel (interruption);

  /* With the source gone, a second Ctrl-C ends the process at once. */
  return G_SOURCE_REMOVE;
}

static gpointer
watch_signals (gpointer context)
{
  while (TRUE)
    g_main_context_iteration (context, TRUE);
  return NULL;
}

GCancellable *
get_interruption (void)
{
  static const int numbers[] = { SIGINT, SIGTERM };

  if (interruption != NULL)
    return interruption;

  /* On a thread of its own, so that it also works while the main thread writes files. */
  GMainContext *context = g_main_context_new ();
  interruption = g_cancellable_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      g_autoptr (GSource) source = g_unix_signal_source_new (numbers[i]);

      g_source_set_callback (source, signalled_cb, GINT_TO_POINTER (numbers[i]), NULL);
      g_source_attach (source, context);
    }
  g_thread_unref (g_thread_new ("signals", watch_signals, context));
  return interruption;
}

int
get_interrupting_signal (void)
{
  return g_atomic_int_get (&interrupting_signal);
}

static gboolean
draw_bar_cb (gpointer data)
{
  Wait *wait = data;
  const AssayProgressState state = assay_progress_get_state (wait->progress);
  g_autoptr (GString) line = g_string_new ("[");
  struct winsize terminal = { 0 };

  for (int cell = 0; cell < BAR_CELLS; cell++)
    g_string_append_c (line, cell < state.fraction * BAR_CELLS ? '#' : ' ');
  g_string_append_printf (line, "] %3d%%  %s", (int) (100 * state.fraction), state.stage);
  if (!isnan (state.seconds_left))
    g_string_append_printf (line, _ (", %s left"),
                            assay_format_duration (MAX (ceil (state.seconds_left), 1)).text);

  /* A line that wrapped could not be drawn over. */
  ioctl (STDERR_FILENO, TIOCGWINSZ, &terminal);
  if (terminal.ws_col > 0 && g_utf8_strlen (line->str, -1) >= terminal.ws_col)
    *g_utf8_offset_to_pointer (line->str, terminal.ws_col - 1) = '\0';
  fprintf (stderr, "\r%s\033[K", line->str);
  wait->bar_shown = TRUE;
  return G_SOURCE_CONTINUE;
}

static void
finished_cb (GObject *source, GAsyncResult *outcome, gpointer data)
{
  ((Wait *) data)->outcome = g_object_ref (outcome);
}

static GAsyncResult *
wait_until_finished (Wait *wait, gboolean quiet)
{
  guint timer =
      !quiet && isatty (STDERR_FILENO) ? g_timeout_add (REDRAW_MILLISECONDS, draw_bar_cb, wait) : 0;

  while (wait->outcome == NULL)
    g_main_context_iteration (NULL, TRUE);

  g_clear_handle_id (&timer, g_source_remove);
  if (wait->bar_shown)
    fputs ("\r\033[K", stderr);
  assay_progress_unref (wait->progress);
  return wait->outcome;
}

AssayInput *
wait_for_input (const char *path, const AssaySettings *settings, gboolean only_image,
                gboolean quiet, GError **error)
{
  Wait wait = { assay_progress_new (get_interruption ()) };

  if (only_image)
    assay_load_image_async (path, settings, wait.progress, finished_cb, &wait);
  else
    assay_load_async (path, settings, wait.progress, finished_cb, &wait);

  g_autoptr (GAsyncResult) outcome = wait_until_finished (&wait, quiet);
  return assay_load_finish (outcome, error);
}

AssayResult *
wait_for_result (const AssayRequest *request, gboolean quiet, GError **error)
{
  Wait wait = { assay_progress_new (get_interruption ()) };

  assay_run_async (request, wait.progress, finished_cb, &wait);
  g_autoptr (GAsyncResult) outcome = wait_until_finished (&wait, quiet);
  return assay_run_finish (outcome, error);
}

AssayResult *
wait_for_bench (const AssayBenchRequest *request, gboolean quiet, GError **error)
{
  Wait wait = { assay_progress_new (get_interruption ()) };

  assay_bench_async (request, wait.progress, finished_cb, &wait);
  g_autoptr (GAsyncResult) outcome = wait_until_finished (&wait, quiet);
  return assay_bench_finish (outcome, error);
}

typedef struct
{
  WorkFunc func;
  gpointer data;
  AssayProgress *progress;
} Work;

static void
work_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Work *work = data;
  GError *error = NULL;
  gpointer outcome = work->func (work->data, work->progress, &error);

  if (outcome != NULL)
    g_task_return_pointer (task, outcome, NULL);
  else
    g_task_return_error (task, error);
}

gpointer
wait_for_work (WorkFunc work, gpointer data, gboolean quiet, GError **error)
{
  Wait wait = { assay_progress_new (get_interruption ()) };
  g_autoptr (GTask) task = g_task_new (NULL, NULL, finished_cb, &wait);

  g_task_set_task_data (task, &(Work){ work, data, wait.progress }, NULL);
  g_task_run_in_thread (task, work_thread);
  g_object_unref (wait_until_finished (&wait, quiet));
  return g_task_propagate_pointer (task, error);
}
