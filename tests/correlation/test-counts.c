/* Holds every way of counting to the reference. */
#include <math.h>

#include "correlation/reference.h"
#include "skies.h"
#include "support/backends.h"

#define PAIRS CORRELATION_PAIRS
#define TRIANGLES CORRELATION_TRIANGLES

typedef struct
{
  const char *name;
  CorrelationShape shape;
  BinsRecipe bins;
  gboolean on_edges;
  SkyRecipe first, second;
} Case;

static const Case cases[] = {
  { "two rows", PAIRS, { 3, 0, 180 }, FALSE, { 2, SKY_EVEN, 360 } },
  { "a tile and one", PAIRS, { 5, 0, 9 }, TRUE, { 33, SKY_EVEN, 10, WEIGHTS_WILD } },
  { "even", PAIRS, { 12, 0.01, 8 }, TRUE, { 3000, SKY_EVEN, 20 } },
  { "whole sky", PAIRS, { 7, 0, 180 }, TRUE, { 2100, SKY_EVEN, 360, WEIGHTS_EQUAL } },
  { "milliarcseconds", PAIRS, { 9, 1e-8, 3e-6 }, TRUE, { 1500, SKY_EVEN, 3e-6 } },
  { "clumped", PAIRS, { 24, 1e-7, 60 }, TRUE, { 2500, SKY_CLUMPED, 60, WEIGHTS_WILD } },
  { "duplicated", PAIRS, { 6, 0, 5 }, TRUE, { 2500, SKY_DUPLICATED, 5, WEIGHTS_WILD } },
  { "lattice", PAIRS, { 24, 0, 1e-3 }, TRUE, { 1500, SKY_LATTICE, 1e-3 } },
  { "narrow", PAIRS, { 300, 0, 12 }, TRUE, { 1100, SKY_LATTICE, 10 } },
  { "most bins", PAIRS, { 1024, 0, 180 }, FALSE, { 500, SKY_EVEN, 360, WEIGHTS_WILD } },
  { "patches", PAIRS, { 6, 0.1, 7 }, TRUE, { 2000, SKY_EVEN, 10, WEIGHTS_WILD, 9 } },
  { "small patches",
    PAIRS,
    { 90, 0.5, 7 },
    TRUE,
    { 700, SKY_EVEN, 10, WEIGHTS_WILD, 100, PATCHES_SQUARES } },
  { "scattered patches",
    PAIRS,
    { 40, 0, 7 },
    TRUE,
    { 900, SKY_CLUMPED, 10, WEIGHTS_EQUAL, 20, PATCHES_SCATTERED } },
  { "small patches with redshifts",
    PAIRS,
    { 12, 1, 6, 4, 0.3 },
    TRUE,
    { 300, SKY_LATTICE, 10, WEIGHTS_WILD, 49, PATCHES_SQUARES },
    { 2000, SKY_EVEN, 10, WEIGHTS_NONE, 49, PATCHES_SQUARES } },
  { "giants",
    PAIRS,
    { 5, 0, 7 },
    TRUE,
    { 1500, SKY_EVEN, 10, WEIGHTS_GIANTS, 9, PATCHES_SQUARES } },
  { "giants across",
    PAIRS,
    { 5, 0, 7 },
    TRUE,
    { 400, SKY_EVEN, 10, WEIGHTS_GIANTS, 4, PATCHES_SQUARES },
    { 900, SKY_EVEN, 10, WEIGHTS_GIANTS, 4, PATCHES_SQUARES } },
  { "wide tiles",
    PAIRS,
    { 16, 0.01, 3 },
    TRUE,
    { 90, SKY_LATTICE, 10, WEIGHTS_GIANTS },
    { 30000, SKY_LATTICE, 10 } },
  { "few wide edges", PAIRS, { 3, 0, 6 }, TRUE, { 4000, SKY_LATTICE, 10, WEIGHTS_SIGNED } },
  { "few wide edges with redshifts",
    PAIRS,
    { 3, 0, 6, 2, 1.5 },
    TRUE,
    { 3000, SKY_CLUMPED, 10, WEIGHTS_SIGNED } },
  { "most redshift bins",
    PAIRS,
    { 4, 0, 9, 1024, 1 },
    TRUE,
    { 1200, SKY_DUPLICATED, 10, WEIGHTS_SIGNED } },
  { "runs of groups",
    PAIRS,
    { 50, 0.5, 4 },
    TRUE,
    { 100, SKY_CLUMPED, 10, WEIGHTS_WILD, 4, PATCHES_SQUARES },
    { 14000, SKY_EVEN, 10, WEIGHTS_NONE, 4, PATCHES_SQUARES } },
  { "cross",
    PAIRS,
    { 8, 0, 6 },
    TRUE,
    { 700, SKY_CLUMPED, 10, WEIGHTS_WILD, 4 },
    { 2500, SKY_EVEN, 10, WEIGHTS_NONE, 4 } },
  { "cross of heaps",
    PAIRS,
    { 4, 0, 9 },
    TRUE,
    { 1500, SKY_DUPLICATED, 10, WEIGHTS_NONE, 3 },
    { 1500, SKY_DUPLICATED, 10, WEIGHTS_EQUAL, 3 } },
  { "redshifts", PAIRS, { 6, 0.1, 5, 5, 0.2 }, TRUE, { 2500, SKY_EVEN, 10 } },
  { "redshifts on edges",
    PAIRS,
    { 4, 0, 8, 6, 0.5 },
    TRUE,
    { 1500, SKY_LATTICE, 10, WEIGHTS_EQUAL, 3 } },
  { "redshifts in thirds of a bin",
    PAIRS,
    { 2, 0, 15, 7, 0.875 },
    FALSE,
    { 1100, SKY_LATTICE, 10 } },
  { "clumped redshifts",
    PAIRS,
    { 5, 1e-5, 9, 7, 0.01 },
    TRUE,
    { 1200, SKY_CLUMPED, 10, WEIGHTS_WILD },
    { 1300, SKY_CLUMPED, 10 } },
  { "most cells", PAIRS, { 64, 0, 15, 64, 1 }, FALSE, { 600, SKY_EVEN, 10, WEIGHTS_WILD } },
  { "tiny dz", PAIRS, { 3, 0, 15, 2, 1e-300 }, FALSE, { 600, SKY_LATTICE, 10 } },

  { "three rows", TRIANGLES, { 3, 0, 180 }, FALSE, { 3, SKY_EVEN, 360 } },
  { "all triangles", TRIANGLES, { 2, 0, 14 }, TRUE, { 450, SKY_EVEN, 10, WEIGHTS_WILD } },
  { "one grade of triangles",
    TRIANGLES,
    { 2, 0, 12 },
    TRUE,
    { 500, SKY_EVEN, 10, WEIGHTS_SIGNED } },
  { "small triangles", TRIANGLES, { 4, 0.05, 0.8 }, TRUE, { 2200, SKY_EVEN, 12 } },
  { "clumped triangles", TRIANGLES, { 7, 1e-6, 60 }, TRUE, { 420, SKY_CLUMPED, 40, WEIGHTS_WILD } },
  { "duplicated triangles",
    TRIANGLES,
    { 4, 0, 4 },
    TRUE,
    { 420, SKY_DUPLICATED, 5, WEIGHTS_EQUAL } },
  { "lattice triangles", TRIANGLES, { 6, 0, 1e-5 }, TRUE, { 260, SKY_LATTICE, 1e-5 } },
  { "narrow triangles", TRIANGLES, { 32, 0, 180 }, FALSE, { 130, SKY_EVEN, 360, WEIGHTS_WILD } },
  { "cross triangles",
    TRIANGLES,
    { 3, 0.5, 9 },
    TRUE,
    { 150, SKY_CLUMPED, 10, WEIGHTS_WILD },
    { 1100, SKY_EVEN, 10 } },
  { "cross triangles back",
    TRIANGLES,
    { 5, 0, 2 },
    TRUE,
    { 1100, SKY_EVEN, 10 },
    { 200, SKY_LATTICE, 10, WEIGHTS_WILD } },
};

