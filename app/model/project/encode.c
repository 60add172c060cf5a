#include "format.h"
#include "links.h"

const char *const assay_origin_kind_names[] = {
  [ASSAY_ORIGIN_FILE] = "file",
  [ASSAY_ORIGIN_EXAMPLE] = "example",
  [ASSAY_ORIGIN_PASTE] = "paste",
  [ASSAY_ORIGIN_RESULT] = "result",
  NULL,
};

/* Files and inputs are listed once, when they are first used, and are named by their place. */
typedef struct
{
  const AssayProject *project;
  const char *folder;
  cJSON *files, *inputs;
  GPtrArray *paths, *origins; /* What those two hold so far. */
} Encoder;

static guint
list_file (Encoder *self, const char *path)
{
  guint index = 0;

  if (g_ptr_array_find_with_equal_func (self->paths, path, g_str_equal, &index))
    return index;

  cJSON *file = cJSON_CreateObject ();
  g_autofree char *way =
      self->folder != NULL ? assay_path_make_relative (path, self->folder) : g_strdup (path);

  assay_json_add_bytes (file, "path", way, -1);

  /* What lies outside the folder does not move with it. */
  if (g_str_has_prefix (way, "../"))
    assay_json_add_bytes (file, "absolute_path", path, -1);
  assay_json_add_text (file, "sha256", g_hash_table_lookup (self->project->checksums, path));
  assay_json_add (self->files, NULL, file);
  g_ptr_array_add (self->paths, g_strdup (path));
  return self->paths->len - 1;
}

static cJSON *
encode_settings (Encoder *self, const AssaySettings *settings, const AssayPlugin *plugin)
{
  g_auto (GStrv) names = assay_settings_dup_names (settings);
  cJSON *node = cJSON_CreateObject ();

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = assay_project_dup_named_file (self->project, plugin, settings, *name);

      if (path != NULL)
        assay_json_add_count (cJSON_AddObjectToObject (node, *name), "file",
                              list_file (self, path));
      else
        assay_json_add_bytes (node, *name, assay_settings_get (settings, *name), -1);
    }
  return node;
}

static void
add_settings (Encoder *self, cJSON *parent, const char *key, const AssaySettings *settings)
{
  if (settings != NULL)
    assay_json_add_unless_empty (parent, key, encode_settings (self, settings, NULL));
}

static cJSON *
encode_table (Encoder *self, GHashTable *table, gboolean of_analyses)
{
  g_autoptr (GList) names = g_list_sort (g_hash_table_get_keys (table), (GCompareFunc) g_strcmp0);
  cJSON *node = cJSON_CreateObject ();

  for (const GList *name = names; name != NULL; name = name->next)
    {
      g_autofree char *key = g_utf8_make_valid (name->data, -1);

      assay_json_add (node, key,
                      encode_settings (self, g_hash_table_lookup (table, name->data),
                                       of_analyses ? assay_project_find_plugin (key) : NULL));
    }
  return node;
}

static guint list_origin (Encoder *self, const AssayOrigin *origin);

static void
add_recipe (Encoder *self, cJSON *parent, const AssayRecipe *recipe)
{
  cJSON *inputs = cJSON_CreateArray ();

  for (guint i = 0; i < recipe->n_inputs; i++)
    assay_json_add_count (inputs, NULL, list_origin (self, recipe->inputs[i]));
  assay_json_add_text (parent, "analysis", recipe->plugin->name);
  assay_json_add (parent, "inputs", inputs);
  assay_json_add (parent, "settings", encode_settings (self, recipe->settings, recipe->plugin));
}

static gboolean
is_same_origin (gconstpointer first, gconstpointer second)
{
  const AssayOrigin *a = first, *b = second;

  return a == b || (g_strcmp0 (a->title, b->title) == 0 && assay_origin_equal (a, b));
}

