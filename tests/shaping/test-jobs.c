/* Four whole jobs, each of which is one command. */
#include <math.h>

#include "base/random.h"
#include "commands.h"
#include "data/calendar.h"
#include "data/output.h"

static void
write_catalogue (const char *name, const char *z_name, guint64 seed, gsize rows,
                 gboolean only_slice)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "ra,dec,%s\n", z_name);
  for (gsize row = 0; row < rows; row++)
    {
      const int z = (int) (assay_random (seed, 3 * row) % 10);

      if (!only_slice || (z >= 3 && z < 5))
        g_string_append_printf (text, "%.6f,%.6f,0.%d\n",
                                3 * assay_random_uniform (seed, 3 * row + 1),
                                3 * assay_random_uniform (seed, 3 * row + 2), z);
    }
  write_file (name, text->str);
}

static void
test_redshift_slice (void)
{
  write_catalogue ("galaxies.csv", "redshift", 1, 1000, FALSE);
  write_catalogue ("randoms.csv", "Z_SPEC", 2, 3000, FALSE);
  write_catalogue ("cut-galaxies.csv", "z", 1, 1000, TRUE);
  write_catalogue ("cut-randoms.csv", "z", 2, 3000, TRUE);

  g_autoptr (AssayResult) found =
      run_command ("correlation galaxies.csv --randoms randoms.csv --min 0.1 --max 2 --bins 5 "
                   "--where '0.3 <= z < 0.5'");
  g_autoptr (AssayResult) expected = run_command (
      "correlation cut-galaxies.csv --randoms cut-randoms.csv --min 0.1 --max 2 --bins 5");

  g_assert_cmpfloat (get_value (found, "n_randoms"), ==, get_value (expected, "n_randoms"));
  for (gsize bin = 0; bin < 5; bin++)
    for (const char *const *name = (const char *[]){ "dd", "dr", "rr", "w", NULL }; *name != NULL;
         name++)
      g_assert_cmpfloat (get_cell (found, "correlation", *name, bin), ==,
                         get_cell (expected, "correlation", *name, bin));

  g_autoptr (AssayResult) slices =
      run_command ("correlation galaxies.csv --randoms randoms.csv --min 0.1 --max 2 --bins 5 "
                   "--define 'slice=z>=0.3 and z<0.5' --group slice");
  const gsize first =
      get_cell (slices, "groups", "n_data", 0) == get_value (expected, "n_data") ? 0 : 5;
  g_assert_cmpfloat (get_cell (slices, "correlation", "w", first), ==,
                     get_cell (expected, "correlation", "w", 0));
}

static void
test_labels_beside_rows (void)
{
  g_autofree char *written = NULL;

  write_file ("birds.csv", "id,seen,length,depth,cluster\n"
                           "007,11/23/07,1.50,-2.0,\"a, \"\"b\"\"\"\n"
                           "008,11/24/07,NA,-999,\n"
                           "009,11/25/07,9.0,-2e0,=1+1\n"
                           "010,11/26/07,1.60,-2.10,NA\n"
                           "011,11/27/07,<0.1,-2,x\n"
                           "012,11/28/07,9.1,-2,x\n"
                           "013,11/29/07,9.1,-2,x\n");

  g_autoptr (AssayResult) result =
      run_command ("cluster birds.csv --columns length,depth --k 2 --missing depth=-999 "
                   "--exclude-rows 6 --with-input");
  g_autoptr (AssayTable) shown = assay_table_new ();

  assert_column (result, "annotated", "cluster_2", "1 - 2 1 - - 2");
  for (guint c = 0; c < 6; c++)
    assay_table_add (shown, assay_column_ref (assay_table_get_column (
                                assay_result_find_table (result, "annotated"), c)));
  g_assert_true (assay_table_write_csv (shown, "annotated.csv", NULL, NULL));
  g_assert_true (g_file_get_contents ("annotated.csv", &written, NULL, NULL));
  g_assert_cmpstr (written, ==,
                   "id,seen,length,depth,cluster,cluster_2\n"
                   "007,11/23/07,1.50,-2.0,\"a, \"\"b\"\"\",1\n"
                   "008,11/24/07,NA,-999,,\n"
                   "009,11/25/07,9.0,-2e0,\"'=1+1\",2\n"
                   "010,11/26/07,1.60,-2.10,NA,1\n"
                   "011,11/27/07,<0.1,-2,x,\n"
                   "012,11/28/07,9.1,-2,x,\n"
                   "013,11/29/07,9.1,-2,x,2\n");
}

