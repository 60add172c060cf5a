/* The estimates against their definitions, worked out the long way. */
#include <math.h>

#include "base/select.h"
#include "surveys.h"

#define BINS 4
#define BINNING "min=0.2 max=2.2 bins=4 spacing=linear "
#define DEGREE (G_PI / 180)

static const Row *
get_row (const GArray *rows, guint i)
{
  return &g_array_index (rows, Row, i);
}

/* By the haversine, or -1. */
static int
find_bin (const Row *a, const Row *b)
{
  const double across = sin ((a->ra - b->ra) * DEGREE / 2);
  const double up = sin ((a->dec - b->dec) * DEGREE / 2);
  const double half =
      sqrt (up * up + cos (a->dec * DEGREE) * cos (b->dec * DEGREE) * across * across);
  const double bin = floor ((2 * asin (half) / DEGREE - 0.2) / 0.5);

  return bin >= 0 && bin < BINS ? (int) bin : -1;
}

/* The share of all pairs' weight that is in a bin, without the rows of one patch. */
static double
share_pairs (const GArray *first, const GArray *second, int bin, double left_out)
{
  double within = 0, all = 0;

  for (guint i = 0; i < first->len; i++)
    for (guint j = 0; j < second->len; j++)
      {
        const Row *a = get_row (first, i), *b = get_row (second, j);

        if (a == b || a->patch == left_out || b->patch == left_out)
          continue;
        all += a->weight * b->weight;
        within += find_bin (a, b) == bin ? a->weight * b->weight : 0;
      }
  return within / all;
}

typedef struct
{
  GArray *data, *data2, *randoms, *randoms2;
} Files;

static void
set_up (Files *files, gconstpointer unused)
{
  *files = (Files){ scatter (1, 40, -2, 4, 40, 3), scatter (2, 45, 358, 4, 40, 3),
                    scatter (3, 70, -2, 4, 40, 3), scatter (4, 60, -2, 4, 40, 3) };
  write_rows ("d.csv", files->data);
  write_rows ("d2.csv", files->data2);
  write_rows ("r.csv", files->randoms);
  write_rows ("r2.csv", files->randoms2);
}

static void
tear_down (Files *files, gconstpointer unused)
{
  g_array_unref (files->data);
  g_array_unref (files->data2);
  g_array_unref (files->randoms);
  g_array_unref (files->randoms2);
}

static double
estimate_w (const Files *files, gboolean natural, int bin, double left_out)
{
  const double dd = share_pairs (files->data, files->data2, bin, left_out);
  const double dr = share_pairs (files->data, files->randoms2, bin, left_out);
  const double rd = share_pairs (files->randoms, files->data2, bin, left_out);
  const double rr = share_pairs (files->randoms, files->randoms2, bin, left_out);

  return natural ? dd / rr - 1 : (dd - dr - rd + rr) / rr;
}

static void
check_jackknife (const Files *files, const char *names, const char *settings, gboolean natural)
{
  g_autofree char *all = g_strconcat (BINNING "randoms=r.csv patch-column=patch ", settings, NULL);
  g_autoptr (AssayResult) result = correlate (names, all);
  double w[BINS][4], means[BINS] = { 0 };

  for (int k = 0; k < BINS; k++)
    for (int p = 0; p < 4; p++)
      {
        g_assert_cmpfloat (get_cell (result, "patches", "patch", p), ==, 3 * p - 1);
        w[k][p] = estimate_w (files, natural, k, 3 * p - 1);
        means[k] += w[k][p] / 4;
      }
  for (int i = 0; i < BINS; i++)
    for (int j = 0; j < BINS; j++)
      {
        double covariance = 0;

        for (int p = 0; p < 4; p++)
          covariance += 0.75 * (w[i][p] - means[i]) * (w[j][p] - means[j]);
        assert_close (get_cell (result, "covariance", "value", i * BINS + j), covariance, 1e-12);
        g_assert_cmpfloat (get_cell (result, "covariance", "row", i * BINS + j), ==, i);
        if (i != j)
          continue;
        assert_close (get_cell (result, "correlation", "w_error", i), sqrt (covariance), 1e-12);
        assert_close (get_cell (result, "correlation", "w", i), estimate_w (files, natural, i, NAN),
                      1e-12);
      }
}

