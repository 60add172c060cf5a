/* How catalogues are read: columns, units and gaps, and all that is refused or warned of. */
#include <math.h>
#include <string.h>

#include "surveys.h"

/* Holds only a pair that is 1.5° apart. */
#define NARROW_BIN "min=1.49999999 max=1.50000001 bins=1 "

/* Enough rows for the reader to tell a line of units from data. */
#define LONE_ROWS "3,1\n5,1\n7,1\n9,1\n11,1\n"

#define PLAIN_ROWS "10,3,1\n10,4,1\n10,5,1\n10,6,1\n10,7,1\n"

static void
test_positions (void)
{
  static const char *const cases[][2] = {
    { "R.A.,Dec.\n359.5,0\n1,0\n" },
    { "DELTA_J2000,ALPHA_J2000\n0,-0.5\n0,721\n" },
    { "ra_deg,RA,de\n0,10,0\n0,11.5,0\n" },
    { "a,b\n10,0\n11.5,0\n", "ra=1 dec=b" },
    { "ra,dec\n1,0\n1.1,0\n", "coord-units=hours" },
    { "ra,dec\n1,0\n1,1.5\n", "coord-units=hours" },
    { "ra,dec\n1,0\n1,0.026179938779915\n", "coord-units=rad" },
    { "ra,dec\nh,arcmin\n1,-45\n1,45\n" LONE_ROWS },
    { "ra,dec\nHours,deg\n1,0\n1.1,0\n" LONE_ROWS },
    { "ra;dec\n23:57:00;+00:00:00\n00:03:00.0;-00:00:00\n" },
    { "ra;dec\n01:00:00;-00:30:00\n01:00:00;+01:00:00\n", "coord-units=rad" },
    { "ra;dec\n01 00 00;−00 29 59.5\n01 00;01 00 00.5\n" },
    { "ra;dec\n1h00m00s;-0d30m\n0h59m60.0s;1°00′00″\n" },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autofree char *settings = g_strconcat (NARROW_BIN, cases[k][1], NULL);

      write_text ("data.csv", cases[k][0]);
      g_autoptr (AssayResult) result = correlate ("data.csv", settings);
      g_assert_cmpfloat (get_value (result, "dd_total"), ==, 1);
    }
}

static void
test_columns_of_other_files (void)
{
  write_text ("data.csv", "id,x,y,fkp,w\n1,10,0,2,7\n2,11.5,0,3,7\n");
  write_text ("named.csv", "ra,fkp,y,x\n0,5,0,10\n0,4,0,11.5\n");
  write_text ("usual.csv", "ra,dec,id\n10,0,8\n11.5,0,9\n");

  g_autoptr (AssayResult) named =
      correlate ("data.csv", NARROW_BIN "ra=2 dec=3 weight=fkp randoms=named.csv");
  g_autoptr (AssayResult) usual =
      correlate ("data.csv", NARROW_BIN "ra=2 dec=3 weight=fkp randoms=usual.csv");
  g_autoptr (AssayResult) none =
      correlate ("data.csv", NARROW_BIN "ra=x dec=y weight=none randoms=named.csv");

  g_assert_cmpfloat (get_cell (named, "correlation", "dd_weighted", 0), ==, 6);
  g_assert_cmpfloat (get_cell (named, "correlation", "rr_weighted", 0), ==, 20);
  g_assert_cmpfloat (get_cell (usual, "correlation", "dr_weighted", 0), ==, 5);
  g_assert_true (has_note (usual, "Data: RA from “x” in degrees, Dec from “y” in degrees, weights "
                                  "from “fkp”."));
  g_assert_true (has_note (usual, "Randoms: RA from “ra” in degrees, Dec from “dec” in degrees, no "
                                  "weights."));
  g_assert_null (
      assay_table_find (assay_result_find_table (none, "correlation"), "dd_weighted", NULL));
}

