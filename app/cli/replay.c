/* The verb run: does the runs of a project again. */
#include <glib/gi18n.h>

#include "common/export.h"
#include "engine/result-digest.h"
#include "model/project/fetcher.h"
#include "model/project/file.h"
#include "projects.h"

typedef struct
{
  gint64 run;
  gboolean check;
} Choices;

static const AssayOption replay_options[] = {
  { "run", NULL, N_ ("Replay only the run with this number."), ASSAY_FIELD (INTEGER, Choices, run),
    .min = 1, .max = G_MAXINT32, .unset_label = N_ ("All") },
  { "check", NULL, N_ ("Fail if an input has changed, or a value differs from the stored one."),
    ASSAY_FIELD (FLAG, Choices, check) },
  { NULL },
};

typedef struct
{
  const AssaySettings *settings; /* Of the command line. */
  const Choices *choices;
  const Output *output;
  const AssayProject *project;
  AssayFetcher *fetcher;

  const AssayRecipe *recipe; /* In hand. */
  guint failures, differences;
} Replay;

static void
warn_of_difference (Replay *self, const char *text)
{
  self->differences++;
  if (!self->output->quiet || self->choices->check)
    report_print_safely (stderr, _ ("warning: "), text);
}

static gpointer
find_troubles_cb (gpointer data, AssayProgress *progress, GError **error)
{
  Replay *self = data;

  return assay_fetcher_find_troubles (self->fetcher, self->project, progress);
}

/* What is missing is named by the runs that need it. */
static void
warn_of_changed_files (Replay *self)
{
  g_autoptr (GPtrArray) troubles = wait_for_work (find_troubles_cb, self, TRUE, NULL);

  for (guint i = 0; i < troubles->len; i++)
    {
      const AssayTrouble *trouble = troubles->pdata[i];

      if (trouble->kind == ASSAY_TROUBLE_CHANGED)
        warn_of_difference (self, trouble->message);
    }
}

static void
compare_values (Replay *self, const AssayStoredRun *run, const AssayResult *result)
{
  const AssayValue *stored = assay_result_find_changed_value (run->digest, result);

  if (stored == NULL)
    return;

  g_autofree char *was = assay_value_format (stored, TRUE);
  g_autofree char *is = assay_value_format (assay_result_find_value (result, stored->name), TRUE);
  g_autofree char *text = g_strdup_printf (
      _ ("Run %u gives other values than are stored: %s was %s and is now %s."), run->number,
      stored->name, *was != '\0' ? was : "null", *is != '\0' ? is : "null");

  warn_of_difference (self, text);
}

static gpointer
make_order_cb (gpointer data, AssayProgress *progress, GError **error)
{
  Replay *self = data;

  return assay_fetcher_make_order (self->fetcher, self->recipe, progress, error);
}

static AssayResult *
compute_here (Replay *self, const char *folder, GError **error)
{
  const gboolean quiet = self->output->quiet;
  g_autoptr (AssayOrder) order = wait_for_work (make_order_cb, self, quiet, error);

  if (order == NULL)
    return NULL;
  return wait_for_result (&(AssayRequest){ order->plugin, (const AssayInput *const *) order->inputs,
                                           order->n_inputs, order->settings,
                                           .figures = folder != NULL },
                          quiet, error);
}

/* Other processes can only be told which files to read. */
static AssayResult *
compute_as_task (Replay *self, const char *folder, GError **error)
{
  const AssayRecipe *recipe = self->recipe;
  const char *paths[ASSAY_ORDER_MAX_INPUTS + 1] = { NULL };
  g_autoptr (AssaySettings) settings = assay_settings_copy (recipe->settings);

  for (guint i = 0; i < recipe->n_inputs; i++)
    {
      if (recipe->inputs[i]->kind != ASSAY_ORIGIN_FILE)
        {
          g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                       _ ("“%s” is not a file, so only assay-cli can replay this run."),
                       recipe->inputs[i]->title);
          return NULL;
        }
      paths[i] = recipe->inputs[i]->name;
    }
  assay_settings_merge (settings, recipe->inputs[0]->reading);
  if (recipe->n_inputs > 1)
    assay_command_set_second_reading (settings, recipe->inputs[1]->reading);
  assay_settings_take_over (settings, self->settings, assay_run_get_options ());
  return program_get ()->compute (
      &(Task){ recipe->plugin, paths, settings, folder, self->output->quiet }, error);
}

static void
print_heading (const AssayStoredRun *run)
{
  const AssayRecipe *recipe = run->recipe;
  g_autofree char *heading =
      run->name != NULL ? g_strdup_printf (_ ("Run %u, “%s”: %s of %s"), run->number, run->name,
                                           recipe->plugin->name, recipe->inputs[0]->title)
                        : g_strdup_printf (_ ("Run %u: %s of %s"), run->number,
                                           recipe->plugin->name, recipe->inputs[0]->title);

  report_print_safely (stdout, "", heading);
  putchar ('\n');
  fflush (stdout);
}

