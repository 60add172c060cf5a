#include <glib/gi18n-lib.h>
#include <string.h>

#include "format.h"
#include "links.h"

/* How many inputs a chain may be made of. One that two links share counts twice, since that is
 * what following the chain costs. */
#define MAX_CHAIN 1000

/* Leaves room to count on from the highest. */
#define MAX_ID (G_MAXINT32 / 2)

#define SHA256_DIGITS 64

typedef struct
{
  AssayJson *json;
  const char *folder;
  AssayProject *project;
  GPtrArray *paths, *origins; /* Those read so far. */
} Decoder;

/* What a place in `files` or `inputs` stands for. An input can name only those before it, so a
 * chain has no cycle. */
static gpointer
follow (Decoder *self, const cJSON *node, const char *key, const GPtrArray *list)
{
  assay_json_require (self->json, node, key);

  const guint64 index = assay_json_get_count (self->json, node, key, MAX_ID);

  if (index >= list->len)
    assay_json_refuse (self->json, node, key);
  return self->json->error == NULL ? list->pdata[index] : NULL;
}

static void
decode_file (Decoder *self, const cJSON *node)
{
  g_autofree char *way = assay_json_dup_string (self->json, node, "path");
  g_autofree char *absolute = assay_json_dup_string (self->json, node, "absolute_path");
  const char *checksum = assay_json_get_text (self->json, node, "sha256");

  if (way == NULL || *way == '\0')
    {
      assay_json_refuse (self->json, node, "path");
      return;
    }
  if (checksum != NULL
      && (strlen (checksum) != SHA256_DIGITS
          || strspn (checksum, "0123456789abcdef") != SHA256_DIGITS))
    assay_json_refuse (self->json, node, "sha256");

  char *path = g_canonicalize_filename (way, self->folder);

  if (absolute != NULL && !g_file_test (path, G_FILE_TEST_EXISTS)
      && g_file_test (absolute, G_FILE_TEST_IS_REGULAR))
    {
      g_free (path);
      path = g_canonicalize_filename (absolute, self->folder);
    }
  g_hash_table_replace (self->project->checksums, g_strdup (path), g_strdup (checksum));
  g_ptr_array_add (self->paths, path);
}

static void
read_settings (Decoder *self, const cJSON *parent, const char *key, AssaySettings *settings)
{
  ASSAY_JSON_FOREACH (self->json, item, assay_json_get_object (self->json, parent, key))
    {
      const gboolean is_file = cJSON_GetObjectItemCaseSensitive (item, "file") != NULL;
      const char *path = is_file ? follow (self, item, "file", self->paths) : NULL;
      g_autofree char *text = is_file ? NULL : assay_json_dup_string (self->json, item, NULL);

      if (path != NULL)
        assay_settings_name_file (settings, item->string, path);
      else
        assay_settings_set (settings, item->string, text);
    }
}

static void
read_table (Decoder *self, const cJSON *parent, const char *key, GHashTable *table)
{
  ASSAY_JSON_FOREACH (self->json, item, assay_json_get_object (self->json, parent, key))
    {
      AssaySettings *settings = assay_settings_new ();

      read_settings (self, item, NULL, settings);
      g_hash_table_replace (table, g_strdup (item->string), settings);
    }
}

static AssayRecipe *
decode_recipe (Decoder *self, const cJSON *node)
{
  g_autoptr (AssaySettings) settings = assay_settings_new ();
  const char *analysis = assay_json_get_text (self->json, node, "analysis");
  const cJSON *inputs = assay_json_get_array (self->json, node, "inputs");
  AssayRecipe fields = { .settings = settings };

  assay_json_require (self->json, node, "analysis");
  if (cJSON_GetArraySize (inputs) < 1 || cJSON_GetArraySize (inputs) > ASSAY_ORDER_MAX_INPUTS)
    assay_json_refuse (self->json, node, "inputs");
  ASSAY_JSON_FOREACH (self->json, item, inputs)
    fields.inputs[fields.n_inputs++] = follow (self, item, NULL, self->origins);
  read_settings (self, node, "settings", settings);
  if (self->json->error != NULL)
    return NULL;
  fields.plugin = assay_project_find_plugin (analysis);
  return assay_recipe_new (&fields);
}

