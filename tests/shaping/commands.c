#include "commands.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "common/command.h"
#include "engine/result-document.h"
#include "shaping/shaping.h"

void
init_commands (int *argc, char ***argv)
{
  g_test_init (argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

static void
run_in_folder (gconstpointer test)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_data_dir (), 0700));
  g_assert_no_errno (g_chdir (g_get_user_data_dir ()));
  ((GTestFunc) test) ();
  g_assert_no_errno (g_chdir ("/"));
}

void
add_command_test (const char *path, GTestFunc test)
{
  g_test_add_data_func (path, (gconstpointer) test, run_in_folder);
}

void
write_file (const char *name, const char *content)
{
  g_assert_true (g_file_set_contents (name, content, -1, NULL));
}

static AssayResult *
try_command (const char *line, GError **error)
{
  g_autoptr (GPtrArray) inputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);
  g_autoptr (AssayJob) job = assay_job_new (0, NULL);
  g_auto (GStrv) words = NULL;

  g_test_message ("%s", line);
  g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));

  const AssayPlugin *plugin = assay_registry_find (words[0], NULL);
  const AssayOption *tables[] = { plugin->options, assay_run_get_options (),
                                  assay_input_get_options (), assay_shaping_get_options (plugin),
                                  NULL };
  g_autoptr (AssayCommand) command =
      assay_command_parse ((const char *const *) words + 1, tables, NULL);

  g_assert_nonnull (command);
  for (guint i = 0; i < command->paths->len; i++)
    {
      g_ptr_array_add (inputs,
                       assay_input_load (command->paths->pdata[i], command->settings, job, NULL));
      g_assert_nonnull (inputs->pdata[i]);
    }
  return assay_run (&(AssayRequest){ plugin, (const AssayInput *const *) inputs->pdata, inputs->len,
                                     command->settings, TRUE },
                    NULL, error);
}

AssayResult *
run_command (const char *line)
{
  g_autoptr (GError) error = NULL;
  AssayResult *result = try_command (line, &error);

  g_assert_no_error (error);
  return result;
}

void
assert_command_fails (const char *line, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (try_command (line, &error));
  assert_contains (error->message, words);
}

void
assert_column (const AssayResult *result, const char *table, const char *column, const char *cells)
{
  const AssayColumn *found =
      assay_table_find (assay_result_find_table (result, table), column, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_nonnull (found);
  for (gsize row = 0; row < assay_column_get_rows (found); row++)
    {
      g_autofree char *cell = assay_column_format_cell (found, row);

      g_string_append_printf (text, row > 0 ? " %s" : "%s", *cell != '\0' ? cell : "-");
    }
  g_assert_cmpstr (text->str, ==, cells);
}

void
assert_json_has (const AssayResult *result, const char *words)
{
  char *json;
  size_t size;
  FILE *stream = open_memstream (&json, &size);

  assay_result_write_json (result, stream);
  fclose (stream);
  assert_contains (json, words);
  free (json);
}
