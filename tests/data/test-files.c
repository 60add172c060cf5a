/* Opening, unpacking, hashing, streaming and writing files, and what inspection says of them. */
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "data/output.h"
#include "engine/result.h"
#include "support.h"

#define TEXT(literal) g_bytes_new_static (literal, sizeof (literal) - 1)

static void
check_refusal (const char *path, const char *message)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = read_path (path, "", &error);

  check_outcome (&(Sample){ .message = message }, input, error);
  g_assert_true (g_str_has_prefix (error->message, path));
}

static void
test_refusals (void)
{
  g_autofree char *absent = scratch_path ("absent.csv");
  g_autoptr (GBytes) xls = TEXT ("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
  g_autoptr (GBytes) binary = TEXT ("ab\0cd");

  check_refusal (absent, "No such file");
  check_refusal (g_get_user_cache_dir (), "folder");
  check_refusal ("scheme://nowhere.invalid/a.nc", "local files");
  check_bytes (xls, "", NULL, "Save it as xlsx");
  check_bytes (binary, "", NULL, "not a table");
}

static void
test_pipe (void)
{
  int ends[2];

  g_assert_no_errno (pipe (ends));
  g_assert_cmpint (write (ends[1], "x\n1\n", 4), ==, 4);
  close (ends[1]);

  g_autofree char *path = g_strdup_printf ("/dev/fd/%d", ends[0]);
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = read_path (path, "", &error);

  check_outcome (&(Sample){ .table = "x=1" }, input, error);
  close (ends[0]);
}

static void
test_gzip (void)
{
  g_autoptr (GBytes) text = TEXT ("1\n2\n");
  g_autoptr (GBytes) member = make_gzip (text);
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (member, 0, g_bytes_get_size (member) - 1);
  GByteArray *twice = g_byte_array_new ();

  for (int i = 0; i < 2; i++)
    g_byte_array_append (twice, g_bytes_get_data (member, NULL), g_bytes_get_size (member));

  g_autoptr (GBytes) members = g_byte_array_free_to_bytes (twice);

  check_bytes (members, "--header no", "col1=1,2,1,2", NULL);
  check_bytes (cut, "", NULL, "cut off");
}

static GBytes *
make_large_text (gsize rows)
{
  GString *text = g_string_new ("größe\n");

  for (gsize i = 0; i < rows; i++)
    g_string_append_printf (text, "%zu\u00a0\n", i);
  return g_string_free_to_bytes (text);
}

static void
test_large_text (void)
{
  const gsize rows = 700000;
  g_autoptr (GBytes) text = make_large_text (rows);
  g_autofree char *path = write_scratch ("large.csv", text);
  g_autofree char *sha256 = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, text);

  g_test_summary ("A file is mapped or, while another program has it open to write, copied.");
  for (int writer = 0; writer < 2; writer++)
    {
      FILE *stream = writer ? fopen (path, "a") : NULL;
      g_autoptr (AssayInput) input = read_path (path, "", NULL);
      const AssayColumn *column = assay_table_find (assay_input_get_table (input), " GRÖSSE", NULL);

      g_assert_cmpuint (assay_column_get_rows (column), ==, rows);
      for (gsize i = 0; i < rows; i++)
        g_assert_cmpfloat (assay_column_peek (column)[i], ==, i);
      g_assert_cmpstr (assay_input_get_sha256 (input), ==, sha256);
      g_clear_pointer (&stream, fclose);
    }
}