static guint
measure_chain (const AssayRecipe *recipe)
{
  guint size = 1;

  for (guint i = 0; recipe != NULL && i < recipe->n_inputs; i++)
    size += measure_chain (recipe->inputs[i]->recipe);
  return size;
}

static AssayOriginKind
decode_kind (Decoder *self, const cJSON *node)
{
  const char *name = assay_json_get_text (self->json, node, "kind");

  for (guint kind = 0; assay_origin_kind_names[kind] != NULL; kind++)
    if (g_strcmp0 (name, assay_origin_kind_names[kind]) == 0)
      return kind;
  assay_json_refuse (self->json, node, "kind");
  return ASSAY_ORIGIN_FILE;
}

static void
decode_origin (Decoder *self, const cJSON *node)
{
  const AssayOriginKind kind = decode_kind (self, node);
  g_autoptr (AssaySettings) reading = assay_settings_new ();
  g_autoptr (GBytes) text =
      kind == ASSAY_ORIGIN_PASTE ? assay_json_dup_bytes (self->json, node, "text") : NULL;
  g_autoptr (AssayRecipe) recipe = kind == ASSAY_ORIGIN_RESULT ? decode_recipe (self, node) : NULL;
  const char *name = kind == ASSAY_ORIGIN_FILE ? follow (self, node, "file", self->paths)
                                               : assay_json_get_text (self->json, node, "name");

  if (kind != ASSAY_ORIGIN_FILE)
    assay_json_require (self->json, node, kind == ASSAY_ORIGIN_PASTE ? "text" : "name");
  if (measure_chain (recipe) > MAX_CHAIN)
    assay_json_refuse (self->json, node, "inputs");
  read_settings (self, node, "reading", reading);

  const char *title = assay_json_get_text (self->json, node, "title");

  if (self->json->error == NULL)
    g_ptr_array_add (self->origins,
                     assay_origin_new (&(AssayOrigin){ kind, title, name, reading, text, recipe }));
}

static guint
get_id (Decoder *self, const cJSON *node, const char *key)
{
  return (guint) assay_json_get_count (self->json, node, key, MAX_ID);
}

static char *
get_words (Decoder *self, const cJSON *node, const char *key)
{
  const char *text = assay_json_get_text (self->json, node, key);

  return (char *) (text != NULL ? text : "");
}

static void
decode_source (Decoder *self, const cJSON *node)
{
  const AssayStoredSource fields = {
    .id = get_id (self, node, "id"),
    .second = get_id (self, node, "second"),
    .run = get_id (self, node, "run"),
    .origin = follow (self, node, "input", self->origins),
    .analysis = (char *) assay_json_get_text (self->json, node, "analysis"),
    .selection_text = (char *) assay_json_get_text (self->json, node, "selection"),
  };

  if (fields.id == 0 || assay_project_find_source (self->project, fields.id) != NULL)
    assay_json_refuse (self->json, node, "id");
  if (self->json->error != NULL)
    return;

  AssayStoredSource *source = assay_project_add_source (self->project, &fields);

  read_table (self, node, "settings", source->settings);
  read_settings (self, node, "shaping", source->shaping);
  read_settings (self, node, "plot", source->plot);
  read_table (self, node, "styles", source->styles);
  ASSAY_JSON_FOREACH (self->json, item, assay_json_get_array (self->json, node, "definitions"))
    {
      const AssayDefinition definition = { get_words (self, item, "name"),
                                           get_words (self, item, "unit"),
                                           get_words (self, item, "expression") };

      g_ptr_array_add (source->definitions, assay_definition_copy (&definition));
    }
}