static void
test_jackknife (Files *files, gconstpointer unused)
{
  const Files own = { files->data, files->data, files->randoms, files->randoms };
  const Files shared = { files->data, files->data2, files->randoms, files->randoms };

  check_jackknife (&own, "d.csv", "", FALSE);
  check_jackknife (&own, "d.csv", "estimator=natural", TRUE);
  check_jackknife (&shared, "d.csv d2.csv", "", FALSE);
  check_jackknife (files, "d.csv d2.csv", "randoms2=r2.csv", FALSE);
}

static void
test_poisson_and_ratio (Files *files, gconstpointer unused)
{
  g_autoptr (AssayResult) result =
      correlate ("d.csv", BINNING "randoms=r.csv weight=none normalization=ratio");

  for (gsize k = 0; k < BINS; k++)
    {
      const double dd = get_cell (result, "correlation", "dd", k), ratio = 70.0 / 40;
      const double dr = get_cell (result, "correlation", "dr", k);
      const double rr = get_cell (result, "correlation", "rr", k);
      const double w = (ratio * ratio * dd - ratio * dr + rr) / rr;

      assert_close (get_cell (result, "correlation", "w", k), w, 1e-13);
      assert_close (get_cell (result, "correlation", "w_error", k), fabs (1 + w) / sqrt (dd),
                    1e-13);
    }
}

/* One pair is all the weight that there is, so dd must be 1 however unequal the weights are. */
static void
test_dominant_weight (void)
{
  write_text ("d.csv", "ra,dec,w\n10,0,1e20\n11,0,-1e-3\n");
  write_text ("r.csv", "ra,dec\n10,0\n11,0\n50,0\n");

  g_autoptr (AssayResult) result = correlate ("d.csv", BINNING "randoms=r.csv estimator=natural");

  assert_close (get_cell (result, "correlation", "w", 1), 2, 1e-15);
  g_assert_true (isnan (get_cell (result, "correlation", "w", 0)));
}

/* Over ordered triples, two from `first`. `sides` is the sorted bins' digits. */
static double
share_triangles (const GArray *first, const GArray *second, int sides)
{
  double within = 0, all = 0;

  for (guint i = 0; i < first->len; i++)
    for (guint j = 0; j < i; j++)
      for (guint k = 0; k < second->len; k++)
        {
          const Row *a = get_row (first, i), *b = get_row (first, j), *c = get_row (second, k);
          double bins[] = { find_bin (a, b), find_bin (b, c), find_bin (c, a) };

          if (c == a || c == b)
            continue;
          assay_sort (bins, 3);
          all += a->weight * b->weight * c->weight;
          if (100 * bins[0] + 10 * bins[1] + bins[2] == sides)
            within += a->weight * b->weight * c->weight;
        }
  return within / all;
}