/* Twice a day for three years: a cycle by the calendar, and on top of it −1, 0 or 1 by the year. */
static void
write_weather (void)
{
  g_autoptr (GString) text = g_string_new ("year,month,day,hour,temperature\n");
  AssayDate date;

  for (gint64 half = 2 * assay_date_to_days (2011, 1, 1);
       half < 2 * assay_date_to_days (2014, 1, 1); half++)
    {
      assay_time_to_date ((double) half * ASSAY_SECONDS_PER_DAY / 2, &date);
      g_string_append_printf (text, "%d,%d,%d,%d,%d\n", date.year, date.month, date.day, date.hour,
                              7 * date.month + date.day * date.day % 11 + date.hour
                                  + (date.year - 2012) * (date.hour > 0));
    }
  write_file ("weather.csv", text->str);
}

#define WEATHER                                                                                    \
  "recurrence weather.csv --column temperature --time year,month,day,hour --deseason calendar "    \
  "--threshold 0.5 "

static void
test_years_of_weather (void)
{
  guint n;

  write_weather ();

  g_autoptr (AssayResult) years = run_command (WEATHER "--group year");
  g_autoptr (AssayResult) windows =
      run_command (WEATHER "--window 732 --where 'year(time) > 2011' --step 730");

  /* What is left alternates in the outer years, and is nothing in the middle one. */
  assert_column (years, "groups", "group", "2011 2012 2013");
  assert_column (years, "groups", "vectors", "730 732 730");
  assert_column (years, "groups", "RR", "0.5 1 0.5");
  assay_figure_get_panels (find_figure (years, "plot"), &n);
  g_assert_cmpuint (n, ==, 3);
  assay_figure_get_panels (find_figure (years, "lags"), &n);
  g_assert_cmpuint (n, ==, 1);

  assert_column (windows, "windows", "first_row", "731 1461");
  assert_column (windows, "windows", "first_time", "2012-01-01T00:00:00Z 2012-12-31T00:00:00Z");
  g_assert_cmpint (assay_figure_get_axes (find_figure (windows, "windows"), &n)->scale, ==,
                   ASSAY_SCALE_TIME);
}

static void
test_fit_in_another_unit (void)
{
  guint n;

  write_file ("beat.csv", "probe,beat\n40,10e6\n41,12e6\n42,14e6\n43,90e6\n44,18e6\n45,20e6\n");

  g_autoptr (AssayResult) result =
      run_command ("regression beat.csv --define 'f[MHz]=beat/1e6' --x probe --y f");
  const AssayFigure *figure = find_figure (result, "fit");
  const AssayAxis *y =
      &assay_figure_get_axes (figure, &n)[assay_figure_get_panels (figure, &n)->y_axis];

  g_assert_cmpfloat (get_value (result, "slope"), ==, 2);
  g_assert_cmpstr (y->unit, ==, "MHz");
}

int
main (int argc, char **argv)
{
  init_commands (&argc, &argv);
  add_command_test ("/jobs/years-of-weather", test_years_of_weather);
  add_command_test ("/jobs/fit-in-another-unit", test_fit_in_another_unit);
  add_command_test ("/jobs/redshift-slice", test_redshift_slice);
  add_command_test ("/jobs/labels-beside-rows", test_labels_beside_rows);
  return g_test_run ();
}