static gboolean
replay_run (Replay *self, const AssayStoredRun *run, gboolean is_last, GError **error)
{
  Output output = *self->output;
  g_autofree char *folder =
      output.folder != NULL ? g_strdup_printf ("%s/run-%u", output.folder, run->number) : NULL;
  const gboolean reports = !output.json && !output.quiet;

  output.folder = folder;
  output.quiet |= output.json && !is_last;
  output.json &= is_last;
  output.styles = assay_project_find_source (self->project, run->source)->styles;
  self->recipe = run->recipe;
  if (reports)
    print_heading (run);

  g_autoptr (AssayResult) result =
      program_get ()->compute == task_compute || !assay_plugin_is_installed (run->recipe->plugin)
          ? compute_here (self, folder, error)
          : compute_as_task (self, folder, error);

  if (result == NULL)
    return FALSE;

  const gboolean delivered = output_deliver (result, &output, self->settings, error);

  compare_values (self, run, result);
  if (reports && !is_last)
    putchar ('\n');
  return delivered;
}

/* A run that fails does not stop the others. */
static gboolean
replay_runs (Replay *self, GError **error)
{
  const GPtrArray *runs = self->project->runs;
  const gboolean all = self->choices->run == ASSAY_UNSET;

  for (guint i = 0; i < runs->len; i++)
    {
      const AssayStoredRun *run = runs->pdata[i];
      g_autoptr (GError) failure = NULL;

      if ((!all && run->number != self->choices->run)
          || replay_run (self, run, !all || i + 1 == runs->len, &failure))
        continue;
      if (g_cancellable_set_error_if_cancelled (get_interruption (), error))
        return FALSE;

      g_autofree char *text = g_strdup_printf (_ ("Run %u: %s"), run->number, failure->message);

      report_print_safely (stderr, _ ("error: "), text);
      self->failures++;
    }

  if (self->failures > 0)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       ngettext ("%u run failed.", "%u runs failed.", self->failures),
                       self->failures);
  return !self->choices->check || self->differences == 0
         || assay_fail (error, ASSAY_ERROR_INPUT, _ ("The replay differs from what is stored."));
}

static gboolean
replay_file (Replay *self, const char *path, GError **error)
{
  g_autoptr (AssayProject) project = assay_project_load (path, error);
  g_autoptr (AssayFetcher) fetcher = assay_fetcher_new ();
  const gint64 number = self->choices->run;

  if (project == NULL)
    return FALSE;
  if (project->runs->len == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT, _ ("The project has no runs to replay."));
  if (number != ASSAY_UNSET && assay_project_find_run (project, (guint) number) == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--run: the project has no run %u."),
                       (guint) number);
  if (self->output->folder != NULL && !output_make_folder (self->output->folder, error))
    return FALSE;

  for (const AssayOption *option = assay_run_get_options (); option->name != NULL; option++)
    assay_fetcher_override (fetcher, option->name,
                            assay_settings_get (self->settings, option->name));
  self->project = project;
  self->fetcher = fetcher;
  warn_of_changed_files (self);
  return replay_runs (self, error);
}

static gboolean
check_overrides (const AssaySettings *settings, GError **error)
{
  static const AssayOption none[] = { { NULL } };

  return assay_run_check (&(AssayPlugin){ .options = none, .params_size = 1 }, settings, error);
}

gboolean
replay (const char *const *words, GError **error)
{
  const AssayOption *tables[] = { replay_options, assay_run_get_options (), output_options,
                                  assay_export_get_options (), NULL };
  g_autoptr (AssayCommand) command = assay_command_parse (words, tables, error);

  if (command == NULL)
    return FALSE;
  if (command->help)
    {
      help_print_usage ("run", "FILE.assay [options]",
                        _ ("Does the runs of a project again. --json prints the document of the "
                           "last, and --out makes a folder for each."));
      help_print_options (_ ("Options"), NULL, replay_options);
      help_print_options (_ ("In place of the stored ones"), NULL, assay_run_get_options ());
      output_print_help (FALSE);
      return TRUE;
    }
  if (command->paths->len != 1)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("run takes one project file."));

  g_autoptr (AssayArguments) choices =
      assay_arguments_new (replay_options, sizeof (Choices), command->settings, NULL, 0, error);
  g_autoptr (AssayArguments) output = choices != NULL ? output_parse (command, error) : NULL;

  return output != NULL && check_overrides (command->settings, error)
         && replay_file (&(Replay){ command->settings, assay_arguments_get (choices),
                                    assay_arguments_get (output) },
                         command->paths->pdata[0], error);
}
