#include "programs.h"

#include <glib/gstdio.h>
#include <math.h>
#include <netcdf.h>
#include <string.h>
#include <sys/wait.h>

#include "support.h"
#include "support/runs.h"
#include "support/sanitizers.h"

#define OK(call) g_assert_cmpint (call, ==, NC_NOERR)

typedef struct
{
  GTestDataFunc func;
  gconstpointer data;
} Test;

static void
run_test (gconstpointer data)
{
  const Test *test = data;

  g_assert_no_errno (g_mkdir_with_parents (g_get_user_data_dir (), 0700));
  g_assert_no_errno (g_chdir (g_get_user_data_dir ()));
  test->func (test->data);
}

void
add_test (const char *path, GTestDataFunc test, gconstpointer data)
{
  g_test_add_data_func_full (path, g_memdup2 (&(Test){ test, data }, sizeof (Test)), run_test,
                             g_free);
}

/* The environment names the programs. */
static int
run (const char *start, const char *words, char **out, char **err)
{
  g_autofree char *line = g_strjoin (" ", "exec", start, words, NULL);
  int status;

  g_test_message ("%s", line);
  g_assert_true (g_spawn_sync (NULL, (char *[]){ "/bin/sh", "-c", line, NULL }, NULL,
                               G_SPAWN_DEFAULT, NULL, NULL, out, err, &status, NULL));
  g_test_message ("%s", *err);
  assay_test_assert_no_finding (*err);
  g_assert_true (WIFEXITED (status));
  return WEXITSTATUS (status);
}

static char *
must_succeed (const char *start, const char *words)
{
  g_autofree char *err = NULL;
  char *out;

  g_assert_cmpint (run (start, words, &out, &err), ==, 0);
  return out;
}

char *
run_cli (const char *words)
{
  return must_succeed ("\"$ASSAY_CLI\"", words);
}

char *
run_mpi (guint ranks, const char *words)
{
  g_autofree char *start = g_strdup_printf ("\"$LAUNCH\" %u \"$ASSAY_MPI\"", ranks);

  return must_succeed (start, words);
}

static char *
drop_what_may_differ (const char *document)
{
  g_autoptr (GRegex) pattern =
      g_regex_new ("\"timing\": .*|\"sha256\":[^,]*|\"(cli|mpi)/", 0, 0, NULL);

  return g_regex_replace_literal (pattern, document, -1, 0, "", 0, NULL);
}

static GBytes *
read_file (const char *folder, const char *name)
{
  g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);
  GBytes *bytes = g_file_load_bytes (file, NULL, NULL, NULL);

  g_assert_nonnull (bytes);
  return bytes;
}

/* These have the timing in them. */
static gboolean
may_differ (const char *name)
{
  return g_str_equal (name, "result.json") || g_str_equal (name, "images.csv");
}

static void
assert_same_files (void)
{
  g_autoptr (GDir) expected = g_dir_open ("cli", 0, NULL), written = g_dir_open ("mpi", 0, NULL);
  const char *name;

  while ((name = g_dir_read_name (expected)) != NULL)
    {
      g_autoptr (GBytes) one = read_file ("cli", name), three = read_file ("mpi", name);

      if (!may_differ (name) && !g_bytes_equal (one, three))
        g_error ("%s differs.", name);
    }
  while ((name = g_dir_read_name (written)) != NULL)
    g_assert_false (g_str_has_prefix (name, "."));
}

char *
assert_same (const char *words)
{
  g_autofree char *for_cli = g_strconcat (words, " --device cpu --json --out cli", NULL);
  g_autofree char *for_mpi = g_strconcat (words, " --device cpu --json --out mpi", NULL);
  g_autofree char *one = run_cli (for_cli);
  char *three = run_mpi (3, for_mpi);
  g_autofree char *expected = drop_what_may_differ (one), *got = drop_what_may_differ (three);

  g_assert_cmpstr (got, ==, expected);
  assert_contains (three, "\"ranks\":3");
  assert_same_files ();
  return three;
}

