/* An input that is saved again, cut short or replaced while it is read. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "child.h"
#include "cli/program.h"
#include "data/file.h"
#include "support/files.h"
#include "support/runs.h"
#include "support/sanitizers.h"

#define LARGE (24 * MEBIBYTE)

/* While another program has it open to write, no lease can guard the file. */
static void
test_cut_without_lease (void)
{
  struct rlimit old;

  if (assay_test_skip_if_sanitized ())
    return;
  enter_test_folder ();

  const int writer = open ("large", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

  g_assert_cmpint (pwrite (writer, "z", 1, LARGE - 1), ==, 1);

  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayFile) file = assay_file_open ("large", job, NULL);
  g_autofree char *status = read_file ("/proc/self/statm");
  const guint64 mapped = g_ascii_strtoull (status, NULL, 10) * sysconf (_SC_PAGESIZE);

  g_assert_no_errno (getrlimit (RLIMIT_AS, &old));
  g_assert_no_errno (setrlimit (RLIMIT_AS, &(struct rlimit){ mapped + 3 * LARGE, old.rlim_max }));
  g_assert_cmpuint (assay_memory_available () / 4, <, LARGE);

  g_autoptr (GBytes) bytes = assay_file_read_all (file, job, NULL);

  g_assert_no_errno (setrlimit (RLIMIT_AS, &old));
  g_assert_no_errno (ftruncate (writer, 0));
  close (writer);
  g_assert_nonnull (bytes);
  g_assert_cmpstr ((const char *) g_bytes_get_data (bytes, NULL) + LARGE - 1, ==, "z");
  g_assert_false (assay_file_check_unchanged (file, NULL));
}

static gboolean
cut_short (const Trial *trial, GPid child)
{
  return has_computed (trial, child) && truncate ("in.csv", 1000) == 0;
}

static gboolean
save_in_place (const Trial *trial, GPid child)
{
  FILE *stream = has_computed (trial, child) ? fopen ("in.csv", "w") : NULL;

  if (stream == NULL)
    return FALSE;
  fputs ("x\n5\n", stream);
  return fclose (stream) == 0;
}

static gboolean
replace (const Trial *trial, GPid child)
{
  return has_computed (trial, child) && g_file_set_contents ("in.csv", "x\n5\n", -1, NULL);
}

/* The result is that of the old content or of the new, or else the change is told of. */
static void
test_changed_throughout (gconstpointer data)
{
  const gsize rows = 1000000;
  g_autoptr (GString) text = g_string_new ("x\n");
  guint changes = 0;

  enter_test_folder ();
  for (gsize i = 0; i < rows; i++)
    g_string_append (text, "3.000\n");
  for (Trial trial = *(const Trial *) data;; trial.seconds *= 1.5)
    {
      write_file ("in.csv", text->str);

      /* Every other time there is no lease. */
      const int writer = open ("in.csv", changes % 2 == 0 ? O_WRONLY : O_RDONLY);
      g_auto (Ending) ending = run_trial (&trial, "inspect in.csv --quiet --out o");

      close (writer);
      if (ending.status == 0)
        {
          g_autofree char *columns = read_file ("o/columns.csv");

          g_assert_true (strstr (columns, ",0,3,3,3") != NULL
                         || strstr (columns, ",0,5,5,5") != NULL);
        }
      else
        {
          g_assert_cmpint (ending.status, ==, 1);
          g_assert_true (strstr (ending.err, "has changed") != NULL
                         || strstr (ending.err, "no data") != NULL);
        }
      if (!ending.disturbed)
        break;
      changes++;
    }
  g_assert_cmpuint (changes, >, 0);
}

int
main (int argc, char **argv)
{
  static const Trial cut = { .is_due = cut_short, .seconds = 0.002 };
  static const Trial saved = { .is_due = save_in_place, .seconds = 0.002 };
  static const Trial replaced = { .is_due = replace, .seconds = 0.002 };

  cli_test_init (&argc, &argv);
  g_test_add_func ("/changed-input/cut-without-lease", test_cut_without_lease);
  g_test_add_data_func ("/changed-input/cut", &cut, test_changed_throughout);
  g_test_add_data_func ("/changed-input/saved-in-place", &saved, test_changed_throughout);
  g_test_add_data_func ("/changed-input/replaced", &replaced, test_changed_throughout);
  return g_test_run ();
}