static guint
list_origin (Encoder *self, const AssayOrigin *origin)
{
  guint index = 0;

  if (g_ptr_array_find_with_equal_func (self->origins, origin, is_same_origin, &index))
    return index;

  cJSON *node = cJSON_CreateObject ();

  assay_json_add_text (node, "kind", assay_origin_kind_names[origin->kind]);
  if (origin->kind == ASSAY_ORIGIN_FILE)
    assay_json_add_count (node, "file", list_file (self, origin->name));
  else
    assay_json_add_text (node, "name", origin->name);

  /* The others get theirs anew, in the reader's language. */
  if (origin->kind == ASSAY_ORIGIN_PASTE || origin->kind == ASSAY_ORIGIN_RESULT)
    assay_json_add_text (node, "title", origin->title);
  add_settings (self, node, "reading", origin->reading);
  if (origin->kind == ASSAY_ORIGIN_PASTE)
    {
      const gsize size = g_bytes_get_size (origin->text);

      assay_json_add_bytes (node, "text", size > 0 ? g_bytes_get_data (origin->text, NULL) : "",
                            (gssize) size);
    }

  /* This lists the inputs of a chain before the input that they lead to. */
  if (origin->kind == ASSAY_ORIGIN_RESULT)
    add_recipe (self, node, origin->recipe);
  assay_json_add (self->inputs, NULL, node);
  g_ptr_array_add (self->origins, (gpointer) origin);
  return self->origins->len - 1;
}

static void
add_reference (cJSON *parent, const char *key, guint id)
{
  if (id != 0)
    assay_json_add_count (parent, key, id);
}

static cJSON *
encode_definitions (const GPtrArray *definitions)
{
  cJSON *list = cJSON_CreateArray ();

  for (guint i = 0; i < definitions->len; i++)
    {
      const AssayDefinition *definition = definitions->pdata[i];
      cJSON *node = cJSON_CreateObject ();

      assay_json_add_text (node, "name", definition->name);
      assay_json_add_text (node, "unit", definition->unit);
      assay_json_add_text (node, "expression", definition->expression);
      assay_json_add (list, NULL, node);
    }
  return list;
}

static cJSON *
encode_source (Encoder *self, const AssayStoredSource *source)
{
  cJSON *node = cJSON_CreateObject ();
  g_autofree char *selection = source->selection != NULL ? assay_row_set_format (source->selection)
                                                         : g_strdup (source->selection_text);

  assay_json_add_count (node, "id", source->id);
  assay_json_add_count (node, "input", list_origin (self, source->origin));
  add_reference (node, "second", source->second);
  add_reference (node, "run", source->run);
  assay_json_add_text (node, "analysis", source->analysis);
  assay_json_add_unless_empty (node, "settings", encode_table (self, source->settings, TRUE));
  add_settings (self, node, "shaping", source->shaping);
  assay_json_add_unless_empty (node, "definitions", encode_definitions (source->definitions));
  assay_json_add_text (node, "selection", selection);
  add_settings (self, node, "plot", source->plot);
  assay_json_add_unless_empty (node, "styles", encode_table (self, source->styles, FALSE));
  return node;
}

static cJSON *
encode_run (Encoder *self, const AssayStoredRun *run)
{
  cJSON *node = cJSON_CreateObject ();

  assay_json_add_count (node, "number", run->number);
  assay_json_add_text (node, "name", run->name);
  if (run->pinned)
    assay_json_add (node, "pinned", cJSON_CreateTrue ());
  add_reference (node, "source", run->source);
  add_reference (node, "second", run->second);
  add_recipe (self, node, run->recipe);
  assay_digest_encode (run->digest, node);
  return node;
}

cJSON *
assay_project_encode (const AssayProject *self, const char *folder)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) origins = g_ptr_array_new ();
  Encoder encoder = { self, folder, cJSON_CreateArray (), cJSON_CreateArray (), paths, origins };
  cJSON *root = cJSON_CreateObject ();
  cJSON *sources = cJSON_CreateArray (), *runs = cJSON_CreateArray ();

  for (guint i = 0; i < self->sources->len; i++)
    assay_json_add (sources, NULL, encode_source (&encoder, self->sources->pdata[i]));
  for (guint i = 0; i < self->runs->len; i++)
    assay_json_add (runs, NULL, encode_run (&encoder, self->runs->pdata[i]));

  assay_json_add_text (root, "format", ASSAY_PROJECT_FORMAT);
  assay_json_add_count (root, "version", ASSAY_PROJECT_VERSION);
  assay_json_add_text (root, "written_by", "Assay " ASSAY_VERSION);
  assay_json_add_bytes (root, "draft_of", self->draft_of, -1);
  assay_json_add_text (root, "draft_stamp", self->draft_stamp);
  assay_json_add (root, "files", encoder.files);
  assay_json_add (root, "inputs", encoder.inputs);
  assay_json_add (root, "sources", sources);
  assay_json_add (root, "runs", runs);
  add_settings (&encoder, root, "engine", self->engine);
  assay_json_add_unless_empty (root, "overlay_styles",
                               encode_table (&encoder, self->overlay_styles, FALSE));
  add_reference (root, "current", self->current);
  add_settings (&encoder, root, "view", self->view);
  return root;
}
