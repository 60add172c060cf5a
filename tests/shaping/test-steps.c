/* Each option of shaping, through analyses that know nothing of it. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "common/export.h"
#include "shaping/shaping.h"

static void
write_points (void)
{
  write_file ("in.csv",
              "site,x,y\n"
              "a,1,2\nb,1,10\na,2,4\nb,2,20\n,3,0\na,3,6\nb,3,30\na,4,80\nc,5,5\nb,4,\na,5,10\n");
}

static void
test_cut (void)
{
  write_points ();
  write_file ("rows.txt", "\xef\xbb\xbf"
                          "1\r\n8:9\r\n");

  g_autoptr (AssayResult) cut =
      run_command ("regression in.csv --x x --y y --where \"site == 'a'\"");
  g_autoptr (AssayResult) both = run_command (
      "regression in.csv --x x --y y --method ols --where 'x > 1' --exclude-rows @rows.txt");

  g_assert_cmpfloat (get_value (cut, "slope"), ==, 2);
  assert_column (cut, "points", "row", "1 3 6 8 11");
  assert_column (cut, "outliers", "row", "8");
  assert_json_has (cut, "\"rows\":11,\"rows_dropped\":0,\"rows_filtered\":6");
  assert_json_has (cut, "\"where\":\"site == 'a'\"");
  assert_column (both, "points", "row", "3 4 5 6 7 11");
  assert_json_has (both, "\"rows_dropped\":1,\"rows_filtered\":4");

  assert_command_fails ("summary in.csv --where 'x > 9'", "--where leaves no rows of the 11");
  assert_command_fails ("summary in.csv --exclude-rows 1:11", "--exclude-rows leaves no rows");
  assert_command_fails ("summary in.csv --exclude-rows 3,12", "only 11");
  assert_command_fails ("summary in.csv --exclude-rows 3-5", "“3-5”");
  assert_command_fails ("summary in.csv --exclude-rows 0", "from 1");
  assert_command_fails ("summary in.csv --exclude-rows @absent", "absent");
  assert_command_fails ("summary in.csv --where 'z > 1'", "“site”, “x”, “y”");
}

static void
test_row_list_is_an_input (void)
{
  write_points ();
  write_file ("rows.txt", "3\n");

  g_autoptr (AssayResult) result = run_command ("summary in.csv --exclude-rows @rows.txt");

  assert_json_has (result, "\"path\":\"rows.txt\",\"sha256\":\"1121cfccd5913f0a63fec40a6ffd44ea");
  g_assert_false (assay_export_check_path (result, "rows.txt", NULL));
}

/* The column z has floats, and id integers that no double holds. */
static void
write_catalogue (void)
{
  static const float z[] = { 0.1F, 0.3F, 0.7F, -0.7F };
  static const char header[] =
      "{'descr': [('z', '<f4'), ('id', '<i8')], 'fortran_order': False, 'shape': (4,)}\n";
  FILE *stream = fopen ("in.npy", "wb");

  fprintf (stream, "\x93NUMPY%c%c%c%c%s", 1, 0, (int) strlen (header), 0, header);
  for (int row = 0; row < 4; row++)
    {
      fwrite (&z[row], sizeof *z, 1, stream);
      fwrite (&(gint64){ row < 3 ? 5853498713190525697 + row : -1 }, sizeof (gint64), 1, stream);
    }
  g_assert_no_errno (fclose (stream));
}

static void
test_binary_numbers (void)
{
  static const char *const cuts[][2] = {
    { "z >= 0.7", "0.7" },           { "0.1 < z <= 0.3", "0.3" }, { "z == -0.7", "-0.7" },
    { "abs(z) >= 0.7", "0.7 -0.7" }, { "z > 0.3", "0.7" },
  };

  write_catalogue ();
  for (gsize i = 0; i < G_N_ELEMENTS (cuts); i++)
    {
      g_autofree char *line =
          g_strdup_printf ("summary in.npy --missing z=9 --group z --where '%s'", cuts[i][0]);
      g_autoptr (AssayResult) result = run_command (line);

      assert_column (result, "groups", "group", cuts[i][1]);
    }

  g_autoptr (AssayResult) result = run_command ("cluster in.npy --columns z --k 2 --with-input");
  assert_column (result, "annotated", "id",
                 "5853498713190525697 5853498713190525698 5853498713190525699 -1");
}

