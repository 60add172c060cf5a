/* What there is: analyses with their options, devices and examples. */
#include "api/api.h"
#include "base/paths.h"
#include "engine/devices.h"
#include "engine/registry.h"
#include "shaping/shaping.h"

static const char *const type_names[] = {
  [ASSAY_OPTION_FLAG] = "flag",     [ASSAY_OPTION_INTEGER] = "integer",
  [ASSAY_OPTION_SEED] = "seed",     [ASSAY_OPTION_SIZE] = "size",
  [ASSAY_OPTION_NUMBER] = "number", [ASSAY_OPTION_NUMBERS] = "numbers",
  [ASSAY_OPTION_RANGE] = "range",   [ASSAY_OPTION_CHOICE] = "choice",
  [ASSAY_OPTION_TEXT] = "text",     [ASSAY_OPTION_COLUMNS] = "columns",
};

static const char *const file_type_names[] = {
  [ASSAY_FILE_DATA] = "table",
  [ASSAY_FILE_TABLE] = "table",
  [ASSAY_FILE_IMAGE] = "image",
  [ASSAY_FILE_RESULT] = "result",
};

/* `owner` is NULL for Assay's own options. */
static void
add_options (AssayData *list, const char *section, const AssayPlugin *owner,
             const AssayOption *options)
{
  for (const AssayOption *option = options; option->name != NULL; option++)
    {
      AssayData *item = assay_data_add_list (list, option->name);
      g_autofree char *values = assay_option_describe_values (option);

      api_add_text (item, "section", section);
      api_add_text (item, "type",
                    option->type == ASSAY_OPTION_FILE ? file_type_names[option->file_kind]
                                                      : type_names[option->type]);
      api_add_text (item, "help", assay_plugin_translate (owner, option->help));
      api_add_text (item, "values", values);
      api_add_text (item, "unit", assay_plugin_translate (owner, option->unit));
      api_add_text (item, "default", option->initial);
      api_add_flag (item, "repeatable", option->repeatable);
    }
}

static void
add_example (AssayData *list, const AssayPlugin *plugin, const AssayExample *example)
{
  AssayData *item = assay_data_add_list (list, example->name);
  AssayData *options = assay_data_add_list (item, "options");

  api_add_text (item, "summary", assay_plugin_translate (plugin, example->summary));
  for (const char *const *word = example->settings; word != NULL && *word != NULL; word += 2)
    api_add_text (options, word[0], word[1]);
}

static void
add_analysis (AssayData *list, const AssayPlugin *plugin)
{
  AssayData *item = assay_data_add_list (list, plugin->name);
  AssayData *options = assay_data_add_list (item, "options");
  AssayData *examples = assay_data_add_list (item, "examples");

  api_add_text (item, "title", assay_plugin_translate (plugin, plugin->title));
  api_add_text (item, "summary", assay_plugin_translate (plugin, plugin->summary));
  api_add_text (item, "purpose", assay_plugin_translate (plugin, plugin->purpose));
  api_add_text (item, "definition", assay_plugin_translate (plugin, plugin->definition));
  api_add_text (item, "source", assay_plugin_translate (plugin, plugin->source));
  api_add_text (item, "takes", plugin->takes_images ? "image" : "table");
  api_add_count (item, "max_inputs", plugin->max_inputs);
  add_options (options, "analysis", plugin, plugin->options);
  add_options (options, "shaping", NULL, assay_shaping_get_options (plugin));
  add_options (options, "engine", NULL, assay_run_get_options ());
  for (const AssayExample *example = plugin->examples; example && example->name; example++)
    add_example (examples, plugin, example);
}

AssayData *
assay_describe_analyses (void)
{
  AssayData *root = assay_data_new ();
  AssayData *analyses = assay_data_add_list (root, "analyses");
  guint n;

  assay_bind_translations ();

  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);
  for (guint i = 0; i < n; i++)
    add_analysis (analyses, plugins[i]);

  const char *const *warnings = assay_registry_get_warnings (&n);
  assay_data_add_texts (root, "warnings", warnings, n);
  api_add_text (root, "version", ASSAY_VERSION);
  return root;
}

AssayData *
assay_describe_devices (void)
{
  assay_bind_translations ();

  const AssayGpus *gpus = assay_devices_get_gpus ();
  AssayData *root = assay_data_new ();
  AssayData *devices = assay_data_add_list (root, "devices");
  AssayData *item = assay_data_add_list (devices, "cpu");

  api_add_text (item, "name", assay_devices_get_cpu ()->name);
  api_add_count (item, "threads", assay_devices_get_cpu ()->threads);
  for (guint i = 0; i < gpus->n; i++)
    {
      g_autofree char *device = g_strdup_printf ("gpu:%d", gpus->items[i].index);

      item = assay_data_add_list (devices, device);
      api_add_text (item, "name", gpus->items[i].name);
      api_add_count (item, "memory", gpus->items[i].memory);
    }
  api_add_text (root, "why_no_gpu", gpus->n == 0 ? gpus->why_none : NULL);
  return root;
}

AssayData *
assay_describe_example (const char *name)
{
  g_autoptr (GError) error = NULL;
  const AssayPlugin *plugin;

  assay_bind_translations ();

  const AssayExample *example = assay_registry_find_example (name, &plugin, &error);
  if (example == NULL)
    return api_export_error (error);

  g_autoptr (AssayInput) input = assay_example_make_input (example);
  AssayData *root = assay_data_new ();

  if (assay_input_get_stack (input) != NULL)
    api_export_stack (root, "data", assay_input_get_stack (input));
  else
    api_export_table (root, "data", assay_input_get_table (input));
  return root;
}
