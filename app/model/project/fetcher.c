#include "fetcher.h"

#include <glib/gi18n-lib.h>

#include "links.h"

struct AssayFetcher
{
  AssaySettings *overrides;
  GPtrArray *origins, *inputs; /* Side by side. */
};

AssayFetcher *
assay_fetcher_new (void)
{
  AssayFetcher *self = g_new (AssayFetcher, 1);

  self->overrides = assay_settings_new ();
  self->origins = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_origin_unref);
  self->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);
  return self;
}

void
assay_fetcher_free (AssayFetcher *self)
{
  assay_settings_free (self->overrides);
  g_ptr_array_unref (self->origins);
  g_ptr_array_unref (self->inputs);
  g_free (self);
}

void
assay_fetcher_override (AssayFetcher *self, const char *option, const char *value)
{
  assay_settings_set (self->overrides, option, value);
}

void
assay_fetcher_offer (AssayFetcher *self, const AssayOrigin *origin, const AssayInput *input)
{
  g_ptr_array_add (self->origins, assay_origin_ref (origin));
  g_ptr_array_add (self->inputs, assay_input_ref (input));
}

static gboolean
comes_of (const AssayOrigin *origin, const char *path)
{
  for (guint i = 0; origin->recipe != NULL && i < origin->recipe->n_inputs; i++)
    if (comes_of (origin->recipe->inputs[i], path))
      return TRUE;
  return origin->kind == ASSAY_ORIGIN_FILE && g_str_equal (origin->name, path);
}

void
assay_fetcher_forget (AssayFetcher *self, const char *path)
{
  for (guint i = self->origins->len; i-- > 0;)
    if (comes_of (self->origins->pdata[i], path))
      {
        g_ptr_array_remove_index (self->origins, i);
        g_ptr_array_remove_index (self->inputs, i);
      }
}

static char *
describe_absence (const AssayPlugin *plugin)
{
  return g_strdup_printf (_ ("The analysis “%s” is not installed."), plugin->name);
}

AssayOrder *
assay_fetcher_make_order (AssayFetcher *self, const AssayRecipe *recipe, AssayProgress *progress,
                          GError **error)
{
  if (!assay_plugin_is_installed (recipe->plugin))
    {
      g_autofree char *message = describe_absence (recipe->plugin);

      g_set_error_literal (error, ASSAY_ERROR, ASSAY_ERROR_INPUT, message);
      return NULL;
    }

  g_autoptr (AssayInput) first = assay_fetcher_load (self, recipe->inputs[0], progress, error);
  g_autoptr (AssayInput) second =
      first != NULL && recipe->n_inputs > 1
          ? assay_fetcher_load (self, recipe->inputs[1], progress, error)
          : NULL;

  if (first == NULL || (recipe->n_inputs > 1 && second == NULL))
    return NULL;

  AssayOrder *order = assay_order_new (recipe->plugin, first, second, recipe->settings);

  assay_settings_merge (order->settings, self->overrides);
  return order;
}

static AssayResult *
compute (AssayFetcher *self, const AssayRecipe *recipe, AssayProgress *progress, GError **error)
{
  g_autoptr (AssayOrder) order = assay_fetcher_make_order (self, recipe, progress, error);

  if (order == NULL)
    return NULL;
  return assay_run_in_turn (&(AssayRequest){ order->plugin,
                                             (const AssayInput *const *) order->inputs,
                                             order->n_inputs, order->settings },
                            progress, error);
}

AssayInput *
assay_fetcher_load (AssayFetcher *self, const AssayOrigin *origin, AssayProgress *progress,
                    GError **error)
{
  g_autoptr (AssayResult) result = NULL;
  guint index = 0;

  if (g_ptr_array_find_with_equal_func (self->origins, origin, (GEqualFunc) assay_origin_equal,
                                        &index))
    return assay_input_ref (self->inputs->pdata[index]);
  if (origin->recipe != NULL && (result = compute (self, origin->recipe, progress, error)) == NULL)
    return NULL;

  AssayInput *input = assay_origin_load_with (origin, result, self->overrides, progress, error);

  if (input != NULL)
    assay_fetcher_offer (self, origin, input);
  return input;
}

