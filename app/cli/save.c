/* --save: a command line's run as a project. */
#include <glib/gi18n.h>

#include "model/project/file.h"
#include "model/project/links.h"
#include "model/run-words.h"
#include "projects.h"
#include "shaping/shaping.h"

const AssayOption save_options[] = {
  { "save", NULL, N_ ("Write a project with this run, for the window to open or “run” to replay."),
    .type = ASSAY_OPTION_TEXT, .placeholder = "FILE.assay" },
  { NULL },
};

/* The first source has the analysis, as the window would set it up. */
static void
add_source (AssayProject *project, const Task *task, guint index)
{
  g_autoptr (AssaySettings) reading = assay_command_dup_file_settings (task->settings, index, NULL);
  g_autoptr (AssayOrigin) origin = assay_origin_new (
      &(AssayOrigin){ ASSAY_ORIGIN_FILE, .name = task->paths[index], .reading = reading });
  AssayStoredSource *first = index > 0 ? project->sources->pdata[0] : NULL;

  if (first != NULL)
    {
      first->second = assay_origin_equal (origin, first->origin)
                          ? first->id
                          : assay_project_add_source (
                                project, &(AssayStoredSource){ .id = 2, .origin = origin })
                                ->id;
      return;
    }

  g_autoptr (GPtrArray) definitions =
      assay_definitions_parse (assay_settings_get (task->settings, "define"));
  AssaySettings *settings = assay_settings_new ();

  first = assay_project_add_source (project,
                                    &(AssayStoredSource){ .id = 1,
                                                          .origin = origin,
                                                          .analysis = (char *) task->plugin->name,
                                                          .definitions = definitions });
  assay_settings_take_over (settings, task->settings, task->plugin->options);
  g_hash_table_insert (first->settings, g_strdup (task->plugin->name), settings);
  assay_settings_take_over (first->shaping, task->settings,
                            assay_shaping_get_options (task->plugin));
  assay_settings_set (first->shaping, "define", NULL);
}

/* What is not there at all is better reported by the reader. */
static gboolean
check_files (const AssayProject *project, GError **error)
{
  g_autoptr (GPtrArray) files = assay_project_list_files (project);

  for (guint i = 0; i < files->len; i++)
    {
      const char *path = files->pdata[i];
      g_autofree char *name = g_filename_display_name (path);

      if (g_str_has_prefix (path, "/dev/fd/") || g_str_equal (path, "/dev/stdin")
          || (g_file_test (path, G_FILE_TEST_EXISTS)
              && !g_file_test (path, G_FILE_TEST_IS_REGULAR)))
        return assay_fail (error, ASSAY_ERROR_USAGE,
                           _ ("--save needs files that can be read again, and %s is not one."),
                           name);
    }
  return TRUE;
}

gboolean
save_prepare (const Task *task, AssayProject **project, GError **error)
{
  const char *path = assay_settings_get (task->settings, "save");
  const guint n = g_strv_length ((char **) task->paths);

  /* With no input there will be no run. */
  *project = NULL;
  if (path == NULL || n == 0)
    return TRUE;
  if (!assay_path_names_project (path))
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--save takes a name that ends in %s."),
                       ASSAY_PROJECT_SUFFIX);
  if (n > ASSAY_ORDER_MAX_INPUTS
      || (task->plugin->takes_images && assay_paths_are_batch (task->paths)))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--save is for a run of one image, or of one or two tables."));

  *project = assay_project_new ();
  for (guint i = 0; i < n; i++)
    add_source (*project, task, i);
  assay_settings_take_over ((*project)->engine, task->settings, assay_run_get_options ());
  (*project)->current = 1;
  return check_files (*project, error) && assay_project_check_path (*project, path, error);
}

static AssayRecipe *
make_recipe (const AssayProject *project, const AssayPlugin *plugin)
{
  const AssayStoredSource *first = project->sources->pdata[0];
  const AssayStoredSource *second = assay_project_find_source (project, first->second);
  g_autoptr (AssaySettings) settings = assay_settings_copy (project->engine);
  g_autofree char *define = assay_definitions_format (first->definitions);

  assay_settings_merge (settings, g_hash_table_lookup (first->settings, plugin->name));
  assay_settings_merge (settings, first->shaping);
  assay_settings_set (settings, "define", define);
  return assay_recipe_new (
      &(AssayRecipe){ plugin,
                      { first->origin, second != NULL ? second->origin : NULL },
                      second != NULL ? 2 : 1,
                      settings });
}

gboolean
save_finish (const Task *task, AssayProject *project, const AssayResult *result, GError **error)
{
  AssayStoredSource *first = project->sources->pdata[0];
  g_autoptr (AssayRecipe) recipe = make_recipe (project, task->plugin);
  g_autoptr (AssayResult) digest = assay_run_make_digest (task->plugin, result);
  guint n = 0;
  const AssayInput *const *inputs = assay_result_get_inputs (result, &n);

  first->run = 1;
  assay_project_add_run (project, &(AssayStoredRun){ first->run, .source = first->id,
                                                     .second = first->second, .recipe = recipe,
                                                     .digest = digest });
  for (guint i = 0; i < n; i++)
    assay_project_take_checksum (project, inputs[i]);
  return assay_project_save (project, assay_settings_get (task->settings, "save"), error);
}
