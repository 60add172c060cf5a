/* assay-mpi: assay-cli on many processes. Rank 0 runs the command line, and so is the only one to
 * print. When it comes to compute or to write, it sends the others an order, and all carry it out.
 */
#include <glib/gi18n.h>

#include "engine/background.h"
#include "engine/settings-private.h"
#include "team.h"
#include "work.h"

/* The version, a verb, the plugin, paths, settings and a folder; as bytes, since a file's name need
 * not be UTF-8. The settings are names and values in turn. */
#define ORDER_TYPE "(ssayaayaaymay)"
#define ORDER_IN "(ss^ay^aay^aay@may)"
#define ORDER_OUT "(&s&s^&ay^a&ay^a&ay@may)"

#define SIGNALLED 128

static Work work;

static GVariant *
make_order (const char *verb, const Task *task)
{
  g_autofree const char **settings = assay_settings_list (task->settings);

  return g_variant_ref_sink (g_variant_new (
      ORDER_IN, ASSAY_VERSION, verb, task->plugin != NULL ? task->plugin->name : "",
      task->paths != NULL ? task->paths : (const char *const[]){ NULL }, settings,
      g_variant_new_maybe (G_VARIANT_TYPE_BYTESTRING,
                           task->folder != NULL ? g_variant_new_bytestring (task->folder) : NULL)));
}

/* Rank 0 gives the order, and the others NULL. */
static GVariant *
pass_order (GVariant *order, GError **error)
{
  g_autoptr (GBytes) bytes =
      team_concatenate (work.ranks, order != NULL ? g_variant_get_data (order) : NULL,
                        order != NULL ? g_variant_get_size (order) : 0, error);

  if (bytes == NULL)
    return NULL;
  return g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (ORDER_TYPE), bytes, FALSE));
}

/* Sets `*done` if it is the last. */
static gboolean
carry_out (GVariant *order, gboolean quiet, gboolean *done, GError **error)
{
  const char *version, *verb, *plugin;
  g_autofree const char **paths = NULL, **pairs = NULL;
  g_autoptr (GVariant) maybe_folder = NULL;
  g_autoptr (AssaySettings) settings = assay_settings_new ();

  g_variant_get (order, ORDER_OUT, &version, &verb, &plugin, &paths, &pairs, &maybe_folder);
  for (const char **pair = pairs; pair[0] != NULL && pair[1] != NULL; pair += 2)
    assay_settings_set (settings, pair[0], pair[1]);

  g_autoptr (GVariant) folder = g_variant_get_maybe (maybe_folder);
  Task task = { NULL, paths, settings, folder != NULL ? g_variant_get_bytestring (folder) : NULL,
                quiet };

  *done = g_str_equal (verb, "end");
  if (*done)
    return TRUE;
  if (!g_str_equal (version, ASSAY_VERSION))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("This is Assay %s, but rank 0 has %s. Install the same on every node."),
                       ASSAY_VERSION, version);
  if (g_str_equal (verb, "write"))
    return work_write (&work, task.folder, assay_settings_get (settings, "table-format"), error);

  task.plugin = assay_registry_find (plugin, error);
  return task.plugin != NULL && work_compute (&work, &task, error);
}

/* What every rank does for an order. */
static gboolean
follow (GVariant *given, gboolean quiet, gboolean *done, GError **error)
{
  GError *failure = NULL;
  g_autoptr (GVariant) order = pass_order (given, &failure);

  if (order != NULL)
    carry_out (order, quiet, done, &failure);
  if (team_agree (work.ranks, &failure))
    return TRUE;

  /* A replay goes on to its next run, unless it was a signal that stopped this one. */
  g_cancellable_reset (get_interruption ());
  if (get_interrupting_signal () != 0)
    g_cancellable_cancel (get_interruption ());
  g_propagate_error (error, failure);
  return FALSE;
}

static gboolean
command (const char *verb, const Task *task, GError **error)
{
  g_autoptr (GVariant) order = make_order (verb, task);
  gboolean done;

  return follow (order, task->quiet, &done, error);
}

static AssayResult *
compute (const Task *task, GError **error)
{
  return command ("compute", task, error) ? assay_result_ref (work.result) : NULL;
}

static gboolean
write_shares (const char *folder, const AssaySettings *settings, GError **error)
{
  return work.result == NULL
         || command ("write", &(Task){ .settings = settings, .folder = folder }, error);
}

static int
lead (const char *const *words)
{
  const int status = program_run (words);

  command ("end", &(Task){ 0 }, NULL);
  return status != 0 && get_interrupting_signal () != 0 ? SIGNALLED + get_interrupting_signal ()
                                                        : status;
}

/* Rank 0 reports every failure, and its status is the job's. */
static int
serve (void)
{
  for (gboolean done = FALSE; !done;)
    follow (NULL, TRUE, &done, NULL);
  assay_background_drain ();
  return 0;
}

int
main (int argc, char **argv)
{
  static const Program program = { "assay-mpi", compute, write_shares };
  g_autoptr (GError) error = NULL;

  program_start (&program);
  work.ranks = team_start (get_interruption (), &error);
  if (work.ranks == NULL)
    {
      report_print_safely (stderr, "assay-mpi: ", error->message);
      return 1;
    }

  const int status = work.ranks->rank == 0 ? lead ((const char *const *) argv + 1) : serve ();

  work_clear (&work);
  team_finish (work.ranks);
  return status;
}
