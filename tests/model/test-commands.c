/* Copy as Command and chains: what a shell makes of a recipe is what the document has. */
#include <cJSON.h>
#include <string.h>

#include "base/paths.h"
#include "engine/registry.h"
#include "engine/result-document.h"
#include "model/shell.h"
#include "model/sources.h"
#include "session.h"
#include "support/tools.h"

#define HOSTILE "-a 'b' \"c\" $HOME `id` \\ ! * é;&|<>~#"

static char *
run_in_shell (const Session *self, const char *script)
{
  g_autofree char *path = g_build_filename (self->folder, "script", NULL);
  g_autofree char *programs = g_test_build_filename (G_TEST_BUILT, "..", "app", "cli", NULL);
  g_autofree char *search = g_strconcat (programs, ":", g_getenv ("PATH"), NULL);
  g_autofree char *whole = g_strconcat ("trap 'rm -rf \"$assay_work\"' EXIT\n", script, NULL);
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "PATH", search, TRUE);
  g_autofree char *errors = NULL;
  char *output = NULL;
  int status = 0;

  g_assert_true (g_utf8_validate (script, -1, NULL));
  g_assert_null (strpbrk (script, "\t\r\033"));
  g_assert_true (g_file_set_contents (path, whole, -1, NULL));
  g_assert_true (g_spawn_sync ("/", (char *[]){ (char *) "/bin/sh", path, NULL }, environment, 0,
                               NULL, NULL, &output, &errors, &status, NULL));
  if (status != 0)
    g_error ("%.2000s failed: %s", script, errors);
  return output;
}

static cJSON *
parse_result (const AssayResult *result)
{
  g_autofree char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream (&text, &size);

  assay_result_write_json (result, stream);
  fclose (stream);
  return cJSON_Parse (text);
}

/* cJSON_Compare() would pass over the last bit. */
static void
assert_same_json (const cJSON *a, const cJSON *b)
{
  g_assert_cmpint (a->type, ==, b->type);
  g_assert_cmpstr (a->string, ==, b->string);
  g_assert_cmpstr (a->valuestring, ==, b->valuestring);
  g_assert_cmpfloat (a->valuedouble, ==, b->valuedouble);
  for (a = a->child, b = b->child; a != NULL && b != NULL; a = a->next, b = b->next)
    assert_same_json (a, b);
  g_assert_true (a == NULL && b == NULL);
}

/* Gives the command of the run on show. */
static char *
check_command (Session *self)
{
  g_autoptr (AssayRecipe) recipe = assay_document_dup_recipe (self->document);
  char *command = assay_recipe_format_command (recipe);
  g_autofree char *script = g_strconcat (command, " --json", NULL);
  g_autofree char *output = run_in_shell (self, script);
  cJSON *own = parse_result (assay_document_get_result (self->document));
  cJSON *other = cJSON_Parse (output);

  g_assert_cmpint (cJSON_GetArraySize (cJSON_GetObjectItem (own, "values")), >, 0);
  assert_same_json (cJSON_GetObjectItem (own, "values"), cJSON_GetObjectItem (other, "values"));
  cJSON_Delete (own);
  cJSON_Delete (other);
  return command;
}

static void
assert_command_has (Session *self, const char *words)
{
  g_autofree char *command = check_command (self);

  if (strstr (command, words) == NULL)
    g_error ("“%s” is not in %.2000s", words, command);
}

static void
choose (Session *self, const char *plugin)
{
  assay_document_choose_plugin (self->document, assay_registry_find (plugin, NULL));
}

static void
open_text (Session *self, const char *name, const char *text, const char *option, const char *value)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autoptr (AssaySettings) reading = assay_settings_new ();

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  assay_settings_set (reading, option, value);
  assay_document_open (self->document, path, reading);
  session_settle (self);
  g_assert_null (assay_document_get_problem (self->document));
}

static void
open_example (Session *self, const char *name)
{
  assay_document_open_example (self->document, name);
  session_settle (self);
}

static const AssaySource *
open_result (Session *self, const char *name)
{
  assay_document_open_result (self->document, assay_document_get_current_run (self->document), name,
                              "Part");
  session_settle (self);
  g_assert_null (assay_document_get_problem (self->document));
  return assay_document_get_current (self->document);
}

