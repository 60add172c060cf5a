/* Following origins and recipes to their data. */
#include "recipe.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "data/glance.h"
#include "data/output.h"
#include "engine/background.h"
#include "engine/registry.h"

static void
keep_outcome_cb (GObject *object, GAsyncResult *outcome, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (outcome);
}

AssayResult *
assay_run_in_turn (const AssayRequest *request, AssayProgress *progress, GError **error)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GAsyncResult) outcome = NULL;

  g_main_context_push_thread_default (context);
  assay_run_async (request, progress, keep_outcome_cb, &outcome);
  while (outcome == NULL)
    g_main_context_iteration (context, TRUE);
  g_main_context_pop_thread_default (context);
  return assay_run_finish (outcome, error);
}

/* Loads the inputs and runs the analysis, with figures. */
static AssayResult *
run_recipe (const AssayRecipe *self, AssayProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) inputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);

  for (guint i = 0; i < self->n_inputs; i++)
    {
      AssayInput *input =
          assay_origin_load_with (self->inputs[i], NULL, self->settings, progress, error);

      if (input == NULL)
        return NULL;
      g_ptr_array_add (inputs, input);
    }

  const AssayRequest request = { self->plugin, (const AssayInput *const *) inputs->pdata,
                                 inputs->len, self->settings, .figures = TRUE };

  return assay_run_in_turn (&request, progress, error);
}

static AssayFile *
open_file (const AssayOrigin *self, AssayJob *job, GError **error)
{
  if (self->kind == ASSAY_ORIGIN_FILE)
    return assay_file_open (self->name, job, error);

  const gsize size = g_bytes_get_size (self->text);
  char *text = assay_alloc (size + 1, 1, _ ("the pasted text"), error);

  if (text == NULL)
    return NULL;
  if (size > 0)
    memcpy (text, g_bytes_get_data (self->text, NULL), size);
  text[size] = '\0';
  return assay_file_new_for_bytes (self->title, g_bytes_new_take (text, size));
}

/* A table goes by way of the CSV that --out would write, so that the window and a shell see the
 * same names, types and gaps. */
static AssayInput *
take_from_result (const AssayOrigin *self, const AssayResult *result, AssayJob *job,
                  AssayProgress *progress, GError **error)
{
  const AssayTable *table = assay_result_find_table (result, self->name);
  guint n_images;
  const AssayNamedImage *images = assay_result_get_images (result, &n_images);

  if (table != NULL)
    {
      GBytes *csv = assay_table_make_csv (
          table, progress != NULL ? assay_progress_get_cancellable (progress) : NULL, error);
      g_autoptr (AssayFile) file = csv != NULL ? assay_file_new_for_bytes (self->title, csv) : NULL;

      return file != NULL ? assay_input_read (file, self->reading, job, error) : NULL;
    }
  for (guint i = 0; i < n_images; i++)
    if (g_str_equal (images[i].name, self->name))
      return assay_input_new_for_stack (self->title, images[i].stack);

  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               _ ("%s: the result of %s has no table or image “%s”."), self->title,
               self->recipe->plugin->name, self->name);
  return NULL;
}

static AssayInput *
make_example (const char *name, GError **error)
{
  const AssayPlugin *plugin;
  const AssayExample *example = assay_registry_find_example (name, &plugin, error);

  return example != NULL ? assay_example_make_input (example) : NULL;
}

AssayInput *
assay_origin_load_with (const AssayOrigin *self, const AssayResult *result,
                        const AssaySettings *engine, AssayProgress *progress, GError **error)
{
  g_autoptr (AssayResult) computed = NULL;

  if (self->kind == ASSAY_ORIGIN_EXAMPLE)
    return make_example (self->name, error);
  if (self->kind == ASSAY_ORIGIN_RESULT && result == NULL)
    {
      computed = run_recipe (self->recipe, progress, error);
      if (computed == NULL)
        return NULL;
      result = computed;
    }

  g_autoptr (AssayJob) job = assay_job_new (assay_run_get_threads (engine), progress);

  if (self->kind == ASSAY_ORIGIN_FILE)
    return assay_input_load (self->name, self->reading, job, error);
  if (self->kind == ASSAY_ORIGIN_RESULT)
    return take_from_result (self, result, job, progress, error);

  g_autoptr (AssayFile) file = open_file (self, job, error);

  return file != NULL ? assay_input_read (file, self->reading, job, error) : NULL;
}

AssayInput *
assay_origin_load (const AssayOrigin *self, AssayProgress *progress, GError **error)
{
  return assay_origin_load_with (self, NULL, NULL, progress, error);
}

gboolean
assay_origin_can_glance (const AssayOrigin *self)
{
  return self->kind == ASSAY_ORIGIN_PASTE
         || (self->kind == ASSAY_ORIGIN_FILE && g_file_test (self->name, G_FILE_TEST_IS_REGULAR));
}

AssayGlance *
assay_origin_glance (const AssayOrigin *self, const AssayInput *earlier, AssayProgress *progress,
                     GError **error)
{
  g_autoptr (AssayJob) job = assay_job_new (0, progress);
  g_autoptr (AssayFile) file = open_file (self, job, error);
  const gboolean is_known =
      earlier != NULL && assay_settings_equal (assay_input_get_settings (earlier), self->reading)
      && assay_input_can_read_again (earlier);

  return file != NULL
             ? assay_glance_new (file, self->reading, is_known ? earlier : NULL, job, error)
             : NULL;
}
