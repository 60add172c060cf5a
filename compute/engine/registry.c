#include "engine/registry.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <string.h>

#include "base/paths.h"

static GPtrArray *plugins, *warnings;

static const AssayPlugin *
find_loaded (const char *name)
{
  for (guint i = 0; i < plugins->len; i++)
    if (g_str_equal (((const AssayPlugin *) plugins->pdata[i])->name, name))
      return plugins->pdata[i];
  return NULL;
}

/* NULL if the module can be used, else why not. */
static const char *
find_fault (GModule *module, const AssayPlugin **plugin)
{
  if (module == NULL || !g_module_symbol (module, "assay_plugin", (gpointer *) plugin))
    return g_module_error ();
  if ((*plugin)->abi != ASSAY_PLUGIN_ABI)
    return _ ("it was built for another version of Assay");
  if ((*plugin)->name == NULL || (*plugin)->title == NULL || (*plugin)->options == NULL
      || (*plugin)->run == NULL || (*plugin)->max_inputs == 0
      || (*plugin)->max_inputs > ASSAY_MAX_INPUTS)
    return _ ("its descriptor is incomplete");
  return NULL;
}

static void
load_module (const char *path)
{
  GModule *module = g_module_open (path, G_MODULE_BIND_LOCAL);
  const AssayPlugin *plugin = NULL;
  const char *fault = find_fault (module, &plugin);

  if (fault != NULL)
    g_ptr_array_add (warnings, g_strdup_printf (_ ("The plugin %s is skipped: %s."), path, fault));

  if (fault == NULL && plugin != NULL && find_loaded (plugin->name) == NULL)
    {
      g_module_make_resident (module);
      g_ptr_array_add (plugins, (gpointer) plugin);
    }
  else if (module != NULL)
    g_module_close (module);
}

/* A module stands in the folder itself or, as in the build, in a folder of its own name. */
static void
load_folder (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  const char *name;

  while (entries != NULL && (name = g_dir_read_name (entries)) != NULL)
    {
      g_autofree char *path = g_str_has_suffix (name, ".so")
                                  ? g_build_filename (folder, name, NULL)
                                  : g_strdup_printf ("%s/%s/%s.so", folder, name, name);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        load_module (path);
    }
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(const AssayPlugin *const *) a)->name, (*(const AssayPlugin *const *) b)->name);
}

static void
load_all (void)
{
  const char *search_path = g_getenv ("ASSAY_PLUGIN_PATH");
  g_auto (GStrv) folders = g_strsplit (search_path != NULL ? search_path : "", ":", -1);
  g_autofree char *own = assay_find_folder (ASSAY_FOLDER_PLUGINS);

  plugins = g_ptr_array_new ();
  warnings = g_ptr_array_new ();
  for (char **folder = folders; *folder != NULL; folder++)
    if (**folder != '\0')
      load_folder (*folder);
  load_folder (own);
  g_ptr_array_sort (plugins, compare_names);
}

const AssayPlugin *const *
assay_registry_get_plugins (guint *n)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, load_all);
  *n = plugins->len;
  return (const AssayPlugin *const *) plugins->pdata;
}

const char *const *
assay_registry_get_warnings (guint *n)
{
  assay_registry_get_plugins (n);
  *n = warnings->len;
  return (const char *const *) warnings->pdata;
}

static void
append_name (GString *names, const char *name)
{
  g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", name);
}

const AssayPlugin *
assay_registry_find (const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n;
  const AssayPlugin *const *all = assay_registry_get_plugins (&n);

  for (guint i = 0; i < n; i++)
    {
      if (g_str_equal (all[i]->name, name))
        return all[i];
      append_name (names, all[i]->name);
    }
  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE,
               _ ("There is no analysis named “%s”. The analyses are: %s."), name, names->str);
  return NULL;
}

const AssayExample *
assay_registry_find_example (const char *name, const AssayPlugin **plugin, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n;
  const AssayPlugin *const *all = assay_registry_get_plugins (&n);

  for (guint i = 0; i < n; i++)
    for (const AssayExample *example = all[i]->examples; example && example->name; example++)
      {
        if (g_str_equal (example->name, name))
          {
            *plugin = all[i];
            return example;
          }
        append_name (names, example->name);
      }
  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE,
               _ ("There is no example named “%s”. The examples are: %s."), name, names->str);
  return NULL;
}

const char *
assay_plugin_translate (const AssayPlugin *plugin, const char *text)
{
  if (text == NULL || *text == '\0')
    return text;
  return g_dgettext (plugin != NULL ? plugin->domain : GETTEXT_PACKAGE, text);
}

int
assay_plugin_rate (const AssayPlugin *plugin, const AssayInput *input, AssaySettings *settings)
{
  if (plugin->takes_images || assay_input_get_stack (input) != NULL)
    return plugin->takes_images && assay_input_get_stack (input) != NULL;
  return plugin->suggest != NULL ? plugin->suggest (assay_input_get_table (input), settings)
                                 : ASSAY_SUITS;
}

AssayInput *
assay_example_make_input (const AssayExample *example)
{
  if (example->make_image != NULL)
    {
      g_autoptr (AssayStack) stack = example->make_image ();

      return assay_input_new_for_stack (example->name, stack);
    }

  g_autoptr (AssayTable) table = example->make ();

  return assay_input_new_for_table (example->name, table);
}

AssaySettings *
assay_example_make_settings (const AssayExample *example)
{
  AssaySettings *settings = assay_settings_new ();

  for (const char *const *word = example->settings; word != NULL && *word != NULL; word += 2)
    assay_settings_set (settings, word[0], word[1]);
  return settings;
}
