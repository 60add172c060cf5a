#include "engine/subject.h"

#include <glib/gi18n-lib.h>

#include "engine/batch-private.h"
#include "engine/job-private.h"
#include "engine/named-files.h"
#include "engine/result-private.h"
#include "shaping/calls.h"

struct AssaySubject
{
  const AssayPlugin *plugin;
  AssayArguments *arguments;
  GPtrArray *inputs;   /* The request's, then the files that options name. */
  AssayCall call;      /* On images. */
  ShapingCalls *calls; /* On tables. */
};

static gboolean
check_kind (const AssayPlugin *plugin, const AssayInput *input, GError **error)
{
  g_autofree char *name = g_filename_display_name (assay_input_get_path (input));

  return (assay_input_get_stack (input) != NULL) == !!plugin->takes_images
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        plugin->takes_images
                            ? _ ("%s is a table, but %s takes an image: PNG, JPEG or TIFF.")
                            : _ ("%s is an image, but %s takes a table."),
                        name, plugin->name);
}

gboolean
assay_subject_check (const AssayRequest *request, GError **error)
{
  const AssayPlugin *plugin = request->plugin;

  if (request->batch != NULL)
    return (plugin->takes_images && request->n_inputs == 0)
           || assay_fail (error, ASSAY_ERROR_USAGE, _ ("%s takes no batch of files."),
                          plugin->name);
  if (request->n_inputs == 0 && plugin->takes_images)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("%s needs an image, or a folder of them."),
                       plugin->name);
  if (request->n_inputs == 0 || request->n_inputs > plugin->max_inputs)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("%s needs an input file, and takes at most %u; it was given %u."),
                       plugin->name, plugin->max_inputs, request->n_inputs);
  for (guint i = 0; i < request->n_inputs; i++)
    if (!check_kind (plugin, request->inputs[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
start_batch (AssaySubject *self, const AssayRequest *request, AssayJob *job, GError **error)
{
  self->call.batch = assay_batch_new (request->batch, request->folder, assay_job_get_threads (job),
                                      job->progress, error);
  if (self->call.batch == NULL)
    return FALSE;
  for (guint i = 0; i < self->inputs->len; i++)
    assay_batch_protect (self->call.batch, assay_input_get_path (self->inputs->pdata[i]));
  for (guint i = 0; request->spared != NULL && i < request->spared->len; i++)
    assay_batch_protect (self->call.batch, request->spared->pdata[i]);
  return TRUE;
}

static gboolean
prepare_calls (AssaySubject *self, const AssayRequest *request, AssayJob *job, GError **error)
{
  if (!self->plugin->takes_images)
    {
      self->calls = shaping_calls_new (request, self->inputs, self->arguments, job, error);
      return self->calls != NULL;
    }

  self->call.params = assay_arguments_get (self->arguments);
  if (request->batch != NULL)
    return start_batch (self, request, job, error);
  self->call.stack = assay_input_get_stack (request->inputs[0]);
  self->call.path = assay_input_get_path (request->inputs[0]);
  return TRUE;
}

AssaySubject *
assay_subject_new (const AssayRequest *request, AssayArguments *arguments, AssayJob *job,
                   GError **error)
{
  g_autoptr (AssaySubject) self = g_new (AssaySubject, 1);

  *self = (AssaySubject){ request->plugin, arguments,
                          g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref) };
  for (guint i = 0; i < request->n_inputs; i++)
    g_ptr_array_add (self->inputs, assay_input_ref (request->inputs[i]));
  if (!assay_read_named_files (arguments, self->inputs, request->earlier, job, error)
      || !prepare_calls (self, request, job, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
assay_subject_free (AssaySubject *self)
{
  g_clear_pointer (&self->calls, shaping_calls_free);
  g_clear_pointer (&self->call.batch, assay_batch_free);
  g_clear_pointer (&self->arguments, assay_arguments_free);
  g_ptr_array_unref (self->inputs);
  g_free (self);
}

guint
assay_subject_count_calls (const AssaySubject *self)
{
  return self->calls != NULL ? shaping_calls_count (self->calls) : 1;
}

AssayCost
assay_subject_estimate (const AssaySubject *self)
{
  return self->calls != NULL ? shaping_calls_estimate (self->calls)
                             : self->plugin->estimate (&self->call);
}

gboolean
assay_subject_analyse (const AssaySubject *self, AssayJob *job, AssayResult *result, GError **error)
{
  return self->calls != NULL ? shaping_calls_run (self->calls, job, result, error)
                             : self->plugin->run (&self->call, job, result, error);
}

void
assay_result_record_inputs (AssayResult *result, const AssayInput *const *inputs, guint n,
                            gboolean are_images)
{
  gsize size = 0;

  for (guint i = 0; i < n; i++)
    g_ptr_array_add (result->inputs, assay_input_ref (inputs[i]));
  if (are_images)
    return;

  /* No field is larger than a list. */
  for (const AssayOption *option = assay_input_get_options (); option->name != NULL; option++)
    size = MAX (size, option->offset + sizeof (AssayNumbers));

  AssayArguments *reading = assay_arguments_new (
      assay_input_get_options (), size, assay_input_get_settings (inputs[0]), NULL, 0, NULL);
  if (reading != NULL)
    g_ptr_array_add (result->arguments, reading);
}

static void
add_input_warnings (AssayResult *result, const AssayInput *const *inputs, guint n)
{
  for (guint i = 0; i < n; i++)
    for (const char *const *text = assay_input_get_warnings (inputs[i]); *text != NULL; text++)
      {
        if (n > 1)
          assay_result_warn (result, "%s: %s", assay_input_get_path (inputs[i]), *text);
        else
          assay_result_warn (result, "%s", *text);
      }
}

gboolean
assay_subject_complete (AssaySubject *self, AssayResult *result, AssayJob *job, GError **error)
{
  if (self->calls == NULL)
    g_ptr_array_add (result->arguments, g_steal_pointer (&self->arguments));
  else if (!shaping_calls_complete (self->calls, result, job, error))
    return FALSE;

  /* The files of a batch are known only once it has run. */
  for (guint i = 0; self->call.batch != NULL && i < assay_batch_get_size (self->call.batch); i++)
    g_ptr_array_insert (self->inputs, (int) i, assay_batch_dup_record (self->call.batch, i));

  const AssayInput *const *inputs = (const AssayInput *const *) self->inputs->pdata;

  result->analysis = self->plugin->name;
  assay_result_record_inputs (result, inputs, self->inputs->len, self->plugin->takes_images);
  add_input_warnings (result, inputs, self->inputs->len);
  return TRUE;
}
