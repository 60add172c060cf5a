#include "engine/named-files.h"

#include "engine/option-private.h"
#include "engine/result.h"

static AssayInput *
find_read (const AssayResult *earlier, const char *path, const AssaySettings *reading)
{
  guint n = 0;
  const AssayInput *const *inputs = earlier ? assay_result_get_inputs (earlier, &n) : NULL;

  for (guint i = 0; i < n; i++)
    if (g_str_equal (assay_input_get_path (inputs[i]), path)
        && assay_settings_equal (assay_input_get_settings (inputs[i]), reading)
        && assay_input_is_current (inputs[i]))
      return assay_input_ref (inputs[i]);
  return NULL;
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

      const AssaySettings *reading = option->file_kind == ASSAY_FILE_DATA
                                         ? assay_input_get_settings (inputs->pdata[0])
                                         : defaults;
      AssayInput *input = find_read (earlier, file->path, reading);

      if (input != NULL
          && (assay_input_get_earlier (input) != NULL) != (option->file_kind == ASSAY_FILE_RESULT))
        g_clear_pointer (&input, assay_input_unref);
      if (input == NULL && option->file_kind == ASSAY_FILE_RESULT)
        input = assay_input_load_earlier (file->path, job, error);
      else if (input == NULL)
        input = assay_input_load (file->path, reading, job, error);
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
