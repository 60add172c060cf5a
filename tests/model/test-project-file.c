/* Reading and writing .assay files. */
#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "model/project/links.h"
#include "projects.h"

static void
must_save (AssayProject *project, const char *path)
{
  g_autoptr (GError) error = NULL;

  assay_project_save (project, path, &error);
  g_assert_no_error (error);
}

static void
assert_refused_with (const char *path, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (assay_project_load (path, &error));
  assert_contains (error->message, path);
  assert_contains (error->message, words);
}

/* Every release must pass this as it stands: the sample is never written anew. */
static void
test_format_1 (void)
{
  copy_sample ();

  g_autoptr (AssayProject) project = must_load (SAMPLE);
  g_autofree char *line = g_canonicalize_filename ("work/line.csv", NULL);
  g_autofree char *starts = g_canonicalize_filename ("work/starts.csv", NULL);
  g_autofree char *checksum = assay_path_compute_checksum (line);
  const AssayStoredSource *first = assay_project_find_source (project, 1);
  const AssayStoredRun *fit = assay_project_find_run (project, 1);
  const AssayRecipe *clusters = assay_project_find_run (project, 4)->recipe;

  g_assert_cmpuint (project->sources->len, ==, 4);
  g_assert_cmpuint (project->runs->len, ==, 5);
  g_assert_cmpstr (first->origin->name, ==, line);
  g_assert_cmpstr (g_hash_table_lookup (project->checksums, line), ==, checksum);
  g_assert_cmpstr (assay_settings_get (first->origin->reading, "missing"), ==, "-999");
  g_assert_cmpstr (assay_settings_get (first->shaping, "exclude-rows"), ==, "5,30");
  g_assert_cmpstr (((AssayDefinition *) first->definitions->pdata[0])->unit, ==, "µm");
  g_assert_cmpstr (first->selection_text, ==, "3,7:9");
  g_assert_cmpstr (assay_settings_get (g_hash_table_lookup (first->styles, "fit"), "title"), ==,
                   "Calibration");
  g_assert_cmpuint (first->run, ==, 2);
  g_assert_cmpstr (fit->name, ==, "All rows");
  g_assert_true (fit->pinned);
  g_assert_cmpfloat_with_epsilon (get_value (fit->digest, "slope"), 1.94, 0.01);
  g_assert_cmpstr (assay_settings_get (clusters->settings, "init"), ==, starts);
  g_assert_cmpstr (clusters->inputs[0]->recipe->plugin->name, ==, "pca");
  g_assert_cmpint (clusters->inputs[0]->recipe->inputs[0]->kind, ==, ASSAY_ORIGIN_PASTE);
  g_assert_cmpstr (assay_settings_get (project->engine, "seed"), ==, "18446744073709551615");
  g_assert_cmpstr (assay_settings_get (project->view, "page"), ==, "tables");
}

