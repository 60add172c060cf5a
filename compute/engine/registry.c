#include "engine/registry.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "api/adapter.h"
#include "base/paths.h"
#include "engine/loader.h"

static GPtrArray *plugins, *warnings;

/* A third party's plugin, which may stand in Assay's own folder too. */
typedef struct
{
  const AssayPlugin *plugin;
  char *file;
} Guest;

/* What has been met while loading. */
typedef struct
{
  GHashTable *files;               /* Their real paths. */
  GHashTable *analyses, *examples; /* From a name to the file that has it. */
  GArray *guests;
} Seen;

static gboolean
check_unused (GHashTable *names, const char *name, GError **error)
{
  const char *owner = g_hash_table_lookup (names, name);

  return owner == NULL
         || assay_fail (error, ASSAY_ERROR_INPUT, _ ("the name “%s” is taken by %s"), name, owner);
}

static gboolean
claim_names (Seen *seen, const AssayPlugin *plugin, const char *file, GError **error)
{
  if (!check_unused (seen->analyses, plugin->name, error))
    return FALSE;
  for (const AssayExample *example = plugin->examples; example && example->name; example++)
    if (!check_unused (seen->examples, example->name, error))
      return FALSE;

  g_hash_table_insert (seen->analyses, (gpointer) plugin->name, g_strdup (file));
  for (const AssayExample *example = plugin->examples; example && example->name; example++)
    g_hash_table_insert (seen->examples, (gpointer) example->name, g_strdup (file));
  return TRUE;
}

static void
warn_of_skipping (const char *file, const GError *error)
{
  g_ptr_array_add (warnings,
                   g_strdup_printf (_ ("The plugin %s is skipped: %s."), file, error->message));
}

static void
admit (Seen *seen, const AssayPlugin *plugin, const char *file)
{
  g_autoptr (GError) error = NULL;

  if (claim_names (seen, plugin, file, &error))
    {
      g_ptr_array_add (plugins, (gpointer) plugin);
      return;
    }
  warn_of_skipping (file, error);
  if (api_is_adapted (plugin))
    api_adapted_free (plugin);
}

static void
load_file (Seen *seen, const char *path)
{
  char *real_path = realpath (path, NULL);

  /* A folder that is named twice is no fault. */
  if (real_path != NULL && !g_hash_table_add (seen->files, real_path))
    return;

  g_autofree char *file = g_filename_display_name (path);
  g_autoptr (GError) error = NULL;
  const AssayPlugin *plugin = assay_plugin_load (path, &error);

  if (plugin == NULL)
    warn_of_skipping (file, error);
  else if (api_is_adapted (plugin))
    g_array_append_vals (seen->guests, &(Guest){ plugin, g_steal_pointer (&file) }, 1);
  else
    admit (seen, plugin, file);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* A module stands in the folder itself, or in a folder of its own name. They are taken in order, so
 * that of two with one name the same wins everywhere. */
static void
load_folder (Seen *seen, const char *folder)
{
  g_autofree char *whole = realpath (folder, NULL);
  g_autoptr (GDir) entries = whole != NULL ? g_dir_open (whole, 0, NULL) : NULL;
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  const char *name;

  while (entries != NULL && (name = g_dir_read_name (entries)) != NULL)
    {
      g_autofree char *inner = g_strdup_printf ("%s/%s/%s.so", whole, name, name);

      if (g_str_has_suffix (name, ".so"))
        g_ptr_array_add (paths, g_build_filename (whole, name, NULL));
      else if (g_file_test (inner, G_FILE_TEST_EXISTS))
        g_ptr_array_add (paths, g_steal_pointer (&inner));
    }
  g_ptr_array_sort (paths, compare_paths);
  for (guint i = 0; i < paths->len; i++)
    load_file (seen, paths->pdata[i]);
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
  g_autofree char *users = g_build_filename (g_get_user_data_dir (), "assay", "plugins", NULL);
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, free, NULL);
  g_autoptr (GHashTable) analyses = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GHashTable) examples = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr (GArray) guests = g_array_new (FALSE, FALSE, sizeof (Guest));
  Seen seen = { files, analyses, examples, guests };

  plugins = g_ptr_array_new ();
  warnings = g_ptr_array_new ();

  load_folder (&seen, own);
  for (char **folder = folders; *folder != NULL; folder++)
    load_folder (&seen, *folder);
  load_folder (&seen, users);

  /* Assay's own come first, so that no other can change what a saved project means. */
  for (guint i = 0; i < guests->len; i++)
    {
      const Guest *guest = &g_array_index (guests, Guest, i);

      admit (&seen, guest->plugin, guest->file);
      g_free (guest->file);
    }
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
  if (api_is_adapted (plugin))
    return api_adapted_suggest (plugin, assay_input_get_table (input), settings);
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

  g_autoptr (AssayTable) table =
      example->make != NULL ? example->make () : api_adapted_make_example (example);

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