static void
free_trouble (gpointer data)
{
  AssayTrouble *trouble = data;

  g_free (trouble->path);
  g_free (trouble->message);
  g_free (trouble);
}

GPtrArray *
assay_troubles_new (void)
{
  return g_ptr_array_new_with_free_func (free_trouble);
}

void
assay_troubles_add (GPtrArray *troubles, AssayTroubleKind kind, const char *path, char *message)
{
  AssayTrouble *trouble = g_new (AssayTrouble, 1);

  *trouble = (AssayTrouble){ kind, g_strdup (path), message };
  g_ptr_array_add (troubles, trouble);
}

gboolean
assay_origin_is_out_of_reach (const AssayOrigin *origin)
{
  if (origin->recipe == NULL)
    return origin->kind == ASSAY_ORIGIN_FILE && !g_file_test (origin->name, G_FILE_TEST_IS_REGULAR);
  for (guint i = 0; i < origin->recipe->n_inputs; i++)
    if (assay_origin_is_out_of_reach (origin->recipe->inputs[i]))
      return TRUE;
  return !assay_plugin_is_installed (origin->recipe->plugin);
}

/* A file that has been loaded is not read again. */
static char *
dup_checksum (const AssayFetcher *self, const char *path)
{
  for (guint i = 0; i < self->origins->len; i++)
    {
      const AssayOrigin *origin = self->origins->pdata[i];

      if (origin->kind == ASSAY_ORIGIN_FILE && g_str_equal (origin->name, path))
        return g_strdup (assay_input_get_sha256 (self->inputs->pdata[i]));
    }
  return assay_path_compute_checksum (path);
}

static void
check_file (const AssayFetcher *self, const char *path, const char *expected, GPtrArray *troubles)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *found = expected != NULL ? dup_checksum (self, path) : NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    assay_troubles_add (troubles, ASSAY_TROUBLE_MISSING, path,
                        g_strdup_printf (_ ("“%s” is missing."), name));
  else if (found != NULL && !g_str_equal (found, expected))
    assay_troubles_add (
        troubles, ASSAY_TROUBLE_CHANGED, path,
        g_strdup_printf (_ ("“%s” is not the same as when the project was saved."), name));
}

static void
check_plugins (const AssayRecipe *recipe, GHashTable *named, GPtrArray *troubles)
{
  if (recipe == NULL)
    return;
  if (!assay_plugin_is_installed (recipe->plugin)
      && g_hash_table_add (named, (gpointer) recipe->plugin))
    assay_troubles_add (troubles, ASSAY_TROUBLE_PLUGIN, NULL, describe_absence (recipe->plugin));
  for (guint i = 0; i < recipe->n_inputs; i++)
    check_plugins (recipe->inputs[i]->recipe, named, troubles);
}

GPtrArray *
assay_fetcher_find_troubles (AssayFetcher *self, const AssayProject *project,
                             AssayProgress *progress)
{
  g_autoptr (GPtrArray) files = assay_project_list_files (project);
  g_autoptr (GHashTable) named = g_hash_table_new (NULL, NULL);
  GCancellable *cancellable = assay_progress_get_cancellable (progress);
  GPtrArray *troubles = assay_troubles_new ();

  for (guint i = 0; i < files->len && !g_cancellable_is_cancelled (cancellable); i++)
    check_file (self, files->pdata[i], g_hash_table_lookup (project->checksums, files->pdata[i]),
                troubles);
  for (guint i = 0; i < project->sources->len; i++)
    check_plugins (((AssayStoredSource *) project->sources->pdata[i])->origin->recipe, named,
                   troubles);
  for (guint i = 0; i < project->runs->len; i++)
    check_plugins (((AssayStoredRun *) project->runs->pdata[i])->recipe, named, troubles);
  return troubles;
}