static void
test_numbers_are_exact (void)
{
  static const double numbers[] = { 0.1 + 0.2,          -0.0,     5e-324,   G_MAXDOUBLE,
                                    5000000000000001.0, INFINITY, -INFINITY };
  static const guint64 counts[] = { 0, 5000000000000001, 9007199254740993, G_MAXUINT64 };

  copy_sample ();

  g_autoptr (AssayProject) project = must_load (SAMPLE);
  AssayResult *digest = assay_project_find_run (project, 1)->digest;

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    assay_result_add_number (digest, "n", NULL, numbers[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    assay_result_add_count (digest, "c", NULL, counts[i]);
  for (int i = 0; i < 2000; i++)
    assay_result_add_number (digest, "r", NULL,
                             ldexp (g_test_rand_double (), g_test_rand_int_range (-1070, 1020)));
  assay_result_add_number (digest, "undefined", "Undefined", NAN);
  assay_result_add_boolean (digest, "flag", "Flag", TRUE);
  assay_result_add_text (digest, "text", NULL, "a \"b\" \\u0000 \n\t<ü>");
  must_save (project, "work/copy.assay");

  g_autoptr (AssayProject) copy = must_load ("work/copy.assay");
  guint n = 0, n_read = 0;
  const AssayValue *values = assay_result_get_values (digest, &n);
  const AssayValue *read =
      assay_result_get_values (assay_project_find_run (copy, 1)->digest, &n_read);

  g_assert_cmpuint (n_read, ==, n);
  for (guint i = 0; i < n; i++)
    {
      g_assert_cmpint (read[i].kind, ==, values[i].kind);
      g_assert_cmpmem (&read[i].number, sizeof (double), &values[i].number, sizeof (double));
      g_assert_cmpuint (read[i].count, ==, values[i].count);
      g_assert_cmpstr (read[i].text, ==, values[i].text);
      g_assert_cmpstr (read[i].label, ==, values[i].label);
      g_assert_cmpint (read[i].is_boolean, ==, values[i].is_boolean);
    }
}

static AssayProject *
make_project (const AssayOrigin *fields)
{
  g_autoptr (AssayOrigin) origin = assay_origin_new (fields);
  AssayProject *project = assay_project_new ();

  assay_project_add_source (project, &(AssayStoredSource){ .id = 1, .origin = origin });
  return project;
}

static void
test_any_bytes (void)
{
  g_autoptr (GBytes) text = g_bytes_new_static ("a\0b%41\xff\n", 8);
  g_autoptr (AssayProject) project =
      make_project (&(AssayOrigin){ ASSAY_ORIGIN_PASTE, .text = text });

  assay_settings_set (project->engine, "odd", "caf\xe9 100%");
  must_save (project, "p.assay");

  g_autofree char *json = read_file ("p.assay");
  g_autoptr (AssayProject) copy = must_load ("p.assay");

  g_assert_true (g_utf8_validate (json, -1, NULL));
  g_assert_true (g_bytes_equal (assay_project_find_source (copy, 1)->origin->text, text));
  g_assert_true (assay_settings_equal (copy->engine, project->engine));
}

static void
assert_stored_as (const char *input, const char *path, const char *expected)
{
  g_autoptr (AssayProject) project =
      make_project (&(AssayOrigin){ ASSAY_ORIGIN_FILE, .name = input });
  g_autofree char *entry = g_strdup_printf ("{\"path\":\"%s\"", expected);

  write_file (input, "x\n1\n");
  must_save (project, path);

  g_autofree char *json = read_file (path);

  assert_contains (json, entry);
}

static void
test_paths (void)
{
  g_assert_no_errno (g_mkdir_with_parents ("store/deep", 0700));
  g_assert_no_errno (g_mkdir ("workshop", 0700));
  g_assert_no_errno (symlink ("../store", "work/data"));
  g_assert_no_errno (symlink ("store/deep", "shortcut"));

  assert_stored_as ("workshop/a.csv", "work/p.assay", "../workshop/a.csv");
  assert_stored_as ("work/data/a.csv", "work/p.assay", "data/a.csv");
  assert_stored_as ("shortcut/a.csv", "store/deep/p.assay", "a.csv");
  assert_stored_as ("work/a.csv", "shortcut/p.assay", "../../work/a.csv");

  /* What lies outside the folder is found where it was, when the folder moves without it. */
  g_assert_no_errno (g_rename ("store/deep", "deep"));

  g_autoptr (AssayProject) moved = must_load ("deep/p.assay");
  g_autofree char *expected = g_canonicalize_filename ("work/a.csv", NULL);

  g_assert_cmpstr (assay_project_find_source (moved, 1)->origin->name, ==, expected);
}

static void
test_link_and_permissions (void)
{
  GStatBuf status;

  copy_sample ();
  g_assert_no_errno (g_chmod (SAMPLE, 0640));
  g_assert_no_errno (symlink (SAMPLE, "link.assay"));

  g_autoptr (AssayProject) project = must_load ("link.assay");

  assay_settings_set (project->engine, "threads", "3");
  must_save (project, "link.assay");

  g_autofree char *json = read_file (SAMPLE);

  g_assert_true (g_file_test ("link.assay", G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno (g_stat (SAMPLE, &status));
  g_assert_cmpint (status.st_mode & 0777, ==, 0640);
  assert_contains (json, "\"threads\":\"3\"");
  assert_contains (json, "{\"path\":\"line.csv\"");
}

static void
assert_not_saved (AssayProject *project, const char *path, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (assay_project_save (project, path, &error));
  assert_contains (error->message, words);
}

static void
test_failure_loses_nothing (void)
{
  struct rlimit old;

  copy_sample ();
  g_assert_no_errno (link ("work/starts.csv", "alias.assay"));

  g_autoptr (AssayProject) project = must_load (SAMPLE);
  g_autofree char *before = read_file (SAMPLE);

  assert_not_saved (project, "alias.assay", "never overwritten");
  assert_not_saved (project, "work/line.csv/p.assay", "Not a directory");
  assert_not_saved (project, "absent/p.assay", "No such file");
  assert_not_saved (project, "work", "Is a directory");

  /* A limit on the size of files stands for a full disk. */
  signal (SIGXFSZ, SIG_IGN);
  g_assert_no_errno (getrlimit (RLIMIT_FSIZE, &old));
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 5000, old.rlim_max }));

  g_autoptr (GError) error = NULL;

  assay_project_save (project, SAMPLE, &error);
  g_assert_no_errno (setrlimit (RLIMIT_FSIZE, &old));
  assert_contains (error->message, "File too large");

  g_autofree char *after = read_file (SAMPLE);
  g_autoptr (GDir) folder = g_dir_open ("work", 0, NULL);

  g_assert_cmpstr (after, ==, before);
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    g_assert_cmpint (name[0], !=, '.');
}

static void
test_damage_is_named (void)
{
  static const char *const cases[][3] = {
    { "\"version\": 1", "\"version\": 2", "has format 2 and was written by Assay 0.1.0" },
    { "\"version\": 1", "\"version\": 1.5", "“version”" },
    { "assay-project", "other", "not an Assay project" },
    { "\"runs\"", "\"Runs\"", "“runs” is missing" },
    { "\"pinned\": true", "\"pinned\": 1", "“runs[0].pinned”" },
    { "\"number\": 2,", "\"number\": 1,", "“runs[1].number”" },
    { "\"number\": 5,", "\"number\": 1e300,", "“runs[4].number”" },
    { "\"id\": 2,", "\"id\": 1,", "“sources[1].id”" },
    { "\"source\": 1,", "\"source\": 9,", "“runs[0].source”" },
    { "\"source\": 1,", "\"source\": 1, \"second\": 2,", "“runs[0].second”" },
    { "\"run\": 2,", "\"run\": 3,", "“sources[0].run”" },
    { "\"inputs\": [1]", "\"inputs\": [2]", "“inputs[2].inputs[0]”" }, /* A cycle. */
    { "\"inputs\": [1]", "\"inputs\": [1,1,1]", "“inputs[2].inputs”" },
    { "\"sha256\":\"", "\"sha256\":\"x", "“files[0].sha256”" },
    { "All rows", "All\\u0000rows", "damaged at line" },
    { "All rows", "All \xff rows", "damaged at line" },
    { "\"format\":", "\"format\"", "damaged at line 2." },
    { "\n}\n", "\n} {}\n", "damaged at line" },
    { "\n}\n", "\n", "ends too early" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      copy_sample ();
      replace_in_file (SAMPLE, cases[i][0], cases[i][1]);
      assert_refused_with (SAMPLE, cases[i][2]);
    }
  write_file (SAMPLE, "");
  assert_refused_with (SAMPLE, "empty");
  write_file (SAMPLE, "x,y\n1,2\n");
  assert_refused_with (SAMPLE, "not an Assay project");
}

static void
test_absurd_sizes (void)
{
  g_autofree char *brackets = g_strnfill (1000000, '[');
  g_autofree char *deep = g_strconcat ("{\"format\":", brackets, NULL);
  g_autoptr (GString) doubling =
      g_string_new ("{\"format\":\"assay-project\",\"version\":1,\"files\":[],\"sources\":[],"
                    "\"runs\":[],\"inputs\":[{\"kind\":\"example\",\"name\":\"a\"}");

  write_file ("deep.assay", deep);
  assert_refused_with ("deep.assay", "damaged at line 1");

  /* Following this chain would take 2^60 steps. */
  for (int i = 0; i < 60; i++)
    g_string_append_printf (
        doubling, ",{\"kind\":\"result\",\"name\":\"a\",\"analysis\":\"b\",\"inputs\":[%d,%d]}", i,
        i);
  write_file ("doubling.assay", g_string_append (doubling, "]}")->str);
  assert_refused_with ("doubling.assay", "“inputs[9].inputs”");
}

static void
test_other_editors (void)
{
  gsize size = 0;

  copy_sample ();
  replace_in_file (SAMPLE, "\n", "\r\n");
  replace_in_file (SAMPLE, "{\r\n  \"format\"", "\xef\xbb\xbf{\r\n  \"unknown\": [1], \"format\"");

  g_autofree char *text = read_file (SAMPLE);
  g_autofree char *wide = g_convert (text, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);

  g_assert_true (g_file_set_contents ("work/wide.assay", wide, (gssize) size, NULL));

  g_autoptr (AssayProject) marked = must_load (SAMPLE), recoded = must_load ("work/wide.assay");

  g_assert_cmpuint (marked->runs->len, ==, 5);
  g_assert_cmpuint (recoded->runs->len, ==, 5);
}

/* Most changes keep to the syntax, so that they get past the parser. */
static void
mutate (GString *text, GRand *random)
{
  static const char *const values[] = { "null",
                                        "true",
                                        "-1",
                                        "0",
                                        "1",
                                        "2",
                                        "3",
                                        "1e99",
                                        "\"\"",
                                        "\"x\"",
                                        "[]",
                                        "[[]]",
                                        "{}",
                                        "{\"file\":1}",
                                        "{\"bytes\":\"%ff\"}" };
  const int kind = g_rand_int_range (random, 0, 10);

  /* The long lists of values would get nearly all of the changes. */
  const char *end = kind % 2 == 0 ? strstr (text->str, "\"values\"") : NULL;
  const int at = g_rand_int_range (random, 0, end != NULL ? end - text->str : (gssize) text->len);
  const char *colon = strstr (text->str + at, "\":");

  if (kind == 0 || colon == NULL)
    text->str[at] = (char) g_rand_int_range (random, 1, 256);
  else if (kind == 1)
    g_string_erase (text, at, MIN ((gssize) text->len - at, 40));
  else
    {
      /* The old value stays, under a key that means nothing. */
      g_autofree char *insert =
          kind < 4 ? g_strdup ("_")
                   : g_strdup_printf ("\":%s,\"_",
                                      values[g_rand_int_range (random, 0, G_N_ELEMENTS (values))]);

      g_string_insert (text, colon - text->str, insert);
    }
}

static void
test_mutations (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint opened = 0, refused = 0;

  copy_sample ();

  g_autofree char *sample = read_file (SAMPLE);

  for (int i = 0; i < (g_test_thorough () ? 20000 : 250); i++)
    {
      g_autoptr (GString) text = g_string_new (sample);
      g_autoptr (GError) error = NULL;

      for (int k = i % 4 == 0 ? 2 : 0; k >= 0; k--)
        mutate (text, random);
      write_file (SAMPLE, text->str);

      g_autoptr (AssayProject) project = assay_project_load (SAMPLE, &error);

      if (project == NULL)
        {
          g_assert_true (g_utf8_validate (error->message, -1, NULL));
          refused++;
          continue;
        }

      /* Whatever is read must also open, and be saved as a project that is read again. */
      g_auto (Kept) kept = kept_open (SAMPLE);
      g_autoptr (AssayProject) captured = assay_keeper_capture (kept.keeper);

      assay_project_save_draft (captured, "work/again.assay", &error);
      g_assert_no_error (error);

      g_autoptr (AssayProject) again = must_load ("work/again.assay");

      g_assert_cmpuint (again->sources->len, ==, project->sources->len);
      g_assert_cmpuint (again->runs->len, >=, project->runs->len);
      opened++;
    }
  g_assert_cmpuint (MIN (opened, refused), >, 20);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  projects_add_test ("/project-file/format-1", test_format_1);
  projects_add_test ("/project-file/numbers-are-exact", test_numbers_are_exact);
  projects_add_test ("/project-file/any-bytes", test_any_bytes);
  projects_add_test ("/project-file/paths", test_paths);
  projects_add_test ("/project-file/link-and-permissions", test_link_and_permissions);
  projects_add_test ("/project-file/failure-loses-nothing", test_failure_loses_nothing);
  projects_add_test ("/project-file/damage-is-named", test_damage_is_named);
  projects_add_test ("/project-file/absurd-sizes", test_absurd_sizes);
  projects_add_test ("/project-file/other-editors", test_other_editors);
  projects_add_test ("/project-file/mutations", test_mutations);
  return g_test_run ();
}
