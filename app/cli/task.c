/* Loading files and running an analysis on them. */
#include "cli.h"
#include "engine/background.h"

static gboolean
takes_images (const Task *self)
{
  return self->plugin != NULL && self->plugin->takes_images;
}

static gboolean
is_batch (const Task *self)
{
  return takes_images (self) && assay_paths_are_batch (self->paths);
}

GPtrArray *
task_load (const Task *self, GError **error)
{
  g_autoptr (GPtrArray) inputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);

  for (guint i = 0; self->paths[i] != NULL && !is_batch (self); i++)
    {
      g_autoptr (AssaySettings) settings =
          assay_command_dup_file_settings (self->settings, i, NULL);
      AssayInput *input =
          wait_for_input (self->paths[i], settings, takes_images (self), self->quiet, error);

      if (input == NULL)
        return NULL;
      g_ptr_array_add (inputs, input);
    }

  /* A long run should not end in a folder that cannot be written. */
  if (self->folder != NULL && !output_make_folder (self->folder, error))
    return NULL;
  return g_steal_pointer (&inputs);
}

AssayRequest
task_make_request (const Task *self, const GPtrArray *inputs)
{
  if (is_batch (self))
    return (AssayRequest){ self->plugin, .settings = self->settings, .batch = self->paths,
                           .folder = self->folder };
  return (AssayRequest){ self->plugin, (const AssayInput *const *) inputs->pdata, inputs->len,
                         self->settings, .figures = self->folder != NULL };
}

AssayResult *
task_compute (const Task *self, GError **error)
{
  assay_warm_up_for (&(AssayRequest){ self->plugin, .settings = self->settings }, self->paths);

  g_autoptr (GPtrArray) inputs = task_load (self, error);

  if (inputs == NULL)
    return NULL;

  const AssayRequest request = task_make_request (self, inputs);

  return wait_for_result (&request, self->quiet, error);
}
