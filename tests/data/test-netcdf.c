#include <netcdf.h>
#include <string.h>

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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_data_func ("/netcdf/classic", GINT_TO_POINTER (0), test_format);
  g_test_add_data_func ("/netcdf/64-bit-offset", GINT_TO_POINTER (NC_64BIT_OFFSET), test_format);
  g_test_add_data_func ("/netcdf/64-bit-data", GINT_TO_POINTER (NC_64BIT_DATA), test_format);
  g_test_add_data_func ("/netcdf/version-4", GINT_TO_POINTER (NC_NETCDF4), test_format);
  g_test_add_func ("/netcdf/times", test_times);
  return g_test_run ();
}