static void
test_quoting (Session *self)
{
  g_autoptr (GString) every_byte = g_string_new (NULL);

  for (int byte = 1; byte < 256; byte++)
    g_string_append_c (every_byte, (char) byte);

  const char *words[] = { "", "plain", HOSTILE, "a\n\n", "\t7", "\\c%s\\n", every_byte->str };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    {
      g_autoptr (GString) script = g_string_new ("printf '[%s]' ");
      g_autofree char *expected = g_strdup_printf ("[%s]%s", words[i], words[i]);

      assay_shell_append_word (script, words[i]);
      g_string_append (script, "; ");
      assay_shell_append_print (script, words[i], strlen (words[i]));

      g_autofree char *output = run_in_shell (self, script->str);

      g_assert_cmpstr (output, ==, expected);
    }
}

static void
test_plain (Session *self)
{
  g_autofree char *expected = g_strdup_printf ("assay-cli regression %s --x x --y y", self->path);
  g_autoptr (AssayRecipe) recipe = assay_document_dup_recipe (self->document);
  g_autofree char *before = assay_recipe_format_command (recipe);

  g_assert_cmpstr (before, ==, expected);
  session_run (self, NULL, NULL);

  /* It is the run on show that counts, not what has been typed since. */
  session_set (self, "method", "ols");

  g_autofree char *after = check_command (self);

  g_assert_cmpstr (after, ==, expected);
}

static void
test_hostile_names (Session *self)
{
  open_text (self, HOSTILE "\n\t\xff.csv",
             "Title\n--json;\"-a 'b' $HOME `id`\n\\ é\"\n"
             "1,250;3,5\n2,5;5,75\n3;-999\n4;9,125\n5;11\n6;40\n7;15,5\n8;17,25\n9;19\n",
             "missing", "-999");
  choose (self, "regression");
  assay_document_set_definition (self->document, 0,
                                 &(AssayDefinition){ (char *) "u", (char *) "m", (char *) "0.5" });
  assay_document_set_definition (self->document, 1,
                                 &(AssayDefinition){ (char *) "v", (char *) "", (char *) "u * 3" });
  assay_document_set_shaping (self->document, "where", "-v < 0");
  assay_document_set_shaping (self->document, "exclude-rows", "6,8:8");
  assay_document_set_shaping (self->document, "with-input", "true");
  session_set (self, "x", "--json");
  session_set (self, "y", "-a 'b' $HOME `id`\n\\ é");
  session_run (self, "cutoff", "2.25");
  assert_command_has (self, " --x=--json ");
}

static void
test_many_excluded_rows (Session *self)
{
  g_autoptr (GString) text = g_string_new ("x,y\n");
  g_autoptr (GString) rows = g_string_new ("1");

  for (int row = 1; row <= 60000; row++)
    g_string_append_printf (text, "%d,%d\n", row, row % 2 * 1000 + row * 3 + row % 7);
  for (int row = 3; row <= 60000; row += 2)
    g_string_append_printf (rows, ",%d", row);
  g_assert_cmpuint (rows->len, >, 128 << 10);
  open_text (self, "long.csv", text->str, "skip", NULL);
  choose (self, "regression");
  assay_document_set_shaping (self->document, "exclude-rows", rows->str);
  session_run (self, "method", "ols");
  assert_command_has (self, "--exclude-rows @");
}

static void
test_second_input (Session *self)
{
  open_text (self, "second.csv", "w\n1,250\n2,500\n1,750\n3,125\n1,500\n", "decimal", ",");

  const AssaySource *second = assay_document_get_current (self->document);

  open_text (self, "first.csv", "v\n1.250\n2.5\n1.5\n9\n3\n2.25\n", "missing", "9");
  choose (self, "recurrence");
  assay_document_set_second (self->document, second);
  session_set (self, "cross", "w");
  session_run (self, "threshold", "0.3");
  assert_command_has (self, "--missing 9 --second-reading 'decimal=,'");

  open_text (self, "second.csv", "w\n1.5\n9\n2.25\n3\n", "decimal", NULL);
  assay_document_select (self->document,
                         assay_document_get_runs (self->document, &(guint){ 0 })[0]->source);
  session_run (self, NULL, NULL);
  assert_command_has (self, "--missing 9 --second-reading auto");
}

