#include "engine/named-files.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "data/input-private.h"
#include "engine/option-private.h"
#include "engine/result.h"

static gboolean
is_of_kind (const AssayInput *input, AssayFileKind kind)
{
  return (assay_input_get_earlier (input) != NULL) == (kind == ASSAY_FILE_RESULT)
         && (assay_input_get_stack (input) != NULL) == (kind == ASSAY_FILE_IMAGE);
}

static AssayInput *
load (const char *path, AssayFileKind kind, const AssaySettings *reading, AssayJob *job,
      GError **error)
{
  if (kind == ASSAY_FILE_RESULT)
    return assay_input_load_earlier (path, job, error);
  if (kind == ASSAY_FILE_IMAGE)
    return assay_input_load_image (path, job, error);

  g_autoptr (AssayInput) input = assay_input_load (path, reading, job, error);
  g_autofree char *name = g_filename_display_name (path);

  if (input == NULL || is_of_kind (input, kind))
    return g_steal_pointer (&input);
  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ ("%s is an image, not a table."), name);
  return NULL;
}

static AssayInput *
find_read (const AssayResult *earlier, const char *path, AssayFileKind kind,
           const AssaySettings *reading)
{
  guint n = 0;
  const AssayInput *const *inputs = earlier ? assay_result_get_inputs (earlier, &n) : NULL;

  for (guint i = 0; i < n; i++)
    if (g_str_equal (assay_input_get_path (inputs[i]), path) && is_of_kind (inputs[i], kind)
        && (assay_input_is_stand_in (inputs[i])
            || (assay_settings_equal (assay_input_get_settings (inputs[i]), reading)
                && assay_input_is_current (inputs[i]))))
      return assay_input_ref (inputs[i]);
  return NULL;
}

/* A word that names no file may be a slip for a keyword. */
static gboolean
check_meant_as_file (const AssayOption *option, const char *path, GError **error)
{
  if (option->choices == NULL || g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;

  g_autofree char *values = assay_option_describe_values (option);
  g_autofree char *name = g_filename_display_name (path);

  return assay_fail (error, ASSAY_ERROR_INPUT, _ ("--%s must be %s, and there is no file “%s”."),
                     option->name, values, name);
}

gboolean
assay_read_named_files (AssayArguments *arguments, GPtrArray *inputs, const AssayResult *earlier,
                        AssayJob *job, GError **error)
{
  g_autoptr (AssaySettings) defaults = assay_settings_new ();

  for (const AssayOption *option = assay_arguments_get_options (arguments); option->name != NULL;
       option++)
    {
      AssayFileArgument *file = assay_arguments_get_field (arguments, option);

      if (option->type != ASSAY_OPTION_FILE || file->path == NULL)
        continue;

      const AssaySettings *reading = option->file_kind == ASSAY_FILE_DATA && inputs->len > 0
                                         ? assay_input_get_settings (inputs->pdata[0])
                                         : defaults;
      AssayInput *input = find_read (earlier, file->path, option->file_kind, reading);

      if (input == NULL && !check_meant_as_file (option, file->path, error))
        return FALSE;
      if (input == NULL)
        input = load (file->path, option->file_kind, reading, job, error);
      if (input == NULL)
        {
          g_prefix_error (error, "--%s: ", option->name);
          return FALSE;
        }
      file->input = input;
      file->index = inputs->len;
      g_ptr_array_add (inputs, input);
    }
  return TRUE;
}
