#include <fcntl.h>
#include <netcdf.h>
#include <pthread.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "support.h"

#define OK(call) g_assert_cmpint (call, ==, NC_NOERR)

static int
define (int file, const char *name, nc_type type, int rank, const int *axes, const char *unit)
{
  int id;

  OK (nc_def_var (file, name, type, rank, axes, &id));
  if (unit != NULL)
    OK (nc_put_att_text (file, id, "units", strlen (unit), unit));
  return id;
}

static void
put (int file, int variable, const void *values)
{
  OK (nc_put_vara (file, variable, (size_t[]){ 0, 0 }, (size_t[]){ 2, 2 }, values));
}

static GBytes *
make_netcdf (int mode, const char *time_unit, const char *calendar)
{
  g_autofree char *path = scratch_path ("made.nc");
  int file, axes[2];

  OK (nc_create (path, mode, &file));
  OK (nc_def_dim (file, "time", NC_UNLIMITED, &axes[0]));
  OK (nc_def_dim (file, "depth", 2, &axes[1]));

  const int time = define (file, "time", NC_DOUBLE, 1, axes, time_unit);
  const int name = define (file, "name", NC_CHAR, 2, axes, NULL);
  const int air = define (file, "air", NC_SHORT, 2, axes, "K");
  const int wind = define (file, "wind", NC_FLOAT, 1, axes, NULL);

  define (file, "depth", NC_INT, 1, axes + 1, "m");
  OK (nc_put_att_text (file, time, "calendar", strlen (calendar), calendar));
  OK (nc_put_att_short (file, air, "_FillValue", NC_SHORT, 1, (short[]){ -1 }));
  OK (nc_put_att_double (file, air, "scale_factor", NC_DOUBLE, 1, (double[]){ 0.5 }));
  OK (nc_put_att_double (file, air, "add_offset", NC_DOUBLE, 1, (double[]){ 270 }));
  OK (nc_put_att_double (file, wind, "missing_value", NC_DOUBLE, 1, (double[]){ -0.1 }));
  OK (nc_enddef (file));
  put (file, time, (double[]){ 0, 36 });
  put (file, name, "abc");
  put (file, air, (short[]){ 1, -1, -2, 4 });
  put (file, wind, (float[]){ -0.1F, 2 });
  OK (nc_close (file));

  g_autoptr (GFile) made = g_file_new_for_path (path);

  return g_file_load_bytes (made, NULL, NULL, NULL);
}

static void
test_format (gconstpointer mode)
{
  g_autoptr (GBytes) bytes =
      make_netcdf (GPOINTER_TO_INT (mode), "hours since 2020-01-01", "standard");

  check_binary (bytes, "", "air_1[K]=270.5,269 | air_2[K]=_,272", NULL, 1);
  check_binary (bytes, "--variable WIND,name,time",
                "wind=_,2 | name:text=ab,c | time:time=2020-01-01T00:00:00Z,2020-01-02T12:00:00Z",
                NULL, 1);
  check_bytes (bytes, "--variable depth", "depth[m]=_,_", NULL);
  check_bytes (bytes, "--variable time,depth", NULL, "first dimension");
  check_bytes (bytes, "--variable salt", NULL, "“air”, “wind”");
}

static void
test_times (void)
{
  static const char *const cases[][4] = {
    { "ms since 1970-1-1 1:00:0.5 -1:30", "gregorian",
      "time:time=1970-01-01T02:30:00.5Z,1970-01-01T02:30:00.536Z" },
    { "days since 1582-10-04", "standard", "time:time=1582-10-14T00:00:00Z,1582-11-19T00:00:00Z" },
    { "days since 1582-10-04T00:00Z", "proleptic_gregorian",
      "time:time=1582-10-04T00:00:00Z,1582-11-09T00:00:00Z" },
    { "days since 2000-1-1", "360_day", "time[days since 2000-1-1]=0,36", "360_day" },
    { "months since 2000-1-1", "standard", "time[months since 2000-1-1]=0,36", "stays a number" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) bytes = make_netcdf (0, cases[i][0], cases[i][1]);

      check_bytes (bytes, "--variable time", cases[i][2], cases[i][3]);
    }
}

/* One variable, whose row r holds r + first. A classic file has room after its header. */
static GBytes *
make_series (int mode, const char *name, gsize rows, double first)
{
  g_autofree char *path = scratch_path ("series.nc");
  g_autofree double *values = g_new (double, rows);
  g_autoptr (GFile) made = g_file_new_for_path (path);
  int file, axis;

  for (gsize row = 0; row < rows; row++)
    values[row] = first + (double) row;
  OK (nc_create (path, mode, &file));
  OK (nc_def_dim (file, "row", rows, &axis));

  const int id = define (file, name, NC_DOUBLE, 1, &axis, NULL);

  if (mode == NC_NETCDF4)
    {
      OK (nc_def_var_chunking (file, id, NC_CHUNKED, (size_t[]){ MIN (rows, 4096) }));
      OK (nc_def_var_deflate (file, id, TRUE, TRUE, 1));
    }
  OK (nc__enddef (file, 512, 4, 0, 4));
  OK (nc_put_var_double (file, id, values));
  OK (nc_close (file));
  return g_file_load_bytes (made, NULL, NULL, NULL);
}

static void
test_cut_off_after_padding (void)
{
  g_autoptr (GBytes) bytes = make_series (0, "x", 2, 1);

  check_binary (bytes, "", "x=1,2", NULL, sizeof (double));
}

