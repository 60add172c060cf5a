/* Disks that refuse, inputs that change under the window, and runs that ask for too much. */
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "project/project.h"
#include "steps.h"
#include "support/files.h"
#include "support/sanitizers.h"

#define FIELD                                                                                      \
  "correlation --random-box 0,10,0,10 --random-factor 1 --min 0.1 --max 2 --device cpu --threads " \
  "1"

/* Returns the old limit. */
static rlim_t
set_limit (int resource, rlim_t value)
{
  struct rlimit old;

  g_assert_no_errno (getrlimit (resource, &old));
  g_assert_no_errno (setrlimit (resource, &(struct rlimit){ value, old.rlim_max }));
  return old.rlim_cur;
}

static void
assert_banner (Fixture *fixture, const char *words)
{
  const AssayProblem *problem = assay_document_get_problem (fixture->document);

  g_assert_nonnull (problem);
  if (!gui_shows (gui_find (fixture->window, "banner"), words))
    g_error ("“%s” lacks “%s”", problem->message, words);
}

static guint
count_files (Fixture *fixture)
{
  g_autoptr (GDir) folder = g_dir_open (fixture->folder, 0, NULL);
  guint n = 0;

  while (g_dir_read_name (folder) != NULL)
    n++;
  return n;
}

static void
write_by (Fixture *fixture, const char *action, const char *path)
{
  gui_activate (fixture, action);
  gui_choose_file (path);
  WAIT_UNTIL (gui_is_enabled (fixture, "save"));
  gui_settle (fixture);
}

static const struct
{
  const char *action, *name;
} writers[] = {
  { "export-figure::png", "old.png" }, { "export-figure::svg", "old.svg" },
  { "export-figure::pdf", "old.pdf" }, { "export-table", "old.csv" },
  { "save-as", "old.assay" },
};

static void
run_without_drafts (Fixture *fixture)
{
  assay_keeper_set_draft_seconds (assay_window_get_keeper (fixture->window), 3600);
  gui_run_short_series (fixture);
}

/* A limit on the size of files makes a write fail part of the way, as a full disk does. */
static void
test_full_disk (Fixture *fixture)
{
  run_without_drafts (fixture);
  for (gsize i = 0; i < G_N_ELEMENTS (writers); i++)
    {
      g_autofree char *path = gui_write_file (fixture, writers[i].name, "old");
      const rlim_t limit = set_limit (RLIMIT_FSIZE, 16);

      write_by (fixture, writers[i].action, path);
      set_limit (RLIMIT_FSIZE, limit);

      g_autofree char *text = read_file (path);

      assert_banner (fixture, writers[i].name);
      assert_banner (fixture, "File too large");
      g_assert_cmpstr (text, ==, "old");
      g_assert_cmpuint (count_files (fixture), ==, i + 2);

      write_by (fixture, writers[i].action, path);
      g_assert_null (assay_document_get_problem (fixture->document));
    }
}

static void
test_bad_folder (Fixture *fixture)
{
  g_autofree char *blocked = gui_write_file (fixture, "blocked", "");

  run_without_drafts (fixture);
  for (gsize i = 0; i < G_N_ELEMENTS (writers); i++)
    {
      g_autofree char *path = g_build_filename (blocked, writers[i].name, NULL);

      write_by (fixture, writers[i].action, path);
      assert_banner (fixture, writers[i].name);
      assert_banner (fixture, "Not a directory");
    }
  write_by (fixture, "export-all", blocked);
  assert_banner (fixture, "blocked");
}

static void
test_failed_save_keeps_window (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "absent/study.assay");

  gui_run_short_series (fixture);
  assay_document_pin_run (fixture->document, assay_document_get_current_run (fixture->document),
                          TRUE);
  gtk_window_close (GTK_WINDOW (fixture->window));
  g_signal_emit_by_name (gui_find_button (gui_get_dialog (fixture), "Save…"), "clicked");
  gui_choose_file (path);
  WAIT_UNTIL (gui_is_enabled (fixture, "save"));
  assert_banner (fixture, "The project was not saved");
  WAIT_UNTIL (gui_has_draft_of ("short.csv"));
}

static void
run_with (Fixture *fixture, const char *option, const char *text)
{
  gui_type (fixture->window, option, text);
  gui_activate (fixture, "run");
  gui_settle (fixture);
}