void
assert_fails (const char *prelude, const char *words, int status, const char *message)
{
  g_autofree char *start =
      g_strdup_printf ("\"$LAUNCH\" 3 sh -c '%s; exec \"$ASSAY_MPI\" \"$@\"' sh",
                       prelude != NULL ? prelude : "true");
  g_autofree char *out = NULL, *err = NULL;

  g_assert_cmpint (run (start, words, &out, &err), ==, status);

  const char *first = strstr (err, "assay-mpi: ");
  g_autoptr (GDir) folder = g_dir_open ("mpi", 0, NULL);

  g_assert_nonnull (first);
  g_assert_null (strstr (first + 1, "assay-mpi: "));
  assert_contains (first, message);
  g_assert_cmpstr (folder != NULL ? g_dir_read_name (folder) : NULL, ==, NULL);
}

/* Infinities fall into several shares, and what looks like a mark of gaps only into the last. */
static double
make_cell (gsize row, gsize column, gsize rows)
{
  if (column == 2 && row % 7 == 3)
    return row % 2 ? INFINITY : NAN;
  if (column == 1 && row == rows - 1)
    return -999;
  return column == 0 ? (double) row : sin ((double) (row * column)) + (double) (row % 3);
}

void
write_array (const char *path, gsize rows, gboolean fortran_order)
{
  g_autofree double *cells = g_new (double, (3 * rows));
  g_autofree char *header =
      g_strdup_printf ("{'descr': '<f8', 'fortran_order': %s, 'shape': (%zu, 3), }\n",
                       fortran_order ? "True" : "False", rows);

  for (gsize row = 0; row < rows; row++)
    for (gsize c = 0; c < 3; c++)
      cells[fortran_order ? c * rows + row : 3 * row + c] = make_cell (row, c, rows);

  g_autoptr (GBytes) bytes = make_npy (header, cells, 3 * rows * sizeof *cells);

  g_assert_true (g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                                      (gssize) g_bytes_get_size (bytes), NULL));
}

void
write_netcdf (const char *path, gsize rows, int mode, gboolean in_records)
{
  static const char unit[] = "hours since 2020-01-01";
  int file, axes[2], time, air, name, depth;

  OK (nc_create (path, mode, &file));
  OK (nc_def_dim (file, "time", in_records ? NC_UNLIMITED : rows, &axes[0]));
  OK (nc_def_dim (file, "pair", 2, &axes[1]));
  OK (nc_def_var (file, "depth", NC_FLOAT, 1, axes, &depth));
  OK (nc_def_var (file, "name", NC_CHAR, 2, axes, &name));
  OK (nc_def_var (file, "air", NC_SHORT, 2, axes, &air));
  OK (nc_def_var (file, "time", NC_INT, 1, axes, &time));
  OK (nc_put_att_text (file, time, "units", strlen (unit), unit));
  OK (nc_put_att_text (file, air, "units", 1, "K"));
  OK (nc_put_att_short (file, air, "_FillValue", NC_SHORT, 1, (short[]){ 3 }));
  OK (nc_put_att_double (file, air, "scale_factor", NC_DOUBLE, 1, (double[]){ 0.25 }));
  OK (nc_enddef (file));
  for (gsize row = 0; row < rows; row++)
    {
      const size_t start[] = { row, 0 }, count[] = { 1, 2 };

      OK (nc_put_vara (file, time, start, count, (int[]){ (int) row }));
      OK (nc_put_vara (file, air, start, count, (short[]){ (short) row, (short) (row % 5) }));
      OK (nc_put_vara (file, name, start, count, row + 1 < rows ? "a," : "é"));
      OK (nc_put_vara (file, depth, start, count, (float[]){ (float) make_cell (row, 2, rows) }));
    }
  OK (nc_close (file));
}
