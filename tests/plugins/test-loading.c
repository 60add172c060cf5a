/* Where assay-cli finds plugins, and what it says of those that it skips. */
#include <elf.h>
#include <string.h>
#include <unistd.h>

#include "cli/program.h"
#include "support/files.h"
#include "support/runs.h"

static GString *
read_plugin (const char *name)
{
  g_autofree char *path = g_strdup_printf ("%s/%s.so", test_folder, name);
  g_autofree char *bytes = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  return g_string_new_len (bytes, (gssize) size);
}

static void
write_bytes (const char *path, const char *bytes, gsize size)
{
  g_assert_true (
      g_file_set_contents_full (path, bytes, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

static void
copy_plugin (const char *name, const char *path)
{
  g_autoptr (GString) bytes = read_plugin (name);

  write_bytes (path, bytes->str, bytes->len);
}

static void
begin (void)
{
  enter_test_folder ();
  g_setenv ("ASSAY_PLUGIN_PATH", ".", TRUE);
  g_setenv ("XDG_DATA_HOME", g_get_user_data_dir (), TRUE);
}

/* The file is x.so, and the rest of Assay works. */
static void
assert_skipped (const char *cause)
{
  g_auto (Outcome) outcome = run ("list");

  g_assert_cmpint (outcome.status, ==, 0);
  assert_contains (outcome.out, "recurrence");
  g_assert_null (strstr (outcome.out, " listed"));
  g_assert_true (g_str_has_prefix (outcome.err, "warning: The plugin /"));
  assert_contains (outcome.err, "/x.so is skipped: ");
  assert_contains (outcome.err, cause);
  g_assert_cmpstr (strchr (outcome.err, '\n'), ==, "\n");
}

static void
test_damaged_files (void)
{
  g_autoptr (GString) whole = read_plugin ("probe");
  const gsize sizes[] = { 10, 100, 1000, 5000, whole->len / 2, whole->len - 1 };

  begin ();
  g_assert_cmpint (symlink ("gone", "x.so"), ==, 0);
  assert_skipped ("No such file");
  g_assert_cmpint (unlink ("x.so"), ==, 0);

  write_file ("x.so", "");
  assert_skipped ("not a shared library");
  write_file ("x.so", "int main;");
  assert_skipped ("not a shared library");
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      write_bytes ("x.so", whole->str, sizes[i]);
      assert_skipped ("cut short");
    }

  whole->str[offsetof (Elf64_Ehdr, e_machine)] ^= 1;
  write_bytes ("x.so", whole->str, whole->len);
  assert_skipped ("another kind of processor");
}

static void
test_mismatched_files (void)
{
  static const char *const flaws[][2] = {
    { "later-version", "for version 2 of the plugin interface, and this Assay has version 1" },
    { "stale", "another version of Assay" },
    { "missing-symbol", "undefined symbol: assay_study_foretell" },
    { "no-entry", "does not define assay_plugin_declare" },
    { "no-version", "does not define assay_plugin_version" },
    { "misdeclared", "does not call assay_analysis_define" },
  };

  begin ();
  for (gsize i = 0; i < G_N_ELEMENTS (flaws); i++)
    {
      copy_plugin (flaws[i][0], "x.so");
      assert_skipped (flaws[i][1]);
    }

  g_auto (Outcome) help = run ("--help");
  assert_contains (help.err, "x.so is skipped");
}

static void
assert_mistake (const char *mistake, const char *word, const char *cause)
{
  g_setenv ("MISTAKE", mistake, TRUE);
  g_setenv ("WORD", word, TRUE);
  assert_skipped (cause);
  g_unsetenv ("MISTAKE");
}

static void
test_declarations (void)
{
  begin ();
  copy_plugin ("misdeclared", "x.so");
  g_setenv ("MISTAKE", "none", TRUE);
  assert_run ("list", 0, "Is listed");

  assert_mistake ("name", "Two Words", "“Two Words” is not a small letter");
  assert_mistake ("name", "summary", "summary.so");
  assert_mistake ("name", "balloons", "“balloons” is taken by");
  assert_mistake ("run", "", "assay_analysis_define (misdeclared)");
  assert_mistake ("default", "6", "--k does not allow its own default, “6”");
  assert_mistake ("bounds", "", "assay_analysis_add_integer (k)");
  assert_mistake ("option", "k", "--k twice");
  assert_mistake ("option", "a=b", "“a=b” is not a small letter");
  assert_mistake ("label", "bare", "assay_analysis_add_text (bare)");
  assert_mistake ("choices", "odd", "assay_analysis_add_choice (odd)");
  assert_mistake ("domain", "assay", "assay_analysis_set_domain (assay)");
  assert_mistake ("example", "k", "sets --k to “9”");
  assert_mistake ("example", "absent", "sets --absent");
  assert_mistake ("rows", "", "assay_analysis_set_example");
}

/* Each word that `pattern` finds in the output of `command`, from the line `after` on. */
static void
assert_reserved (const char *command, const char *after, const char *pattern, const char *mistake)
{
  g_auto (Outcome) help = run (command);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  assert_contains (help.out, after);
  g_assert_true (g_regex_match (regex, strstr (help.out, after), 0, &match));
  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *word = g_match_info_fetch (match, 1);

      assert_mistake (mistake, word, "one of Assay's own");
    }
}

static void
test_own_words_are_reserved (void)
{
  begin ();
  copy_plugin ("misdeclared", "x.so");
  assert_reserved ("--help", "\nOther commands:", "^  ([a-z]+)", "name");
  assert_reserved ("summary --help", "\nDevices:", "^  --([a-z-]+)", "option");
}

static void
test_folders (void)
{
  begin ();

  g_autofree char *users = g_build_filename (g_get_user_data_dir (), "assay", "plugins", NULL);
  g_autofree char *path = g_build_filename (users, "x.so", NULL);
  g_autofree char *twice = g_strconcat ("absent::", users, ":", users, "/.", NULL);

  g_assert_cmpint (g_mkdir_with_parents (users, 0700), ==, 0);
  copy_plugin ("probe", path);
  assert_run ("list", 0, "Reports what it is given");

  copy_plugin ("probe", "first.so");
  assert_skipped ("/first.so");
  assert_run ("list", 0, "Reports what it is given");

  g_setenv ("ASSAY_PLUGIN_PATH", twice, TRUE);
  g_auto (Outcome) outcome = run ("list");
  assert_contains (outcome.out, "Reports what it is given");
  g_assert_cmpstr (outcome.err, ==, "");
}

int
main (int argc, char **argv)
{
  cli_test_init (&argc, &argv);
  g_test_add_func ("/plugins/damaged-files", test_damaged_files);
  g_test_add_func ("/plugins/mismatched-files", test_mismatched_files);
  g_test_add_func ("/plugins/declarations", test_declarations);
  g_test_add_func ("/plugins/own-words-are-reserved", test_own_words_are_reserved);
  g_test_add_func ("/plugins/folders", test_folders);
  return g_test_run ();
}