static void
test_paste (Session *self)
{
  assay_document_paste (self->document, "it's x\t100% \\n\r\n1\t2,5\r\n2\t4,75\r\n3\t6\r\n4\t8,5");
  session_settle (self);
  assay_document_set_shaping (self->document, "with-input", "true");

  const AssayRun *run = session_run (self, NULL, NULL);
  const AssayTable *annotated = assay_result_find_table (run->result, "annotated");

  g_assert_cmpstr (assay_column_get_text (assay_table_get_column (annotated, 1), 1), ==, "4,75");
  assert_command_has (self, "printf");
}

static void
test_examples (Session *self)
{
  static const char *const names[] = { "calibration", "grains", "logistic", "rides" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      open_example (self, names[i]);
      assert_command_has (self, names[i]);
    }
}

static void
test_beat_into_regression (Session *self)
{
  open_example (self, "reflectometer");

  const AssaySource *beat = open_result (self, "beat");

  g_assert_cmpstr (beat->title, ==, "Part of Run 1");
  g_assert_cmpstr (beat->chosen->plugin->name, ==, "regression");
  g_assert_cmpstr (session_get (self, "x"), ==, "probe");
  g_assert_cmpstr (session_get (self, "y"), ==, "beat");
  g_assert_cmpstr (session_get (self, "group"), ==, "group");
  session_run (self, NULL, NULL);
  assert_command_has (self, "/beat.csv");

  /* A third link, which tells of each group's line. */
  open_result (self, "groups");
  choose (self, "summary");
  session_run (self, NULL, NULL);
  assert_command_has (self, "/groups.csv");
}

static void
test_scores_into_cluster (Session *self)
{
  open_example (self, "leaves");

  const AssayTable *scores =
      assay_result_find_table (assay_document_get_result (self->document), "scores");
  const AssaySource *source = open_result (self, "scores");
  g_autoptr (AssayInput) again = assay_origin_load (source->origin, NULL, NULL);

  for (gsize row = 0; row < assay_table_get_rows (scores); row++)
    {
      const double score = assay_column_get_number (assay_table_get_column (scores, 1), row);

      for (int i = 0; i < 2; i++)
        g_assert_cmpfloat (
            assay_column_get_number (
                assay_table_get_column (assay_input_get_table (i ? again : source->input), 1), row),
            ==, score);
    }
  g_assert_cmpstr (source->chosen->plugin->name, ==, "cluster");
  g_assert_true (g_str_has_prefix (session_get (self, "columns"), "pc1,pc2"));
  session_run (self, "k", "3");
  assert_command_has (self, "/scores.csv");
}

static void
test_image_chain (Session *self)
{
  open_example (self, "balloons");

  const AssayNamedImage *image =
      assay_result_get_images (assay_document_get_result (self->document), &(guint){ 0 });

  g_assert_true (assay_input_get_stack (open_result (self, image->name)->input) == image->stack);
  session_run (self, NULL, NULL);
  assert_command_has (self, "example balloons");
}

static void
test_absent_part (Session *self)
{
  assay_document_open_result (self->document, session_run (self, NULL, NULL), "absent", "Absent");
  session_settle (self);
  g_assert_nonnull (strstr (assay_document_get_problem (self->document)->message, "“absent”"));
}

static void
test_german (Session *self)
{
  if (!use_german_locale ())
    return;

  g_autofree char *mark = run_in_shell (self, "locale decimal_point");

  g_assert_cmpstr (mark, ==, ",\n");
  test_beat_into_regression (self);
  assay_init_locale ();
  g_assert_cmpstr (assay_plugin_translate (NULL, "Slope"), ==, "Steigung");
  session_run (self, "cutoff", "2.25");

  g_autofree char *german = check_command (self);

  use_plain_locale ();
  assert_command_has (self, german);
  g_assert_true (use_german_locale ());
  test_hostile_names (self);
  use_plain_locale ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  session_add_test ("/command/quoting", test_quoting);
  session_add_test ("/command/plain", test_plain);
  session_add_test ("/command/hostile-names", test_hostile_names);
  session_add_test ("/command/many-excluded-rows", test_many_excluded_rows);
  session_add_test ("/command/second-input", test_second_input);
  session_add_test ("/command/paste", test_paste);
  session_add_test ("/command/examples", test_examples);
  session_add_test ("/chain/beat-into-regression", test_beat_into_regression);
  session_add_test ("/chain/scores-into-cluster", test_scores_into_cluster);
  session_add_test ("/chain/image", test_image_chain);
  session_add_test ("/chain/absent-part", test_absent_part);
  session_add_test ("/command/german", test_german);
  return g_test_run ();
}
