#include "links.h"

#include <stdlib.h>
#include <string.h>

#include "data/digest.h"

/* Takes a list of rows, or @ and the file that holds one. */
#define ROW_LIST_OPTION "exclude-rows"

/* Goes through every file, and puts `to` in the place of `from`. */
typedef struct
{
  const AssayProject *project;
  const char *from, *to; /* Or NULL. */
  GPtrArray *found;
  GHashTable *seen;
} Walk;

char *
assay_project_dup_named_file (const AssayProject *self, const AssayPlugin *plugin,
                              const AssaySettings *settings, const char *option)
{
  const char *text = assay_settings_get (settings, option);

  if (text != NULL && *text == '@' && text[1] != '\0' && g_str_equal (option, ROW_LIST_OPTION))
    return g_canonicalize_filename (text + 1, NULL);
  if (text == NULL || *text == '\0' || plugin == NULL)
    return NULL;

  const AssayOption *known = assay_options_find (plugin->options, option);

  /* With no descriptor to ask, it is a file if the project was read with that file. */
  if (known == NULL)
    return g_hash_table_contains (self->checksums, text) ? g_strdup (text) : NULL;
  return known->type == ASSAY_OPTION_FILE && assay_choices_find (known->choices, text) < 0
             ? g_canonicalize_filename (text, NULL)
             : NULL;
}

void
assay_settings_name_file (AssaySettings *settings, const char *option, const char *path)
{
  g_autofree char *text =
      g_strconcat (g_str_equal (option, ROW_LIST_OPTION) ? "@" : "", path, NULL);

  assay_settings_set (settings, option, text);
}

/* Gives whether it is the one to replace. */
static gboolean
visit (Walk *walk, const char *path)
{
  if (!g_hash_table_contains (walk->seen, path))
    {
      char *kept = g_strdup (path);

      g_ptr_array_add (walk->found, kept);
      g_hash_table_add (walk->seen, kept);
    }
  return g_strcmp0 (path, walk->from) == 0;
}

static void
walk_settings (Walk *walk, const AssayPlugin *plugin, AssaySettings *settings)
{
  g_auto (GStrv) names = assay_settings_dup_names (settings);

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *path = assay_project_dup_named_file (walk->project, plugin, settings, *name);

      if (path != NULL && visit (walk, path))
        assay_settings_name_file (settings, *name, walk->to);
    }
}

static AssayRecipe *walk_recipe (Walk *walk, const AssayRecipe *recipe);

static AssayOrigin *
walk_origin (Walk *walk, const AssayOrigin *origin)
{
  AssayOrigin fields = *origin;
  g_autoptr (AssayRecipe) recipe = origin->recipe ? walk_recipe (walk, origin->recipe) : NULL;

  fields.recipe = recipe;
  if (origin->kind == ASSAY_ORIGIN_FILE && visit (walk, origin->name))
    {
      fields.name = walk->to;
      fields.title = NULL;
    }
  return assay_origin_new (&fields);
}

static AssayRecipe *
walk_recipe (Walk *walk, const AssayRecipe *recipe)
{
  g_autoptr (GPtrArray) inputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_origin_unref);
  g_autoptr (AssaySettings) settings = assay_settings_copy (recipe->settings);
  AssayRecipe fields = *recipe;

  for (guint i = 0; i < recipe->n_inputs; i++)
    {
      g_ptr_array_add (inputs, walk_origin (walk, recipe->inputs[i]));
      fields.inputs[i] = inputs->pdata[i];
    }
  walk_settings (walk, recipe->plugin, settings);
  fields.settings = settings;
  return assay_recipe_new (&fields);
}

static void
walk_analysis_cb (gpointer name, gpointer settings, gpointer walk)
{
  walk_settings (walk, assay_project_find_plugin (name), settings);
}

static GPtrArray *
walk_project (const AssayProject *self, const char *from, const char *to)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  Walk walk = { self, from, to, g_ptr_array_new_with_free_func (g_free), seen };

  for (guint i = 0; i < self->sources->len; i++)
    {
      AssayStoredSource *source = self->sources->pdata[i];
      g_autoptr (AssayOrigin) origin = walk_origin (&walk, source->origin);

      if (from != NULL)
        {
          assay_origin_unref (source->origin);
          source->origin = g_steal_pointer (&origin);
        }
      walk_settings (&walk, NULL, source->shaping);
      g_hash_table_foreach (source->settings, walk_analysis_cb, &walk);
    }
  for (guint i = 0; i < self->runs->len; i++)
    {
      AssayStoredRun *run = self->runs->pdata[i];
      g_autoptr (AssayRecipe) recipe = walk_recipe (&walk, run->recipe);

      if (from != NULL)
        {
          assay_recipe_unref (run->recipe);
          run->recipe = g_steal_pointer (&recipe);
        }
    }
  return walk.found;
}

GPtrArray *
assay_project_list_files (const AssayProject *self)
{
  return walk_project (self, NULL, NULL);
}

void
assay_project_relink (AssayProject *self, const char *path, const char *new_path)
{
  char *checksum = g_strdup (g_hash_table_lookup (self->checksums, path));

  g_ptr_array_unref (walk_project (self, path, new_path));
  g_hash_table_replace (self->checksums, g_strdup (new_path), checksum);
}

void
assay_project_take_checksum (AssayProject *self, const AssayInput *input)
{
  const char *checksum = assay_input_get_sha256 (input);

  if (checksum != NULL)
    g_hash_table_replace (self->checksums,
                          g_canonicalize_filename (assay_input_get_path (input), NULL),
                          g_strdup (checksum));
}

char *
assay_path_compute_checksum (const char *path)
{
  /* Opening a pipe would wait for its writer. */
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return NULL;

  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayFile) file = assay_file_open (path, job, NULL);

  if (file == NULL)
    return NULL;

  AssayDigest *digest = assay_digest_start (file);
  char *checksum = g_strdup (assay_digest_wait (digest));

  assay_digest_free (digest);
  return checksum;
}

/* The rest of `path` after the part that is `folder` under any name, or NULL. Links further down
 * are left as they are, since they move with the folder. */
static const char *
skip_folder (const char *path, const char *folder)
{
  for (const char *slash = path; slash != NULL; slash = strchr (slash + 1, '/'))
    {
      g_autofree char *head = g_strndup (path, slash + 1 - path);
      g_autofree char *real = realpath (head, NULL);

      if (g_strcmp0 (real, folder) == 0)
        return slash + 1;
    }
  return NULL;
}

char *
assay_path_make_relative (const char *path, const char *folder)
{
  g_autofree char *above = g_strdup (folder);
  GString *way = g_string_new (NULL);
  const char *rest = NULL;

  /* This ends at the root at the latest. */
  while ((rest = skip_folder (path, above)) == NULL)
    {
      g_autofree char *below = above;

      above = g_path_get_dirname (below);
      g_string_append (way, "../");
    }
  return g_string_free (g_string_append (way, rest), FALSE);
}