/* A case made, with the reference's answer. */
typedef struct
{
  CorrelationBins *bins;
  CorrelationCount expected, magnitudes;
  CorrelationCount tuned; /* The first answer of a backend. All others must have its bits. */
} Trial;

static Trial trials[G_N_ELEMENTS (cases)];

/* The result shares the catalogue's other arrays. */
static CorrelationCatalogue *
drop_signs (const CorrelationCatalogue *sky)
{
  if (sky == NULL)
    return NULL;

  CorrelationCatalogue *self = g_malloc (sizeof *self + sky->n * sizeof (double));
  double *weights = (double *) (self + 1);

  for (gsize i = 0; i < sky->n; i++)
    weights[i] = sky->weights != NULL ? fabs (sky->weights[i]) : 1;
  *self = *sky;
  self->weights = weights;
  return self;
}

/* The reference is slow, so all backends share its answers. */
static const Trial *
get_trial (AssayJob *job, gsize index)
{
  const Case *one = &cases[index];
  Trial *self = &trials[index];

  if (self->bins != NULL)
    return self;

  const guint64 seed = g_test_thorough () ? (guint32) g_test_rand_int () : 2 * index;
  const CorrelationCatalogue *first = make_sky (&one->first, seed);
  const CorrelationCatalogue *second = one->second.n > 0 ? make_sky (&one->second, seed + 1) : NULL;
  g_autofree CorrelationCatalogue *first_sizes = drop_signs (first);
  g_autofree CorrelationCatalogue *second_sizes = drop_signs (second);

  self->bins = make_bins (&one->bins, one->on_edges ? first : NULL);
  self->bins->n_patches = one->first.n_patches;
  self->expected = self->tuned = (CorrelationCount){ one->shape, first, second };
  self->magnitudes = (CorrelationCount){ one->shape, first_sizes, second_sizes };
  g_assert_true (correlation_count_reference (self->bins, &self->expected, NULL));
  g_assert_true (correlation_count (job, self->bins, &self->tuned, 1, NULL));
  if (MAX (one->first.weights, one->second.weights) >= WEIGHTS_SIGNED)
    g_assert_true (correlation_count_reference (self->bins, &self->magnitudes, NULL));
  return self;
}