/* Long enough for several blocks. The few rows that stay are spread over them. */
static void
test_gaps (void)
{
  g_autoptr (GArray) all = scatter (1, 40000, 100, 5, 10, 5);
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (Row));

  for (guint i = 0; i < all->len; i++)
    {
      Row *row = &g_array_index (all, Row, i);

      row->z = i % 2 == 0 ? NAN : row->z;
      if (i % 200 == 0)
        g_array_append_val (kept, *row);
      else if (i % 3 == 0)
        *row = (Row){ NAN, 999 };
      else
        *(i % 3 == 1 ? &row->dec : &row->weight) = NAN;
    }
  write_rows ("all.csv", all);
  write_rows ("kept.csv", kept);

  g_autoptr (AssayResult) gappy = correlate ("all.csv", "");
  g_autoptr (AssayResult) whole = correlate ("kept.csv", "");

  g_assert_cmpfloat (get_value (gappy, "n_data"), ==, 200);
  g_assert_true (has_note (gappy, "39,800 rows"));
  for (gsize k = 0; k < 20; k++)
    g_assert_cmpfloat (get_cell (gappy, "correlation", "dd_weighted", k), ==,
                       get_cell (whole, "correlation", "dd_weighted", k));
}

typedef struct
{
  const char *text; /* Of the data, or NULL for a plain field. */
  const char *settings;
  const char *words;
} Case;

static AssayResult *
run_case (const Case *item, GError **error)
{
  g_autoptr (GArray) data = scatter (1, 150, 100, 4, 10, 4);

  if (item->text != NULL)
    write_text ("data.csv", item->text);
  else
    write_rows ("data.csv", data);
  return try_correlate ("data.csv", item->settings, error);
}

static void
test_refusals (void)
{
  static const Case cases[] = {
    { NULL, "min=0", "--min must be above 0" },
    { NULL, "min=2 max=1", "--min must be below --max" },
    { NULL, "kind=three-point min=2", "are 2 and 1 degrees" },
    { NULL, "max=10 sep-units=rad", "--max is 10 radians" },
    { NULL, "min=1e-200", "--min must not be below" },
    { NULL, "kind=three-point bins=33", "--bins" },
    { NULL, "kind=redshift bins=1000", "--dz-bins" },
    { NULL, "ra=dec dec=ra", "Dec must be within ±90°" },
    { NULL, "coord-units=rad", "set --coord-units to deg" },
    { NULL, "ra=dec", "--ra and --dec are both" },
    { NULL, "weight=fkp", "fkp" },
    { NULL, "patches=4", "--patches needs randoms" },
    { NULL, "patch-column=patch random-box=100,104,10,14", "Use --patches instead" },
    { NULL, "patch-column=patch randoms=bare.csv", "Randoms: No column of patch labels" },
    { NULL, "patch-column=z randoms=data.csv", "whole numbers" },
    { NULL, "patches=3 randoms=bare.csv", "only 2 randoms" },
    { NULL, "kind=redshift randoms=bare.csv", "--z" },
    { NULL, "kind=three-point randoms=bare.csv", "Randoms: At least 3 rows" },
    { NULL, "randoms2=bare.csv", "--randoms2 is for the second" },
    { NULL, "random-box=1,2,3", "four numbers" },
    { NULL, "random-box=5,5,0,1", "more than 0°" },
    { NULL, "random-box=0,361,0,1", "at most 360°" },
    { NULL, "random-box=0,5,1,0", "higher Dec" },
    { NULL, "random-box=0,5,0,91", "within ±90°" },
    { NULL, "random-box=0,5,0,1 random-factor=1e300", "the most is 200,000,000" },
    { NULL, "random-box=0,5,0,1 random-factor=1e-9", "at least 2 randoms" },
    { "x,y\n1,2\n3,4\n", "", "--ra" },
    { "ra,dec\n1,2\n3,\n", "", "only 1 of 2" },
    { "ra,dec,w\n1,2,\n3,4,\n", "", "in each of “ra”, “dec”, “w”" },
    { "ra,dec\n1,2\n3,9999\n", "", "If such values stand for gaps" },
    { "ra,dec\n1,2\n3,359\n", "", "may be swapped" },
    { "ra,dec,w\n1,2,1e-160\n1,3,1e-160\n", "", "too small" },
    { "ra,dec\n1,2\n3,-99\n", "", "-99 degrees in row 2. If such values stand for gaps" },
    { "ra,dec\n01:00:00,2\n01:75:00,3\n", "", "“01:75:00” in row 2" },
    { "ra,dec\n01:00:00,2\n15.5,3\n", "", "“15.5” in row 2" },
    { "ra,dec\nleft,2\nright,3\n", "", "--ra: Column “ra” holds text" },
    { "ra,dec,w\n1,2,1e200\n1,3,1\n", "", "too large" },
    { "ra,dec,w\n1,2,0\n1,3,1\n", "", "multiplied in pairs, add up to 0" },
    { "ra,dec,w\n1,2,1\n1,3,-1\n", "randoms=bare.csv", "“w” add up to 0" },
    { "ra,dec,patch\n1,2,7\n1,3,7\n", "randoms=data.csv patch-column=patch", "at least 2 patches" },
  };

  write_text ("bare.csv", "ra,dec\n101,11\n102,12\n");
  for (const Case *item = cases; item < cases + G_N_ELEMENTS (cases); item++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (run_case (item, &error));
      g_assert_cmpuint (error->domain, ==, ASSAY_ERROR);
      assert_contains (error->message, item->words);
    }
}