static void
test_triangles (Files *files, gconstpointer unused)
{
  const Files own = { files->data, files->data, files->randoms, files->randoms };
  g_autoptr (AssayResult) result =
      correlate ("d.csv", BINNING "randoms=r.csv kind=three-point estimator=natural patches=3");

  g_assert_cmpuint (get_rows (result, "triangles"), ==, 20);
  for (gsize row = 0; row < 20; row += 3)
    {
      const int a = (int) get_cell (result, "triangles", "bin1", row);
      const int b = (int) get_cell (result, "triangles", "bin2", row);
      const int c = (int) get_cell (result, "triangles", "bin3", row), sides = 100 * a + 10 * b + c;
      const double rrr = share_triangles (own.randoms, own.randoms, sides);
      const double zeta = (share_triangles (own.data, own.data, sides)
                           - 3 * share_triangles (own.data, own.randoms, sides)
                           + 3 * share_triangles (own.randoms, own.data, sides) - rrr)
                          / rrr;
      const double w[] = { estimate_w (&own, FALSE, a, NAN), estimate_w (&own, FALSE, b, NAN),
                           estimate_w (&own, FALSE, c, NAN) };

      assert_close (get_cell (result, "triangles", "theta3", row), 0.45 + 0.5 * c, 1e-15);
      assert_close (get_cell (result, "triangles", "zeta", row), zeta, 1e-10);
      assert_close (get_cell (result, "triangles", "q", row),
                    zeta / (w[0] * w[1] + w[1] * w[2] + w[2] * w[0]), 1e-8);
    }
}

static double
get_coordinate (const Row *row, int axis)
{
  const double ra = row->ra * DEGREE, dec = row->dec * DEGREE;

  return axis == 2 ? sin (dec) : cos (dec) * (axis == 0 ? cos (ra) : sin (ra));
}

/* Cuts the rows whose `patch` is `first` into `n` patches. */
static void
cut (GArray *randoms, GArray *data, guint first, guint n)
{
  g_autofree double *values = g_new0 (double, randoms->len);
  double widest = -1, place = 0;
  int across = 0;

  for (int axis = 0; axis < 3 && n > 1; axis++)
    {
      gsize m = 0;

      for (guint i = 0; i < randoms->len; i++)
        if (get_row (randoms, i)->patch == first)
          values[m++] = get_coordinate (get_row (randoms, i), axis);
      assay_sort (values, m);
      if (m > 0 && values[m - 1] - values[0] > widest)
        {
          widest = values[m - 1] - values[0];
          place = values[m * (n / 2) / n];
          across = axis;
        }
    }
  for (guint i = 0; i < randoms->len + data->len && n > 1; i++)
    {
      Row *row = i < data->len ? &g_array_index (data, Row, i)
                               : &g_array_index (randoms, Row, i - data->len);

      if (row->patch == first && get_coordinate (row, across) >= place)
        row->patch = first + (n >> 1);
    }
  if (n > 1)
    {
      cut (randoms, data, first, n / 2);
      cut (randoms, data, first + n / 2, n - n / 2);
    }
}

static double
count_in_patch (const GArray *rows, guint patch)
{
  guint n = 0;

  for (guint i = 0; i < rows->len; i++)
    n += get_row (rows, i)->patch == patch;
  return n;
}

/* The randoms fill two blocks, and repeat, so that cuts fall among ties. */
static void
test_cuts (void)
{
  static const guint counts[] = { 2, 7, 45 };
  g_autoptr (GArray) data = scatter (1, 900, 20, 170, -30, 100);
  g_autoptr (GArray) randoms = scatter (2, 17000, 20, 170, -30, 100);

  for (guint i = 0; i < randoms->len; i++)
    g_array_index (randoms, Row, i) = *get_row (randoms, i % 3001);
  write_rows ("d.csv", data);
  write_rows ("r.csv", randoms);

  for (gsize k = 0; k < G_N_ELEMENTS (counts); k++)
    {
      g_autofree char *settings = g_strdup_printf ("randoms=r.csv max=0.1 patches=%u", counts[k]);
      g_autoptr (AssayResult) result = correlate ("d.csv", settings);

      for (guint i = 0; i < randoms->len; i++)
        g_array_index (randoms, Row, i).patch = g_array_index (data, Row, i % data->len).patch = 0;
      cut (randoms, data, 0, counts[k]);
      for (guint p = 0; p < counts[k]; p++)
        {
          g_assert_cmpfloat (get_cell (result, "patches", "n_data", p), ==,
                             count_in_patch (data, p));
          g_assert_cmpfloat (get_cell (result, "patches", "n_randoms", p), ==,
                             count_in_patch (randoms, p));
        }
    }
}