static void
test_define (void)
{
  write_points ();

  g_autoptr (AssayResult) result =
      run_command ("summary in.csv --define 'a b [m/s] = x*2' --define 'x=`A B`+1' --where 'x==3' "
                   "--columns 'a b,x'");

  assert_column (result, "columns", "mean", "2 3");
  assert_json_has (result, "\"define\":[\"a b [m/s] = x*2\",\"x=`A B`+1\"]");
  assert_json_has (result, "takes the place");
  assert_command_fails ("summary in.csv --define x*2", "NAME=EXPRESSION");
  assert_command_fails ("summary in.csv --define x==2", "NAME=EXPRESSION");
  assert_command_fails ("summary in.csv --define =2", "NAME=EXPRESSION");
  assert_command_fails ("summary in.csv --define 'u=x+'", "--define: At character 5, “u=x+▸”");
}

static void
test_missing_in_one_column (void)
{
  write_file ("in.csv", "a,b,c,d\n0,0,ND,0\n1,1,ND,ND\n-99.0,-99,3,0\n2,2,4,x\n");

  g_autoptr (AssayResult) result =
      run_command ("summary in.csv --missing A=-99,c=ND,2=0,4=x,e=1 --group d --columns a,b,c");
  g_autoptr (AssayResult) whole =
      run_command ("summary in.csv --missing A=-99,c=ND,2=0 --columns a,b,c");

  assert_column (whole, "columns", "missing", "1 1 2");
  assert_column (whole, "columns", "min", "0 -99 3");
  assert_column (result, "groups", "group", "0 ND");
  g_assert_true (has_warning (result, "“e=1” marks no column"));
}

static void
test_groups (void)
{
  write_points ();

  g_autoptr (AssayResult) result = run_command ("pca in.csv --group site --where 'y != 80'");

  g_assert_cmpfloat (get_value (result, "groups"), ==, 3);
  assert_column (result, "groups", "group", "a b c");
  assert_column (result, "groups", "n", "4 3 -");
  assert_column (result, "scores", "row", "1 2 3 4 6 7 11");
  assert_column (result, "scores", "group", "a b a b a b a");
  assert_column (result, "loadings", "group", "a a b b");
  assert_json_has (result, "\"rows_dropped\":1,\"rows_filtered\":2");
  g_assert_true (has_warning (result, "Group “c” has no result."));

  g_autoptr (AssayResult) alone = run_command ("pca in.csv --where \"site == 'b'\"");
  g_assert_cmpfloat (get_cell (result, "groups", "total_variance", 1), ==,
                     get_value (alone, "total_variance"));

  assert_command_fails ("pca in.csv --group site --components 3", "No group has a result");
  assert_command_fails ("pca in.csv --group place", "--group: There is no column");
  assert_command_fails ("pca in.csv --group site --where 'missing(site)'", "missing in all");
}

static void
test_too_many_groups (void)
{
  g_autoptr (GString) text = g_string_new ("x\n");

  for (int row = 0; row < 10001; row++)
    g_string_append_printf (text, "%d\n", row);
  write_file ("in.csv", text->str);
  assert_command_fails ("summary in.csv --group x", "at most 10,000");
}

static void
test_series (void)
{
  write_file ("in.csv",
              "site,i,q\na,0,1\nb,5,1\na,1,0\nb,6,0\na,9,1\nb,5,1\na,1,0\nb,6,0\na,0,1\nb,5,1\n");

  g_autoptr (AssayResult) gap =
      run_command ("recurrence in.csv --column i --threshold 0 --exclude-rows 1,5,10");
  g_autoptr (AssayResult) grouped =
      run_command ("recurrence in.csv --column i --threshold 0 --group site --where 'i < 9' --rows "
                   "2:10 --window 2");
  g_autoptr (AssayResult) trimmed =
      run_command ("beat in.csv --i i --q q --window 4 --step 1 --group site --exclude-rows 1,10");

  g_assert_cmpfloat (get_value (gap, "vectors"), ==, 8);
  g_assert_cmpfloat (get_value (gap, "vectors_missing"), ==, 1);
  assert_column (grouped, "groups", "vectors_missing", "1 0");
  assert_column (grouped, "windows", "first_row", "3 7 2 6");
  assert_column (trimmed, "beat", "group", "b a");
  assert_command_fails ("beat in.csv --i i --q q --window 4 --where 'i < 9'", "row 5 between");
}

