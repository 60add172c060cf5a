#include "project.h"

#include "engine/registry.h"

static GHashTable *
settings_table_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                (GDestroyNotify) assay_settings_free);
}

static void
copy_entry_cb (gpointer name, gpointer settings, gpointer table)
{
  g_hash_table_replace (table, g_strdup (name), assay_settings_copy (settings));
}

void
assay_settings_table_merge (GHashTable *to, GHashTable *from)
{
  if (from != NULL)
    g_hash_table_foreach (from, copy_entry_cb, to);
}

static void
free_source (gpointer data)
{
  AssayStoredSource *self = data;

  assay_origin_unref (self->origin);
  g_free (self->analysis);
  g_hash_table_unref (self->settings);
  assay_settings_free (self->shaping);
  g_ptr_array_unref (self->definitions);
  g_clear_pointer (&self->selection, assay_row_set_unref);
  g_free (self->selection_text);
  assay_settings_free (self->plot);
  g_hash_table_unref (self->styles);
  g_free (self);
}

static void
free_run (gpointer data)
{
  AssayStoredRun *self = data;

  g_free (self->name);
  assay_recipe_unref (self->recipe);
  assay_result_unref (self->digest);
  g_free (self);
}

AssayProject *
assay_project_new (void)
{
  AssayProject *self = g_new0 (AssayProject, 1);

  self->sources = g_ptr_array_new_with_free_func (free_source);
  self->runs = g_ptr_array_new_with_free_func (free_run);
  self->engine = assay_settings_new ();
  self->overlay_styles = settings_table_new ();
  self->view = assay_settings_new ();
  self->checksums = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
assay_project_free (AssayProject *self)
{
  g_ptr_array_unref (self->sources);
  g_ptr_array_unref (self->runs);
  assay_settings_free (self->engine);
  g_hash_table_unref (self->overlay_styles);
  assay_settings_free (self->view);
  g_hash_table_unref (self->checksums);
  g_free (self->draft_of);
  g_free (self->draft_stamp);
  g_free (self);
}

AssayStoredSource *
assay_project_add_source (AssayProject *self, const AssayStoredSource *source)
{
  AssayStoredSource *copy = g_memdup2 (source, sizeof *source);

  copy->origin = assay_origin_ref (source->origin);
  copy->analysis = g_strdup (source->analysis);
  copy->settings = settings_table_new ();
  assay_settings_table_merge (copy->settings, source->settings);
  copy->shaping = assay_settings_copy (source->shaping);
  copy->definitions = assay_definitions_parse (NULL);
  for (guint i = 0; source->definitions != NULL && i < source->definitions->len; i++)
    g_ptr_array_add (copy->definitions, assay_definition_copy (source->definitions->pdata[i]));
  copy->selection = source->selection != NULL ? assay_row_set_ref (source->selection) : NULL;
  copy->selection_text = g_strdup (source->selection_text);
  copy->plot = assay_settings_copy (source->plot);
  copy->styles = settings_table_new ();
  assay_settings_table_merge (copy->styles, source->styles);
  g_ptr_array_add (self->sources, copy);
  return copy;
}

void
assay_project_add_run (AssayProject *self, const AssayStoredRun *run)
{
  AssayStoredRun *copy = g_memdup2 (run, sizeof *run);
  guint index = self->runs->len;

  copy->name = g_strdup (run->name);
  copy->recipe = assay_recipe_ref (run->recipe);
  copy->digest = assay_result_ref (run->digest);
  while (index > 0 && ((AssayStoredRun *) self->runs->pdata[index - 1])->number > run->number)
    index--;
  g_ptr_array_insert (self->runs, (int) index, copy);
}

static void
copy_checksum_cb (gpointer path, gpointer checksum, gpointer table)
{
  g_hash_table_replace (table, g_strdup (path), g_strdup (checksum));
}

void
assay_project_merge_checksums (AssayProject *self, const AssayProject *other)
{
  g_hash_table_foreach (other->checksums, copy_checksum_cb, self->checksums);
}

const AssayStoredSource *
assay_project_find_source (const AssayProject *self, guint id)
{
  for (guint i = 0; i < self->sources->len; i++)
    if (((AssayStoredSource *) self->sources->pdata[i])->id == id)
      return self->sources->pdata[i];
  return NULL;
}

const AssayStoredRun *
assay_project_find_run (const AssayProject *self, guint number)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (((AssayStoredRun *) self->runs->pdata[i])->number == number)
      return self->runs->pdata[i];
  return NULL;
}

/* Like real plugins, stand-ins last as long as the process, and there is one for each name. */
static const AssayPlugin *
get_stand_in (const char *name)
{
  static const AssayOption no_options[] = { { NULL } };
  static GHashTable *stand_ins;
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (stand_ins == NULL)
    stand_ins = g_hash_table_new (g_str_hash, g_str_equal);

  AssayPlugin *plugin = g_hash_table_lookup (stand_ins, name);

  if (plugin == NULL)
    {
      plugin = g_new0 (AssayPlugin, 1);
      plugin->name = plugin->title = g_strdup (name);
      plugin->options = no_options;
      g_hash_table_insert (stand_ins, (gpointer) plugin->name, plugin);
    }
  return plugin;
}

const AssayPlugin *
assay_project_find_plugin (const char *name)
{
  guint n = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  for (guint i = 0; i < n; i++)
    if (g_str_equal (plugins[i]->name, name))
      return plugins[i];
  return get_stand_in (name);
}

gboolean
assay_plugin_is_installed (const AssayPlugin *plugin)
{
  return plugin->max_inputs > 0;
}