static void
test_cuts_of_one_position (void)
{
  write_text ("d.csv", "ra,dec\n10,5\n10,5\n10,5\n10,5\n10,5\n");

  g_autoptr (AssayResult) result =
      correlate ("d.csv", "randoms=d.csv patches=5 min=0 spacing=linear bins=1");

  g_assert_cmpfloat (get_cell (result, "patches", "n_randoms", 4), ==, 5);
  g_assert_cmpfloat (get_cell (result, "correlation", "w", 0), ==, 0);
  g_assert_true (isnan (get_cell (result, "correlation", "w_error", 0)));
  g_assert_true (has_warning (result, "no rows in 4 of 5 patches"));
}

static void
test_generated_randoms (Files *files, gconstpointer unused)
{
  g_autoptr (AssayResult) east = correlate ("d.csv", BINNING "random-box=358,2,40,43");
  g_autoptr (AssayResult) west = correlate ("d.csv", BINNING "random-box=-2,2,40,43");
  g_autoptr (AssayResult) other = correlate ("d.csv", BINNING "random-box=-2,2,40,43 seed=1");
  g_autoptr (AssayResult) sphere =
      correlate ("d.csv", "random-box=0,360,-90,90 random-factor=50.01 min=0 max=180 bins=3 "
                          "spacing=linear kind=redshift dz-max=0.1 dz-bins=1");
  const double pairs = 2000.0 * 1999 / 2;
  double total = 0;

  g_assert_cmpfloat (get_cell (east, "correlation", "dr", 2), ==,
                     get_cell (west, "correlation", "dr", 2));
  g_assert_cmpfloat (get_cell (other, "correlation", "rr", 2), !=,
                     get_cell (west, "correlation", "rr", 2));

  /* Zones of 60° hold a quarter, a half and a quarter of a sphere. */
  g_assert_cmpfloat (get_value (sphere, "n_randoms"), ==, 2000);
  for (gsize k = 0; k < 3; k++)
    {
      assert_close (get_cell (sphere, "correlation", "rr", k), pairs / (k == 1 ? 2 : 4), 0.006);
      total += get_cell (sphere, "correlation", "rr", k);
    }
  g_assert_cmpfloat (total, ==, pairs);
}

static void
test_default_bins (Files *files, gconstpointer unused)
{
  g_autoptr (AssayResult) pairs = correlate ("d.csv", "sep-units=arcmin kind=redshift");
  g_autoptr (AssayResult) triangles = correlate ("d.csv", "sep-units=arcsec kind=three-point");

  g_assert_cmpfloat (get_cell (pairs, "correlation", "theta_low", 9), ==, 0.6);
  g_assert_cmpfloat (get_cell (pairs, "correlation", "theta_high", 199), ==, 600);
  g_assert_cmpfloat (get_cell (pairs, "correlation", "dz_high", 199), ==, 0.05);
  g_assert_cmpfloat (get_cell (triangles, "correlation", "theta_high", 5), ==, 3600);
  g_assert_cmpuint (get_rows (triangles, "triangles"), ==, 56);
}

static void
add_test (const char *name, void (*test) (Files *, gconstpointer))
{
  g_autofree char *path = g_strconcat ("/correlation/estimates/", name, NULL);

  g_test_add (path, Files, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  surveys_init (&argc, &argv);
  add_test ("jackknife", test_jackknife);
  add_test ("poisson-and-ratio", test_poisson_and_ratio);
  add_test ("triangles", test_triangles);
  add_test ("generated-randoms", test_generated_randoms);
  add_test ("default-bins", test_default_bins);
  g_test_add_func ("/correlation/estimates/dominant-weight", test_dominant_weight);
  g_test_add_func ("/correlation/estimates/cuts", test_cuts);
  g_test_add_func ("/correlation/estimates/cuts-of-one-position", test_cuts_of_one_position);
  return surveys_run_tests ();
}