static void
assert_close (const double *sums, const double *expected, const double *magnitudes, gsize n)
{
  for (gsize i = 0; i < n; i++)
    g_assert_cmpfloat (fabs (sums[i] - expected[i]), <=,
                       1e-12 * (magnitudes != NULL ? magnitudes[i] : expected[i]));
}

static void
assert_matches (AssayJob *job, gsize index)
{
  const Trial *trial = get_trial (job, index);
  const CorrelationCount *expected = &trial->expected;
  CorrelationCount count = { expected->shape, expected->first, expected->second };
  const gsize cells = expected->cells, patch_cells = cells * trial->bins->n_patches;
  g_autoptr (GError) error = NULL;
  guint64 total = 0;

  g_test_message ("%s", cases[index].name);
  correlation_count (job, trial->bins, &count, 1, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (count.cells, ==, cells);
  for (gsize i = 0; i < cells; i++)
    {
      g_assert_cmpuint (count.counts[i], ==, expected->counts[i]);
      total += count.counts[i];
    }
  g_assert_cmpuint (total, >, 0);
  assert_close (count.sums, expected->sums, trial->magnitudes.sums, cells);
  assert_close (count.sums_without, expected->sums_without, trial->magnitudes.sums_without,
                patch_cells);
  g_assert_cmpmem (count.sums, cells * sizeof (double), trial->tuned.sums, cells * sizeof (double));
  g_assert_cmpmem (count.sums_without, patch_cells * sizeof (double), trial->tuned.sums_without,
                   patch_cells * sizeof (double));
  correlation_count_clear (&count);
}

static void
assert_all_match (AssayJob *job, CorrelationShape shape)
{
  for (gsize index = 0; index < G_N_ELEMENTS (cases); index++)
    if (cases[index].shape == shape)
      assert_matches (job, index);
}

static void
test_pairs (AssayJob *job)
{
  assert_all_match (job, PAIRS);
}

static void
test_triangles (AssayJob *job)
{
  assert_all_match (job, TRIANGLES);
}

/* The corners of a square of side 1°, with weights 1, 2, 3, 4 and a patch each side. */
static void
test_reference_by_hand (void)
{
  static const double ra[] = { 0, 1, 1, 0 }, dec[] = { 0, 0, 1, 1 }, weights[] = { 1, 2, 3, 4 };
  static const guint32 patches[] = { 0, 1, 1, 0 };
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autofree CorrelationBins *bins = make_bins (&(BinsRecipe){ 2, 0, 2.4 }, NULL);
  double x[4], y[4], z[4];
  const CorrelationCatalogue square = { 4, x, y, z, NULL, weights, patches };
  CorrelationCount pairs = { PAIRS, &square }, triangles = { TRIANGLES, &square };

  bins->n_patches = 2;
  g_assert_true (correlation_make_vectors (job, 4, ra, G_PI / 180, dec, G_PI / 180, x, y, z, NULL));
  g_assert_true (correlation_count_reference (bins, &pairs, NULL));
  g_assert_true (correlation_count_reference (bins, &triangles, NULL));

  g_assert_cmpmem (pairs.counts, 16, ((guint64[]){ 4, 2 }), 16);
  g_assert_cmpmem (pairs.sums, 16, ((double[]){ 2 + 6 + 12 + 4, 3 + 8 }), 16);
  g_assert_cmpmem (pairs.sums_without, 32, ((double[]){ 6, 0, 4, 0 }), 32);
  g_assert_cmpmem (triangles.counts, 32, ((guint64[]){ 0, 4, 0, 0 }), 32);
  g_assert_cmpfloat (triangles.sums[1], ==, 6 + 8 + 12 + 24);
  correlation_count_clear (&pairs);
  correlation_count_clear (&triangles);
}

static void
test_triangle_cells (void)
{
  const guint n = CORRELATION_MAX_TRIANGLE_BINS;
  gsize cell = 0;

  for (guint a = 0; a < n; a++)
    for (guint b = a; b < n; b++)
      for (guint c = b; c < n; c++, cell++)
        g_assert_cmpuint (correlation_triangle_cell (n, c, a, b), ==, cell);
  g_assert_cmpuint (correlation_triangle_cells (n), ==, cell);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/correlation/counts/reference-by-hand", test_reference_by_hand);
  g_test_add_func ("/correlation/counts/triangle-cells", test_triangle_cells);
  add_backend_tests ("/correlation/counts/pairs", test_pairs);
  add_backend_tests ("/correlation/counts/triangles", test_triangles);

  const int status = g_test_run ();
  for (Trial *trial = trials; trial < trials + G_N_ELEMENTS (trials); trial++)
    {
      g_free (trial->bins);
      g_free ((gpointer) trial->expected.first);
      g_free ((gpointer) trial->expected.second);
      correlation_count_clear (&trial->expected);
      correlation_count_clear (&trial->magnitudes);
      correlation_count_clear (&trial->tuned);
    }
  return status;
}
