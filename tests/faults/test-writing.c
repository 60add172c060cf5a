/* A full disk, an unwritable folder and a kill, while each kind of file is written over an old one.
 */
#include <cJSON.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "child.h"
#include "cli/program.h"
#include "data/image/write.h"
#include "support/files.h"
#include "support/images.h"
#include "support/runs.h"

#define MOST_ATTEMPTS 20

/* Each writes into the folder "o", and something else with `change`. */
typedef struct
{
  const char *name, *words, *change;
} Case;

static const Case cases[] = {
  { "tables-and-png", "regression in.csv --x x --y y --out o", "--method ols" },
  { "tsv-and-pdf", "summary in.csv --out o --table-format tsv --figure-format pdf", "--bins 7" },
  { "latex-and-svg", "summary in.csv --out o --table-format latex --figure-format svg",
    "--bins 7" },
  { "png-images", "median-filter in.png --method marginal --out o", "--noise 0.1" },
  { "tiff-images", "median-filter in.png --method marginal --image-format tiff --out o",
    "--noise 0.1" },
  { "batch", "median-filter in.png in.png --method marginal --out o", "--radius 2" },
  { "project", "summary in.csv --save o/p.assay", "--bins 7" },
};

static void
make_inputs (void)
{
  g_autoptr (GString) text = g_string_new ("x,y\n");

  enter_test_folder ();
  for (int i = 0; i < 3000; i++)
    g_string_append_printf (text, "%d,%d\n", i, i + i * i % 97);
  write_file ("in.csv", text->str);

  g_autoptr (AssayStack) image = make_random_stack ((AssayImageShape){ 400, 300, 3, 8 }, 1, 1);

  g_assert_true (assay_stack_write (image, "in.png", ASSAY_IMAGE_PNG, NULL, NULL));
}

static char *
write_old_files (const Case *self)
{
  make_inputs ();
  g_assert_no_errno (g_mkdir_with_parents ("o", 0700));

  g_auto (Ending) ending = run_trial (&(Trial){ 0 }, "%s --device cpu", self->words);

  g_assert_cmpint (ending.status, ==, 0);
  return describe_folder ("o");
}

static Ending
write_again (const Case *self, const Trial *trial)
{
  return run_trial (trial, "%s --device cpu %s", self->words, self->change);
}

static void
assert_folder_is (const char *old)
{
  g_autofree char *now = describe_folder ("o");

  g_assert_cmpstr (now, ==, old);
}

/* The room grows until all fits, so that one file after another is the one that fails. */
static void
fill_disk (const Case *self, Trial trial)
{
  g_autofree char *old = write_old_files (self);

  for (trial.file_size = 100;; trial.file_size *= 12)
    {
      g_auto (Ending) ending = write_again (self, &trial);

      if (ending.status == 0 && trial.file_size > 100)
        break;
      g_assert_cmpint (ending.status, ==, 1);
      assert_contains (ending.err, "Cannot write o/");
      assert_contains (ending.err, "File too large");
      assert_folder_is (old);
    }

  g_autofree char *new = describe_folder ("o");

  g_assert_cmpstr (new, !=, old);
  g_assert_null (strstr (new, ".assay-"));
  g_assert_null (strstr (new, ASSAY_OUTDATED_RESULT_FILE));
}

static void
test_full_disk (gconstpointer data)
{
  fill_disk (data, (Trial){ 0 });
}

static void
test_full_disk_on_nfs (gconstpointer data)
{
  fill_disk (data, (Trial){ .as_on_nfs = TRUE });
}

static void
test_unwritable (gconstpointer data)
{
  g_autofree char *old = write_old_files (data);

  g_assert_no_errno (g_chmod ("o", 0500));

  g_auto (Ending) ending = write_again (data, &(Trial){ .unprivileged = TRUE });

  g_assert_no_errno (g_chmod ("o", 0700));
  g_assert_cmpint (ending.status, ==, 1);
  assert_contains (ending.err, "Permission denied");
  assert_folder_is (old);
}

/* Whether it has a file open in "o". It is held still, so that it stays so until the signal. */
static gboolean
is_writing (const Trial *trial, GPid child)
{
  g_autofree char *folder = g_strdup_printf ("/proc/%d/fd", child);
  siginfo_t stopped;

  kill (child, SIGSTOP);
  waitid (P_PID, child, &stopped, WSTOPPED | WEXITED | WNOWAIT);

  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *target = g_file_read_link (path, NULL);

      if (target != NULL && strstr (target, "/o/") != NULL)
        return TRUE;
    }
  kill (child, SIGCONT);
  return FALSE;
}

static gboolean
has_draft (const Trial *trial, GPid child)
{
  g_autoptr (GDir) dir = g_dir_open ("o", 0, NULL);

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    if (g_str_has_prefix (name, ".assay-"))
      return TRUE;
  return FALSE;
}

/* Of a line from describe_folder(). */
static char *
get_path (const char *line)
{
  return g_strdup_printf ("o/%.*s", (int) (strrchr (line, ' ') - line), line);
}

/* Every file must have the content of one in `known`. A result's record holds times, and so only
 * has to be complete. */
static void
assert_files_are_whole (const char *now, const char *known)
{
  g_auto (GStrv) lines = g_strsplit (now, "\n", -1);

  for (char **line = lines; **line != '\0'; line++)
    {
      if (strstr (known, strrchr (*line, ' ')) != NULL)
        continue;

      g_autofree char *path = get_path (*line);
      g_autofree char *content = read_file (path);
      cJSON *record = cJSON_ParseWithOpts (content, NULL, TRUE);

      if (!cJSON_IsObject (record))
        g_error ("%s is neither an old file nor a whole new one.", path);
      cJSON_Delete (record);
    }
}