static void
test_input_changes (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "short.csv");
  GtkWidget *bar = gui_find (fixture->window, "reload_bar");

  gui_run_short_series (fixture);
  g_assert_no_errno (truncate (path, 0));
  WAIT_UNTIL (gui_shows (bar, "has changed"));
  run_with (fixture, "dimension", "3");
  gui_assert_value (fixture, "vectors", "298");

  /* A reading that fails leaves the data as it was. */
  gui_activate (fixture, "read-again");
  gui_settle (fixture);
  assert_banner (fixture, "short.csv");
  run_with (fixture, "dimension", "4");
  gui_assert_value (fixture, "vectors", "297");

  gui_activate (fixture, "dismiss-reload");
  g_assert_no_errno (g_remove (path));
  WAIT_UNTIL (gui_shows (bar, "“short.csv” has been deleted"));
  g_assert_false (gui_shows (bar, "Reload"));
  run_with (fixture, "dimension", "5");
  gui_assert_value (fixture, "vectors", "296");
  g_free (gui_export (fixture, "export-table", "table.csv"));
  gui_save_as (fixture, "study.assay");
  g_assert_null (assay_document_get_problem (fixture->document));

  g_free (gui_write_series (fixture, "short.csv", 100));
  WAIT_UNTIL (gui_shows (bar, "has changed"));
  gui_activate (fixture, "read-again");
  gui_settle (fixture);
  run_with (fixture, "dimension", "2");
  gui_assert_value (fixture, "vectors", "99");
}

/* Of a thousand galaxies. */
static void
open_field (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new ("ra,dec\n");

  for (int i = 0; i < 1000; i++)
    g_string_append_printf (text, "%d.%03d,%d.%03d\n", i % 10, i * 379 % 1000, i / 100,
                            i * 617 % 1000);

  g_autofree char *path = gui_write_file (fixture, "field.csv", text->str);

  gui_launch (fixture, FIELD, path);
  gui_wait_for_run (fixture, 1);
}

static void
test_absurd_sizes (Fixture *fixture)
{
  static const char *const options[] = { "bins", "random-factor" };
  static const char *const sizes[] = { "2000000000", "1e18", "99999999999999999999999" };

  open_field (fixture);
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
        {
          run_with (fixture, options[i], sizes[k]);
          g_assert_true (gui_is_marked (fixture->window, options[i]));
          g_assert_cmpuint (assay_document_get_current_run (fixture->document)->number, ==, i + 1);
        }
      run_with (fixture, options[i], "4");
      gui_wait_for_run (fixture, i + 2);
    }
}

static void
test_out_of_memory (Fixture *fixture)
{
  if (assay_test_skip_if_sanitized ())
    return;
  open_field (fixture);

  g_autofree char *pages = read_file ("/proc/self/statm");
  const rlim_t limit = set_limit (
      RLIMIT_AS, g_ascii_strtoull (pages, NULL, 10) * sysconf (_SC_PAGESIZE) + (300 << 20));

  run_with (fixture, "random-factor", "100000");
  set_limit (RLIMIT_AS, limit);
  assert_banner (fixture, "Not enough memory");
  g_assert_nonnull (assay_document_get_result (fixture->document));
  run_with (fixture, "random-factor", "2");
  gui_wait_for_run (fixture, 2);
}

static void
reload_as (Fixture *fixture, const char *content)
{
  g_free (gui_write_file (fixture, "t.csv", content));
  gui_activate (fixture, "read-again");
  gui_settle (fixture);
}

static void
test_excluded_rows_move (Fixture *fixture)
{
  g_autofree char *path = gui_write_file (fixture, "t.csv", "x\n1\n99\n3\n");

  gui_launch (fixture, "summary --exclude-rows 2", path);
  gui_settle (fixture);
  reload_as (fixture, "x\n1\n99\n3\n4\n");
  g_assert_null (assay_document_get_problem (fixture->document));
  reload_as (fixture, "x\n1\n3\n4\n99\n5\n");
  assert_banner (fixture, "excluded rows now hold other values");
}

static void
test_foreign_endings (Fixture *fixture)
{
  run_without_drafts (fixture);

  g_autofree char *figure = gui_make_path (fixture, "figure.TIFF");
  g_autofree char *table = gui_make_path (fixture, "table.xlsx");
  g_autofree char *text = gui_make_path (fixture, "table.txt");

  write_by (fixture, "export-figure::pdf", figure);
  WAIT_UNTIL (gui_shows (gui_find (fixture->window, "banner"), ".png, .svg, .pdf"));
  write_by (fixture, "export-table", table);
  WAIT_UNTIL (gui_shows (gui_find (fixture->window, "banner"), ".csv, .tsv, .tex"));
  write_by (fixture, "export-table", text);
  WAIT_UNTIL (g_file_test (text, G_FILE_TEST_EXISTS));
  g_assert_false (g_file_test (figure, G_FILE_TEST_EXISTS)
                  || g_file_test (table, G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  signal (SIGXFSZ, SIG_IGN);
  gui_test_init (&argc, &argv);
  gui_add_test ("/mishaps/full-disk", test_full_disk);
  gui_add_test ("/mishaps/bad-folder", test_bad_folder);
  gui_add_test ("/mishaps/failed-save-keeps-window", test_failed_save_keeps_window);
  gui_add_test ("/mishaps/input-changes", test_input_changes);
  gui_add_test ("/mishaps/absurd-sizes", test_absurd_sizes);
  gui_add_test ("/mishaps/out-of-memory", test_out_of_memory);
  gui_add_test ("/mishaps/excluded-rows-move", test_excluded_rows_move);
  gui_add_test ("/mishaps/foreign-endings", test_foreign_endings);
  return g_test_run ();
}