/* The library writes no such file, but other programs do. */
static void
test_long_name (void)
{
  g_autoptr (GBytes) valid = make_series (0, "abcd", 2, 1);
  gsize size;
  const char *start = g_bytes_get_data (valid, &size);
  const gssize at = (const char *) memmem (start, size, "abcd", 4) - start;
  g_autofree char *more = g_strnfill (4096, 'x');
  g_autoptr (GString) text = g_string_insert (g_string_new_len (start, (gssize) size), at, more);

  text->str[at - 2] = 4096 >> 8;

  g_autoptr (GBytes) bytes = g_bytes_new (text->str, text->len);
  check_bytes (bytes, "", NULL, "limit of 256 bytes");
}

/* Whichever word of the header is damaged, nothing is allocated by it. */
static void
test_absurd_counts (void)
{
  g_autoptr (GBytes) valid = make_netcdf (0, "s", "standard");
  const gsize size = g_bytes_get_size (valid);

  for (gsize at = 4; at < size; at += 4)
    {
      g_autofree guint8 *bytes = g_memdup2 (g_bytes_get_data (valid, NULL), size);
      g_autoptr (GError) error = NULL;

      bytes[at] = 0x7f;

      g_autoptr (AssayInput) input = read_bytes (bytes, size, "", &error);
      if (input == NULL)
        g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
    }
}

#define MANY_ROWS 200000

static void
assert_series (const AssayInput *input, gsize rows, double first)
{
  const AssayColumn *column = assay_table_get_column (assay_input_get_table (input), 0);
  g_autofree double *values = g_new (double, rows);

  g_assert_cmpuint (assay_column_get_rows (column), ==, rows);
  g_assert_true (assay_column_read (column, 0, rows, values, NULL));
  for (gsize row = 0; row < rows; row++)
    g_assert_cmpfloat (values[row], ==, first + (double) row);
}

static void
test_saved_again_while_open (void)
{
  g_autoptr (GBytes) before = make_series (NC_NETCDF4, "x", 10, 1);
  g_autoptr (GBytes) after = make_series (NC_NETCDF4, "x", MANY_ROWS, 100);
  g_autofree char *path = write_scratch ("sample.nc", before);
  g_autoptr (GError) error = NULL;
  double value;

  g_setenv ("ASSAY_STREAM", "1", TRUE);
  g_autoptr (AssayInput) old = read_path (path, "", NULL);
  g_assert_true (g_file_set_contents_full (path, g_bytes_get_data (after, NULL),
                                           (gssize) g_bytes_get_size (after),
                                           G_FILE_SET_CONTENTS_NONE, 0666, NULL));
  g_autoptr (AssayInput) new = read_path (path, "", &error);
  g_unsetenv ("ASSAY_STREAM");

  g_assert_no_error (error);
  assert_series (new, MANY_ROWS, 100);
  g_assert_false (assay_column_read (assay_table_get_column (assay_input_get_table (old), 0), 0, 1,
                                     &value, &error));
  g_assert_nonnull (strstr (error->message, "changed"));
}

static void
test_being_written (void)
{
  g_autoptr (GBytes) bytes = make_series (NC_NETCDF4, "x", 10, 1);
  g_autofree char *path = write_scratch ("sample.nc", bytes);
  g_autoptr (GError) error = NULL;
  const int writer = open (path, O_RDWR | O_CLOEXEC);

  g_assert_no_errno (flock (writer, LOCK_EX));
  g_assert_null (read_path (path, "", &error));
  g_assert_nonnull (strstr (error->message, "open for writing"));
  close (writer);
}

static gpointer
read_repeatedly (gpointer path)
{
  for (int i = 0; i < 4; i++)
    {
      g_autoptr (AssayInput) input = read_path (path, "", NULL);

      g_assert_nonnull (input);
      assert_series (input, MANY_ROWS, 1);
    }
  return NULL;
}

/* Some open or close the file while others read its streamed columns. */
static void
test_threads (void)
{
  g_autoptr (GBytes) bytes = make_series (NC_NETCDF4, "x", MANY_ROWS, 1);
  g_autofree char *path = write_scratch ("sample.nc", bytes);
  pthread_t threads[4];

  g_setenv ("ASSAY_STREAM", "1", TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_assert_cmpint (pthread_create (&threads[i], NULL, read_repeatedly, path), ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    pthread_join (threads[i], NULL);
  g_unsetenv ("ASSAY_STREAM");
}

static void
test_damaged_chunks_print_nothing (void)
{
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, 0);
      g_test_trap_assert_passed ();
      g_test_trap_assert_stderr_unmatched ("*HDF5*");
      return;
    }

  gsize size;
  char *content = g_bytes_unref_to_data (make_series (NC_NETCDF4, "x", MANY_ROWS, 1), &size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (content, size);

  memset (content + size - 200, 0xff, 100);
  check_bytes (bytes, "", NULL, "damaged");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_data_func ("/netcdf/classic", GINT_TO_POINTER (0), test_format);
  g_test_add_data_func ("/netcdf/64-bit-offset", GINT_TO_POINTER (NC_64BIT_OFFSET), test_format);
  g_test_add_data_func ("/netcdf/64-bit-data", GINT_TO_POINTER (NC_64BIT_DATA), test_format);
  g_test_add_data_func ("/netcdf/version-4", GINT_TO_POINTER (NC_NETCDF4), test_format);
  g_test_add_func ("/netcdf/times", test_times);
  g_test_add_func ("/netcdf/cut-off-after-padding", test_cut_off_after_padding);
  g_test_add_func ("/netcdf/long-name", test_long_name);
  g_test_add_func ("/netcdf/absurd-counts", test_absurd_counts);
  g_test_add_func ("/netcdf/saved-again-while-open", test_saved_again_while_open);
  g_test_add_func ("/netcdf/being-written", test_being_written);
  g_test_add_func ("/netcdf/threads", test_threads);
  g_test_add_func ("/netcdf/damaged-chunks-print-nothing", test_damaged_chunks_print_nothing);
  return g_test_run ();
}