/* An old record may have been marked as outdated. */
static void
assert_no_file_is_lost (const char *old)
{
  g_auto (GStrv) lines = g_strsplit (old, "\n", -1);

  for (char **line = lines; **line != '\0'; line++)
    {
      g_autofree char *path = get_path (*line);

      if (!g_file_test (path, G_FILE_TEST_EXISTS)
          && !(g_str_equal (path, "o/" ASSAY_RESULT_FILE)
               && g_file_test ("o/" ASSAY_OUTDATED_RESULT_FILE, G_FILE_TEST_EXISTS)))
        g_error ("%s is gone.", path);
    }
}

static char *
write_new_files (const Case *self)
{
  g_free (write_old_files (self));

  g_auto (Ending) ending = write_again (self, &(Trial){ 0 });

  g_assert_cmpint (ending.status, ==, 0);
  return describe_folder ("o");
}

/* On a busy machine the signal may come only after some files have appeared. That try is repeated,
 * but must have done no harm either. */
static void
interrupt_writing (const Case *self, const Trial *trial)
{
  g_autofree char *new = write_new_files (self);
  gboolean in_time = FALSE;

  for (int attempt = 0; attempt < MOST_ATTEMPTS && !in_time; attempt++)
    {
      g_autofree char *old = write_old_files (self);
      g_auto (Ending) ending = write_again (self, trial);
      g_autofree char *now = describe_folder ("o");
      g_autofree char *known = g_strconcat (old, new, NULL);

      assert_files_are_whole (now, known);
      assert_no_file_is_lost (old);
      if (trial->signal != SIGKILL)
        g_assert_null (strstr (now, ".assay-"));
      in_time = ending.status == -trial->signal && g_str_equal (now, old);
    }
  g_assert_true (in_time);
}

static void
test_killed (gconstpointer data)
{
  interrupt_writing (data, &(Trial){ .is_due = is_writing, .signal = SIGKILL });
}

static void
test_terminated_on_nfs (gconstpointer data)
{
  interrupt_writing (data, &(Trial){ .as_on_nfs = TRUE, .is_due = has_draft, .signal = SIGTERM });
}

static gboolean
write_and_die (FILE *stream, gconstpointer data, GError **error)
{
  fputs ("half", stream);
  fflush (stream);
  return raise (SIGKILL) == 0;
}

/* A project is written too quickly to be caught from outside, and by this same function. */
static void
test_killed_in_one_file (void)
{
  int status;

  enter_test_folder ();
  g_assert_no_errno (g_mkdir ("o", 0700));
  write_file ("o/old", "old");

  g_autofree char *old = describe_folder ("o");
  const pid_t child = fork ();

  if (child == 0)
    _exit (assay_write_file ("o/old", write_and_die, NULL, NULL));
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (WIFSIGNALED (status));
  assert_folder_is (old);
}

static void
test_failure_leaves_no_folder (void)
{
  make_inputs ();

  g_auto (Ending) ending = run_trial (&(Trial){ .file_size = 5000 }, "summary in.csv --out a/b/");

  g_assert_cmpint (ending.status, ==, 1);
  g_assert_false (g_file_test ("a", G_FILE_TEST_EXISTS));
  g_assert_no_errno (g_mkdir ("a", 0700));
  assert_run ("cluster in.csv --k 5000 --out a", 1, "--k");
  g_assert_true (g_file_test ("a", G_FILE_TEST_EXISTS));
}

static void
test_runs_are_not_mixed (void)
{
  g_autofree char *old = write_old_files (&cases[0]);

  assert_run ("regression in.csv --x y --y x --out o --figure-width 20 --figure-font-size 30", 2,
              "does not fit");
  assert_folder_is (old);

  /* A batch replaces its images as it goes. */
  assert_run ("median-filter in.png in.png --method marginal --out b", 0, "");
  g_assert_no_errno (g_unlink ("b/images.csv"));
  g_assert_no_errno (g_mkdir ("b/images.csv", 0700));
  assert_run ("median-filter in.png in.png --method marginal --radius 2 --out b", 1, "images.csv");
  g_assert_false (g_file_test ("b/" ASSAY_RESULT_FILE, G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test ("b/" ASSAY_OUTDATED_RESULT_FILE, G_FILE_TEST_EXISTS));
}

static void
add_case (const char *fault, const Case *self, GTestDataFunc test)
{
  g_autofree char *path = g_strjoin ("/", "/writing", fault, self->name, NULL);

  g_test_add_data_func (path, self, test);
}

int
main (int argc, char **argv)
{
  cli_test_init (&argc, &argv);
  for (const Case *each = cases; each < cases + G_N_ELEMENTS (cases); each++)
    {
      add_case ("full-disk", each, test_full_disk);
      add_case ("unwritable", each, test_unwritable);
      if (!g_str_equal (each->name, "project"))
        add_case ("killed", each, test_killed);
    }
  add_case ("full-disk-on-nfs", &cases[0], test_full_disk_on_nfs);
  add_case ("terminated-on-nfs", &cases[0], test_terminated_on_nfs);
  g_test_add_func ("/writing/killed/one-file", test_killed_in_one_file);
  g_test_add_func ("/writing/failure-leaves-no-folder", test_failure_leaves_no_folder);
  g_test_add_func ("/writing/runs-are-not-mixed", test_runs_are_not_mixed);
  return g_test_run ();
}