static void
test_warnings (void)
{
  static const Case cases[] = {
    { NULL, "", "With no randoms" },
    { NULL, "sep-units=arcsec min=0.1 max=1", "No pair of the data" },
    { NULL, "random-box=100,102,10,14", "far outside the randoms' footprint" },
    { NULL, "random-box=200,204,10,14", "about 100%" },
    { NULL, "random-box=90,120,0,30", "randoms lie far from every row" },
    { NULL, "random-box=100,104,10,14 max=90", "no pair of randoms" },
    { NULL, "random-box=100,104,10,14 patches=5 bins=5", "5 patches are too few for 5 bins" },
    { NULL, "random-box=100,112,10,14 patches=8", "has no rows in" },
    { NULL, "kind=redshift randoms=velocities.csv", "Randoms: z runs from 9000" },
    { "ra,dec,z\n10,2,900\n10,3,9000\n", "kind=redshift", "--dz-max is 0.05" },
    { "ra,dec\n10,20\n11,21\n", "ra=dec dec=ra", "are swapped" },
    { "ra,dec\n6.1,-0.5\n0.2,1.2\n", "", "would also fit radians" },
    { "ra,dec\n0.5,-40\n23,60\n", "", "may be in hours" },
    { "ra,dec\n100,2\n101,3\n", "coord-units=hours", "round the sky more than twice" },
    { "ra,dec\ndeg,deg\n" LONE_ROWS, "coord-units=rad", "is in degrees, but --coord-units" },
    { "ra,dec\ngon,gon\n" LONE_ROWS, "", "the unit “gon”" },
    { "ra,dec,w\n10,2,1\n10,3,-0.999\n", "", "nearly cancel" },
    { "ra,dec,w\n10,2,-999\n" PLAIN_ROWS PLAIN_ROWS PLAIN_ROWS PLAIN_ROWS, "",
      "-999, outweighs all" },
  };

  write_text ("velocities.csv", "ra,dec,z\n101,11,9000\n102,12,20000\n");
  for (const Case *item = cases; item < cases + G_N_ELEMENTS (cases); item++)
    {
      g_autoptr (AssayResult) result = run_case (item, NULL);

      g_assert_nonnull (result);
      g_assert_true (has_warning (result, item->words));
    }
}