static void
test_cancelled (void)
{
  g_autoptr (GBytes) text = make_large_text (10);
  g_autofree char *path = write_scratch ("small.csv", text);
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (2, progress);
  g_autoptr (GError) error = NULL;

  assay_progress_cancel (progress);
  g_assert_null (assay_input_load (path, NULL, job, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_streaming (gconstpointer order)
{
  const gsize rows = 100000;
  const gboolean fortran = g_str_equal (order, "True");
  g_autofree guint32 *cells = g_new (guint32, 3 * rows);
  g_autofree double *values = g_new (double, rows);
  g_autofree char *header = g_strdup_printf ("{'descr':'<u4','fortran_order':%s,'shape':(%zu,3)}",
                                             (const char *) order, rows);
  g_autoptr (GError) error = NULL;

  for (guint32 i = 0; i < 3 * rows; i++)
    cells[fortran ? i % 3 * rows + i / 3 : i] = GUINT32_TO_LE (i);

  g_autoptr (GBytes) npy = make_npy (header, cells, 3 * rows * sizeof *cells);
  g_autofree char *path = write_scratch ("large.npy", npy);

  g_setenv ("ASSAY_STREAM", "1", TRUE);
  g_autoptr (AssayInput) input = read_path (path, "", NULL);
  g_autoptr (AssayInput) unread = read_path (path, "", NULL);
  g_unsetenv ("ASSAY_STREAM");

  for (guint trial = 0; trial < 12; trial++)
    {
      const AssayColumn *column = assay_table_get_column (assay_input_get_table (input), trial % 3);
      const gsize first = g_test_rand_int_range (0, (int) rows);
      const gsize n = g_test_rand_int_range (0, (int) (rows - first + 1));

      g_assert_null (assay_column_peek (column));
      g_assert_true (assay_column_read (column, first, n, values, NULL));
      for (gsize i = 0; i < n; i++)
        g_assert_cmpfloat (values[i], ==, 3 * (first + i) + trial % 3);
    }

  g_assert_no_errno (truncate (path, 1000));
  g_assert_false (assay_column_read (assay_table_get_column (assay_input_get_table (unread), 0), 0,
                                     1, values, &error));
  g_assert_nonnull (strstr (error->message, "large.npy: The file has changed"));
}

static void
test_inspect (void)
{
  const char *text = "# note\nx;s\n1,5;a\n;\n4,5;b\n";
  g_autoptr (AssayInput) input = read_bytes (text, strlen (text), "", NULL);
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);
  g_autoptr (AssayResult) result = assay_input_inspect (input, job, NULL);
  g_autofree char *columns = dump_table (assay_result_find_table (result, "columns"));
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr (columns, ==,
                   "name:text=x,s | type:text=number,text | unit:text=_,_ | missing=1,1 | "
                   "min=1.5,_ | max=4.5,_ | mean=3,_");
  g_assert_cmpstr (assay_result_find_value (result, "delimiter")->text, ==, ";");
  g_assert_cmpstr (assay_result_find_value (result, "decimal")->text, ==, ",");
  g_assert_cmpuint (assay_result_find_value (result, "header_line")->count, ==, 2);
  g_assert_cmpuint (assay_result_find_value (result, "first_data_line")->count, ==, 3);

  g_assert_cmpstr (
      assay_column_get_name (assay_table_find (assay_input_get_table (input), "2", NULL)), ==, "s");
  g_assert_null (assay_table_find (assay_input_get_table (input), "3", &error));
  g_assert_nonnull (strstr (error->message, "“x”, “s”"));
}

static gboolean
write_then_fail (FILE *stream, gconstpointer data, GError **error)
{
  fputs ("new", stream);
  return assay_fail (error, ASSAY_ERROR_OUTPUT, "Stopped");
}

static void
test_failed_write (void)
{
  g_autoptr (GBytes) old = TEXT ("old");
  g_autofree char *path = write_scratch ("out.csv", old);
  g_autofree char *nowhere = scratch_path ("absent/out.csv");
  g_autofree char *content = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_false (assay_write_file (path, write_then_fail, NULL, NULL));
  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "old");

  g_assert_false (assay_write_file (nowhere, write_then_fail, NULL, &error));
  g_assert_nonnull (strstr (error->message, nowhere));

  /* No draft is left beside the file. */
  g_assert_no_errno (g_unlink (path));
  g_assert_no_errno (g_rmdir (g_get_user_cache_dir ()));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/files/refusals", test_refusals);
  g_test_add_func ("/files/pipe", test_pipe);
  g_test_add_func ("/files/gzip", test_gzip);
  g_test_add_func ("/files/large-text", test_large_text);
  g_test_add_func ("/files/cancelled", test_cancelled);
  g_test_add_data_func ("/files/streaming/c-order", "False", test_streaming);
  g_test_add_data_func ("/files/streaming/fortran-order", "True", test_streaming);
  g_test_add_func ("/files/inspect", test_inspect);
  g_test_add_func ("/files/failed-write", test_failed_write);
  return g_test_run ();
}
