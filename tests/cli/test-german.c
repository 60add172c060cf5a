/* The German catalogue, and what must not change with the language. */
#include <glib/gstdio.h>
#include <libintl.h>
#include <string.h>

#include "base/paths.h"
#include "program.h"
#include "support/files.h"
#include "support/runs.h"
#include "support/tools.h"

typedef struct
{
  const char *example, *file, *words;
} Case;

static const Case cases[] = {
  { "reflectometer", "in.csv", "beat in.csv --i I --q Q --probe probe_ghz --group band" },
  { "grains", "in.csv", "cluster in.csv --k 2..4 --method fuzzy --fuzziness 1.5 --with-input" },
  { "galaxies", "in.csv",
    "correlation in.csv --random-box 348,12,-36,-22 --random-factor 1 --max 0.5 --patches 4" },
  { "balloons", "in.png", "median-filter in.png --noise 0.1" },
  { "leaves", "in.csv", "pca in.csv --scale" },
  { "lorenz", "in.csv", "recurrence in.csv --column x --rows 1:500 --dimension auto --delay auto" },
  { "calibration", "in.csv",
    "regression in.csv --x probe --y beat --group band --where 'probe > 45.5'" },
  { "leverage", "in.csv", "regression in.csv --x x --y y --bootstrap 20" },
  { "rides", "in.csv", "summary in.csv --quantiles 0.05,0.5" },
};

/* Takes out the words that are for people, and the measured times. */
static char *
read_without_messages (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = read_file (path);
  g_autoptr (GRegex) messages = g_regex_new ("^ *\"(notes|warnings|timing|size_unit)\": .*"
                                             "|^ *\"\\w+_s\": [-+.e\\d]+"
                                             "|\"(label|section)\":\"[^\"]*\""
                                             "|(?<=\"count\":[01],)\"text\":\"\\w+\"",
                                             G_REGEX_MULTILINE, 0, NULL);

  return g_regex_replace_literal (messages, text, -1, 0, "", 0, NULL);
}

static void
run_into (const Case *self, const char *folder, const char *in_report)
{
  g_autofree char *words = g_strconcat (self->words, " --threads 1 --out out --save a.assay", NULL);

  assert_run (words, 0, in_report);
  g_assert_no_errno (g_rename ("a.assay", "out/a.assay"));
  g_assert_no_errno (g_rename ("out", folder));
}

static void
test_same_files (gconstpointer data)
{
  const Case *self = data;
  g_autofree char *making = g_strjoin (" ", "example", self->example, self->file, NULL);
  guint compared = 0;

  enter_test_folder ();
  assert_run (making, 0, "Written");
  run_into (self, "english", "1 thread");
  if (!use_german_locale ())
    return;
  run_into (self, "german", "1 Thread");

  g_autoptr (GDir) folder = g_dir_open ("english", 0, NULL);

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    if (!g_str_has_suffix (name, ".png"))
      {
        g_autofree char *english = read_without_messages ("english", name);
        g_autofree char *german = read_without_messages ("german", name);

        g_assert_cmpstr (german, ==, english);
        compared++;
      }
  g_assert_cmpuint (compared, >=, 3);

  g_assert_no_errno (g_rename ("english/a.assay", "a.assay"));
  assert_run ("run a.assay --check", 0, "Lauf 1");
  use_plain_locale ();
}

static void
test_numbers_for_people (void)
{
  enter_test_folder ();
  assert_run ("example drift in.csv", 0, "Written");
  assert_run ("inspect in.csv", 0, "200,000");
  if (!use_german_locale ())
    return;
  assert_run ("inspect in.csv", 0, "200\u202f000");
  use_plain_locale ();
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* The first group of each match. */
static GPtrArray *
find_all (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GPtrArray *found = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    g_ptr_array_add (found, g_match_info_fetch (match, 1));
  g_ptr_array_sort (found, compare_texts);
  return found;
}

static void
test_flags_and_formats (void)
{
  static const char flag[] = "(--[a-z%][a-z\\d-]*)";
  const char *path = g_test_get_filename (G_TEST_DIST, "../po/de.po", NULL);
  g_autofree char *listing = run_tool ("msgcat", "--no-wrap", path, NULL);
  g_auto (GStrv) entries = g_strsplit (listing, "\n\n", -1);
  guint flags = 0;

  for (char **entry = entries; *entry != NULL; entry++)
    {
      g_auto (GStrv) sides = g_strsplit (strstr (*entry, "msgid "), "\nmsgstr", 2);
      g_autoptr (GPtrArray) english = find_all (flag, sides[0]);
      g_autoptr (GPtrArray) german = find_all (flag, sides[1]);

      g_assert_cmpstrv ((GStrv) german->pdata, (GStrv) english->pdata);
      flags += english->len;
    }
  g_assert_cmpuint (flags, >, 100);
  g_free (run_tool ("msgfmt", "--check", "--output-file=/dev/null", path, NULL));
}

/* Gives the number of mnemonics. */
static guint
assert_mnemonics_differ (const char *menu)
{
  g_autoptr (GPtrArray) labels = find_all ("translatable=\"yes\">([^<]*_[^<]*)<", menu);
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < labels->len; i++)
    {
      const char *label = dgettext (GETTEXT_PACKAGE, labels->pdata[i]);
      const char *mark = strchr (label, '_');

      if (mark == NULL
          || !g_hash_table_add (taken,
                                GUINT_TO_POINTER (g_unichar_tolower (g_utf8_get_char (mark + 1)))))
        g_error ("“%s” has no mnemonic of its own.", label);
    }
  return labels->len;
}

static void
test_mnemonics (void)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "../resources/ui", NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  guint mnemonics = 0;

  if (!use_german_locale ())
    return;
  assay_init_locale ();
  g_assert_cmpstr (dgettext (GETTEXT_PACKAGE, "_Quit"), ==, "_Beenden");
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *file = g_build_filename (path, name, NULL);
      g_autofree char *text = read_file (file);

      /* Menus come last in a file, so the first part is the widget itself. */
      g_auto (GStrv) parts = g_strsplit (text, "<menu ", -1);

      for (char **part = parts; *part != NULL; part++)
        mnemonics += assert_mnemonics_differ (*part);
    }
  g_assert_cmpuint (mnemonics, >, 50);
  use_plain_locale ();
}

int
main (int argc, char **argv)
{
  cli_test_init (&argc, &argv);
  g_test_add_func ("/german/flags-and-formats", test_flags_and_formats);
  g_test_add_func ("/german/mnemonics", test_mnemonics);
  g_test_add_func ("/german/numbers-for-people", test_numbers_for_people);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/german/same-files/", cases[i].example, NULL);

      g_test_add_data_func (path, &cases[i], test_same_files);
    }
  return g_test_run ();
}