/* 0 if it is absent. */
static guint
get_source_id (Decoder *self, const cJSON *node, const char *key)
{
  const guint id = get_id (self, node, key);

  if (id != 0 && assay_project_find_source (self->project, id) == NULL)
    assay_json_refuse (self->json, node, key);
  return id;
}

static void
decode_run (Decoder *self, const cJSON *node)
{
  const GPtrArray *runs = self->project->runs;
  const AssayStoredRun *last = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;
  g_autoptr (AssayRecipe) recipe = decode_recipe (self, node);
  g_autoptr (AssayResult) digest = assay_digest_decode (self->json, node);
  const AssayStoredRun run = {
    .number = get_id (self, node, "number"),
    .name = (char *) assay_json_get_text (self->json, node, "name"),
    .pinned = assay_json_get_flag (self->json, node, "pinned"),
    .source = get_source_id (self, node, "source"),
    .second = get_source_id (self, node, "second"),
    .recipe = recipe,
    .digest = digest,
  };

  if (run.number <= (last != NULL ? last->number : 0))
    assay_json_refuse (self->json, node, "number");
  if (run.source == 0)
    assay_json_refuse (self->json, node, "source");
  if (recipe != NULL && (run.second != 0) != (recipe->n_inputs > 1))
    assay_json_refuse (self->json, node, "second");
  if (self->json->error == NULL)
    assay_project_add_run (self->project, &run);
}

/* A source may name what is listed after it. */
static void
check_source (Decoder *self, const cJSON *node)
{
  const guint number = get_id (self, node, "run");
  const AssayStoredRun *run = assay_project_find_run (self->project, number);

  get_source_id (self, node, "second");
  if (number != 0 && (run == NULL || run->source != get_id (self, node, "id")))
    assay_json_refuse (self->json, node, "run");
}

static void
decode_list (Decoder *self, const char *key, void (*decode) (Decoder *, const cJSON *))
{
  AssayJson *json = self->json;

  assay_json_require (json, json->root, key);
  ASSAY_JSON_FOREACH (json, item, assay_json_get_array (json, json->root, key))
    decode (self, item);
}

static void
check_version (AssayJson *json)
{
  const char *format =
      cJSON_GetStringValue (cJSON_GetObjectItemCaseSensitive (json->root, "format"));

  if (json->error == NULL && g_strcmp0 (format, ASSAY_PROJECT_FORMAT) != 0)
    g_set_error (&json->error, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ ("This is not an Assay project."));

  const guint version = (guint) assay_json_get_count (json, json->root, "version", G_MAXUINT);
  const char *writer =
      cJSON_GetStringValue (cJSON_GetObjectItemCaseSensitive (json->root, "written_by"));

  if (version == 0)
    assay_json_refuse (json, json->root, "version");
  else if (version > ASSAY_PROJECT_VERSION)
    g_set_error (&json->error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("The project has format %u and was written by %s. This is Assay %s, which "
                    "reads formats up to %d. Open it with a newer Assay."),
                 version, writer != NULL ? writer : "Assay", ASSAY_VERSION, ASSAY_PROJECT_VERSION);
}

AssayProject *
assay_project_decode (AssayJson *json, const char *folder)
{
  g_autoptr (AssayProject) project = assay_project_new ();
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) origins =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_origin_unref);
  Decoder self = { json, folder, project, paths, origins };

  check_version (json);
  decode_list (&self, "files", decode_file);
  decode_list (&self, "inputs", decode_origin);
  decode_list (&self, "sources", decode_source);
  decode_list (&self, "runs", decode_run);
  decode_list (&self, "sources", check_source);
  read_settings (&self, json->root, "engine", project->engine);
  read_table (&self, json->root, "overlay_styles", project->overlay_styles);
  read_settings (&self, json->root, "view", project->view);
  project->current = get_source_id (&self, json->root, "current");
  project->draft_of = assay_json_dup_string (json, json->root, "draft_of");
  project->draft_stamp = g_strdup (assay_json_get_text (json, json->root, "draft_stamp"));
  return json->error == NULL ? g_steal_pointer (&project) : NULL;
}