static void
test_one_stray (void)
{
  g_autoptr (GArray) data = scatter (1, 500, 100, 4, 10, 4);
  const char *settings = "random-box=100,104,10,14 random-factor=2 min=0.1 max=1 bins=4 patches=8";
  guint warnings;

  write_rows ("data.csv", data);
  g_autoptr (AssayResult) sound = correlate ("data.csv", settings);
  assay_result_get_warnings (sound, &warnings);
  g_assert_cmpuint (warnings, ==, 0);

  g_array_index (data, Row, 77).dec = 0;
  write_rows ("data.csv", data);
  g_autoptr (AssayResult) strayed = correlate ("data.csv", settings);
  g_assert_true (has_warning (strayed, "about 0.2% of the rows lie far outside"));
}

static void
test_suggest (void)
{
  const double cells[] = { 1, 2 };
  const AssayPlugin *plugin = assay_registry_find ("correlation", NULL);
  g_autoptr (AssayInput) catalogue =
      make_input (2, "Decl", cells, "DEJ2000", cells, "_RAJ2000", cells, "WEIGHT", cells, NULL);
  g_autoptr (AssayInput) months = make_input (2, "Nov", cells, "Dec", cells, "rain", cells, NULL);
  g_autoptr (AssaySettings) settings = assay_settings_new ();

  g_assert_false (plugin->suggest (assay_input_get_table (months), settings));
  g_assert_true (plugin->suggest (assay_input_get_table (catalogue), settings));
  g_assert_cmpstr (assay_settings_get (settings, "ra"), ==, "_RAJ2000");
  g_assert_cmpstr (assay_settings_get (settings, "dec"), ==, "DEJ2000");
  g_assert_cmpstr (assay_settings_get (settings, "weight"), ==, "WEIGHT");
}

static AssayCost
estimate (const AssayTable *table, const char *words)
{
  const AssayPlugin *plugin = assay_registry_find ("correlation", NULL);
  g_autoptr (AssaySettings) settings = make_settings (words);
  g_autoptr (AssayArguments) arguments =
      assay_arguments_new (plugin->options, plugin->params_size, settings, &table, 1, NULL);

  return plugin->estimate (&(AssayCall){ assay_arguments_get (arguments), &table, 1 });
}

static void
test_estimate (void)
{
  g_autoptr (AssayTable) table = assay_registry_find ("correlation", NULL)->examples->make ();
  const double alone = estimate (table, "").cpu_seconds;

  g_assert_cmpfloat (alone, >, 0);
  g_assert_cmpfloat (estimate (table, "random-box=348,12,-36,-22").cpu_seconds, >, 5 * alone);
  g_assert_cmpfloat (estimate (table, "kind=three-point max=10").cpu_seconds, >, 5 * alone);
  g_assert_cmpfloat (estimate (table, "bins=500").cpu_seconds, >, 2 * alone);
  g_assert_cmpfloat (estimate (table, "max=0.02").cpu_seconds, <, alone / 2);
  g_assert_cmpfloat (estimate (table, "kind=redshift dz-max=1e-100").cpu_seconds, <, alone);
  g_assert_true (isinf (estimate (table, "min=0").gpu_seconds));
  g_assert_true (isinf (estimate (table, "random-box=0,1,0,1 random-factor=1e30").gpu_seconds));
}

int
main (int argc, char **argv)
{
  surveys_init (&argc, &argv);
  g_test_add_func ("/correlation/catalogues/positions", test_positions);
  g_test_add_func ("/correlation/catalogues/columns-of-other-files", test_columns_of_other_files);
  g_test_add_func ("/correlation/catalogues/gaps", test_gaps);
  g_test_add_func ("/correlation/catalogues/refusals", test_refusals);
  g_test_add_func ("/correlation/catalogues/warnings", test_warnings);
  g_test_add_func ("/correlation/catalogues/one-stray", test_one_stray);
  g_test_add_func ("/correlation/catalogues/suggest", test_suggest);
  g_test_add_func ("/correlation/catalogues/estimate", test_estimate);
  return surveys_run_tests ();
}