static void
assert_times (const char *content, const char *options, const char *expected)
{
  g_autofree char *line =
      g_strconcat ("summary in.csv --group time --define one=1 --columns one ", options, NULL);

  write_file ("in.csv", content);

  g_autoptr (AssayResult) result = run_command (line);
  assert_column (result, "groups", "group", expected);
}

static void
test_times (void)
{
  assert_times ("y,m,d,h\n2020,2,29,24\n2021,2,29,0\n2021,3,,1\n1969,12,31,23.5\n",
                "--time y,m,d,h", "2020-03-01T00:00:00Z 1969-12-31T23:30:00Z");
  assert_times ("y,m\n1749,1\n", "--time y,m", "1749-01-01T00:00:00Z");
  assert_times ("time\n2018091500\n2018091523\n", "--time time --time-format %Y%m%d%H",
                "2018-09-15T00:00:00Z 2018-09-15T23:00:00Z");
  assert_times ("t\n01022020\n", "--time t --time-format %d%m%Y", "2020-02-01T00:00:00Z");
  assert_times ("y,j\n2020,60\n", "--time y,j --time-format '%Y %j'", "2020-02-29T00:00:00Z");
  assert_times ("n,t\n1,May 3rd 2021 10h+0200\n", "--time t --time-format '%b %drd %Y %Hh%z'",
                "2021-05-03T08:00:00Z");
  assert_times ("date,clock\n2020-01-31,7:05\n2020-01-31,1:00:30 PM\n", "--time date,clock",
                "2020-01-31T07:05:00Z 2020-01-31T13:00:30Z");
  assert_times ("date,h\n2020-01-31,7\n", "--time date,h", "2020-01-31T07:00:00Z");

  write_file ("in.csv", "t,name,m\n2018091500,a,1\n2019,b,2\n");
  g_autoptr (AssayResult) result = run_command ("summary in.csv --time t");
  g_assert_true (has_warning (result, "row 1, with “2018091500”"));
  assert_command_fails ("summary in.csv --time m,t", "year, month, day");
  assert_command_fails ("summary in.csv --time name", "--time-format must say");
  assert_command_fails ("summary in.csv --time name --time-format %Y", "fits no row");
  assert_command_fails ("summary in.csv --time-format %Y", "needs --time");
  assert_command_fails ("recurrence in.csv --column m --deseason calendar", "--time");
}

static void
test_several_inputs (void)
{
  write_file ("a.csv", "x,ok\n1,1\n2,1\n3,0\n4,0\n");
  write_file ("b.csv", "y\n1\n2\n3\n");

  g_autoptr (AssayResult) result =
      run_command ("recurrence a.csv b.csv --column x --cross y --threshold 0 --where ok");

  g_assert_cmpfloat (get_value (result, "vectors"), ==, 2);
  g_assert_cmpfloat (get_value (result, "vectors_second"), ==, 3);
  g_assert_true (has_warning (result, "b.csv: This file was left whole by --where"));
}

int
main (int argc, char **argv)
{
  init_commands (&argc, &argv);
  add_command_test ("/shaping/cut", test_cut);
  add_command_test ("/shaping/row-list-is-an-input", test_row_list_is_an_input);
  add_command_test ("/shaping/binary-numbers", test_binary_numbers);
  add_command_test ("/shaping/define", test_define);
  add_command_test ("/shaping/missing-in-one-column", test_missing_in_one_column);
  add_command_test ("/shaping/groups", test_groups);
  add_command_test ("/shaping/too-many-groups", test_too_many_groups);
  add_command_test ("/shaping/series", test_series);
  add_command_test ("/shaping/times", test_times);
  add_command_test ("/shaping/several-inputs", test_several_inputs);
  return g_test_run ();
}
