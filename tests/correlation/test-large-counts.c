/* Counts too large for the reference: they must add up, and not depend on how the work is split. */
#include <math.h>

#include "correlation/cost.h"
#include "engine/job-private.h"
#include "skies.h"
#include "support/backends.h"

static CorrelationCount
must_count (AssayJob *job, const CorrelationBins *bins, CorrelationShape shape,
            const CorrelationCatalogue *first, const CorrelationCatalogue *second)
{
  CorrelationCount count = { shape, first, second };
  g_autoptr (GError) error = NULL;

  correlation_count (job, bins, &count, 1, &error);
  g_assert_no_error (error);
  return count;
}

/* With every pair in range and weights of 0.1, both totals are known. Frees the count. */
static void
assert_complete (CorrelationCount count, guint64 expected)
{
  const double weight = count.shape == CORRELATION_PAIRS ? 0.1 * 0.1 : 0.1 * 0.1 * 0.1;
  guint64 total = 0;

  for (gsize i = 0; i < count.cells; i++)
    {
      const double sum = weight * (double) count.counts[i];

      g_assert_cmpfloat (fabs (count.sums[i] - sum), <=, 1e-12 * sum);
      total += count.counts[i];
    }
  g_assert_cmpuint (total, ==, expected);
  correlation_count_clear (&count);
}

static void
test_totals (AssayJob *job)
{
  const guint64 many = assay_tiny_pieces () ? 3000 : 100000,
                few = assay_tiny_pieces () ? 700 : 3200;
  g_autofree CorrelationCatalogue *large =
      make_sky (&(SkyRecipe){ many, SKY_CLUMPED, 30, WEIGHTS_EQUAL }, 1);
  g_autofree CorrelationCatalogue *small =
      make_sky (&(SkyRecipe){ few, SKY_CLUMPED, 30, WEIGHTS_EQUAL }, 2);
  g_autofree CorrelationBins *wide = make_bins (&(BinsRecipe){ 2, 0, 64 }, NULL);
  g_autofree CorrelationBins *with_dz = make_bins (&(BinsRecipe){ 2, 0, 180, 20, 4 }, NULL);

  assert_complete (must_count (job, wide, CORRELATION_PAIRS, large, NULL), many * (many - 1) / 2);
  assert_complete (must_count (job, with_dz, CORRELATION_PAIRS, small, small), few * few);
  assert_complete (must_count (job, wide, CORRELATION_TRIANGLES, small, NULL),
                   few * (few - 1) * (few - 2) / 6);
}

/* Several counts at once, as a run asks for them. */
static void
count_together (AssayJob *job, CorrelationCount counts[4])
{
  g_autofree CorrelationCatalogue *data =
      make_sky (&(SkyRecipe){ 1500, SKY_LATTICE, 20, WEIGHTS_WILD, 3 }, 3);
  g_autofree CorrelationCatalogue *randoms =
      make_sky (&(SkyRecipe){ 40000, SKY_EVEN, 20, WEIGHTS_WILD, 3 }, 4);
  g_autofree CorrelationBins *bins = make_bins (&(BinsRecipe){ 7, 0.01, 0.3 }, NULL);
  g_autoptr (GError) error = NULL;

  bins->n_patches = 3;
  counts[0] = (CorrelationCount){ CORRELATION_PAIRS, data, randoms };
  counts[1] = (CorrelationCount){ CORRELATION_PAIRS, randoms };
  counts[2] = (CorrelationCount){ CORRELATION_TRIANGLES, data, randoms };
  counts[3] = (CorrelationCount){ CORRELATION_TRIANGLES, randoms };
  correlation_count (job, bins, counts, 4, &error);
  g_assert_no_error (error);
}

static void
assert_alike (const AssayPlacement *a, const AssayPlacement *b)
{
  g_autoptr (AssayJob) job_a = assay_job_new_placed (a, NULL);
  g_autoptr (AssayJob) job_b = assay_job_new_placed (b, NULL);
  CorrelationCount from_a[4], from_b[4];

  count_together (job_a, from_a);
  count_together (job_b, from_b);
  for (gsize i = 0; i < 4; i++)
    {
      const gsize bytes = from_a[i].cells * sizeof (double);

      g_assert_cmpmem (from_a[i].counts, bytes, from_b[i].counts, bytes);
      g_assert_cmpmem (from_a[i].sums, bytes, from_b[i].sums, bytes);
      correlation_count_clear (&from_a[i]);
      correlation_count_clear (&from_b[i]);
    }
}

static void
test_any_threads (void)
{
  assert_alike (&(AssayPlacement){ .threads = 1 }, &(AssayPlacement){ .threads = 5 });
}

static void
test_many_patches_any_threads (void)
{
  const guint n_patches = 400;
  g_autofree CorrelationCatalogue *sky =
      make_sky (&(SkyRecipe){ 5000, SKY_EVEN, 20, WEIGHTS_WILD, n_patches, PATCHES_SQUARES }, 7);
  g_autofree CorrelationBins *bins = make_bins (&(BinsRecipe){ 200, 0, 10 }, NULL);
  g_autoptr (AssayJob) one = assay_job_new (1, NULL), several = assay_job_new (5, NULL);

  bins->n_patches = n_patches;

  CorrelationCount a = must_count (one, bins, CORRELATION_PAIRS, sky, NULL);
  CorrelationCount b = must_count (several, bins, CORRELATION_PAIRS, sky, NULL);
  const gsize bytes = a.cells * sizeof (double);

  g_assert_cmpmem (a.sums, bytes, b.sums, bytes);
  g_assert_cmpmem (a.sums_without, n_patches * bytes, b.sums_without, n_patches * bytes);
  correlation_count_clear (&a);
  correlation_count_clear (&b);
}

static void
test_any_gpu_memory (void)
{
  AssayPlacement gpu = { .threads = 2 };

  if (skip_without_gpu ())
    return;
  g_assert_true (assay_placement_start_gpus (&gpu, NULL));

  AssayPlacement twice = gpu, small = gpu;
  twice.n_gpus = 2;
  twice.gpus[1] = gpu.gpus[0];
  assert_alike (&gpu, &twice);
  for (small.gpu_memory = 64 << 20; small.gpu_memory >= 4 << 20; small.gpu_memory /= 4)
    assert_alike (&(AssayPlacement){ .threads = 2 }, &small);
}

/* 4,801,280 points have the most triples that fit. */
static void
test_overflow (void)
{
  const gsize n = 4801281;
  g_autofree double *zeros = g_new0 (double, n), *ones = g_new (double, n);
  g_autofree CorrelationBins *bins = make_bins (&(BinsRecipe){ 2, 0, 1 }, NULL);
  g_autoptr (AssayJob) job = assay_job_new (0, NULL);
  const CorrelationCatalogue most = { n - 1, ones, zeros, zeros }, more = { n, ones, zeros, zeros };
  CorrelationCount failed = { CORRELATION_TRIANGLES, &more };
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < n; i++)
    ones[i] = 1;

  CorrelationCount count = must_count (job, bins, CORRELATION_TRIANGLES, &most, NULL);
  g_assert_cmpuint (count.counts[0], ==, (unsigned __int128) (n - 1) * (n - 2) * (n - 3) / 6);
  g_assert_false (correlation_count (job, bins, &failed, 1, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  correlation_count_clear (&count);
  correlation_count_clear (&failed);
}

/* Likewise where the last triangle comes from a unit. */
static void
test_overflow_of_spans (void)
{
  const CorrelationBins bins = { 2 };
  const CorrelationSpan span = { 1, 4 };
  const CorrelationEntry entry = { .to_whole = 1 };
  const CorrelationTree tree = { NULL }, *trees[] = { &tree, &tree, &tree };
  const CorrelationCatalogue sky = { 0 };
  CorrelationCount count = { CORRELATION_TRIANGLES, &sky };
  g_auto (CorrelationAnswer) answer = { NULL };
  g_autoptr (GError) error = NULL;

  g_assert_true (correlation_answer_start (&answer, &count, &bins, trees, NULL));
  g_assert_true (correlation_answer_add_span (&answer, &entry, span,
                                              (guint64[]){ 7, 1, G_MAXUINT64 - 1, 0 }, NULL, NULL));
  g_assert_true (
      correlation_answer_add_span (&answer, &entry, span, (guint64[]){ 7, 1, 1, 0 }, NULL, NULL));
  g_assert_cmpmem (count.counts, 32, ((guint64[]){ 0, 2, G_MAXUINT64, 0 }), 32);
  g_assert_false (
      correlation_answer_add_span (&answer, &entry, span, (guint64[]){ 0, 0, 1, 0 }, NULL, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
  correlation_count_clear (&count);
}

static void
assert_refused (CorrelationBins bins, CorrelationShape shape, const char *option)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (correlation_check_bins (&bins, shape, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_USAGE);
  g_assert_nonnull (strstr (error->message, option));
}

static void
test_limits (void)
{
  assert_refused ((CorrelationBins){ 1025 }, CORRELATION_PAIRS, "--bins");
  assert_refused ((CorrelationBins){ 33 }, CORRELATION_TRIANGLES, "--bins");
  assert_refused ((CorrelationBins){ 1, .n_dz = 1025 }, CORRELATION_PAIRS, "--dz-bins");
  assert_refused ((CorrelationBins){ 65, .n_dz = 64 }, CORRELATION_PAIRS, "--dz-bins");
  assert_refused ((CorrelationBins){ 1, .n_patches = 4097 }, CORRELATION_PAIRS, "--patches");
}

static void
list_units (CorrelationWalk *walk, GArray *units)
{
  for (guint i = 0; i < walk->steps->len; i++)
    correlation_walk_take (walk, g_array_index (walk->steps, CorrelationStep, i), walk->steps,
                           units, NULL, NULL);
}

/* The time left rests on following a sample of the walk, so that must agree with all of it. */
static void
assert_foresees (CorrelationShape shape, SkyLayout layout, double max)
{
  g_autofree CorrelationCatalogue *sky = make_sky (&(SkyRecipe){ 150000, layout, 20 }, 6);
  g_autofree CorrelationBins *bins = make_bins (&(BinsRecipe){ 8, 0.01, max }, NULL);
  g_autoptr (AssayJob) job = assay_job_new (0, NULL);
  g_autoptr (CorrelationTree) tree = correlation_tree_new (job, sky, bins, bins->n_patches, NULL);
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (CorrelationUnit));
  CorrelationWalk walk;

  correlation_walk_init (&walk, bins, &(CorrelationCount){ shape, sky }, CORRELATION_WHOLE, tree,
                         NULL);
  const double foreseen = correlation_cost_of_steps (&walk, NULL);

  list_units (&walk, units);
  g_assert_cmpfloat_with_epsilon (foreseen / correlation_cost_of_units (&walk, units), 1, 0.2);
  correlation_walk_clear (&walk);
}

static void
test_foresight (void)
{
  assert_foresees (CORRELATION_PAIRS, SKY_EVEN, 10);
  assert_foresees (CORRELATION_TRIANGLES, SKY_EVEN, 30);
  assert_foresees (CORRELATION_TRIANGLES, SKY_EVEN, 2);
  assert_foresees (CORRELATION_TRIANGLES, SKY_CLUMPED, 2);
}

/* The separations between two squares of 1° spread over less than 3°, so they reach few bins. */
static void
test_spans_are_short (void)
{
  g_autofree CorrelationCatalogue *sky =
      make_sky (&(SkyRecipe){ 5000, SKY_EVEN, 20, WEIGHTS_NONE, 400, PATCHES_SQUARES }, 8);
  g_autofree CorrelationBins *bins = make_bins (&(BinsRecipe){ 1000, 0, 25 }, NULL);
  g_autoptr (AssayJob) job = assay_job_new (0, NULL);
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (CorrelationUnit));
  CorrelationWalk walk;

  bins->n_patches = 400;
  g_autoptr (CorrelationTree) tree = correlation_tree_new (job, sky, bins, bins->n_patches, NULL);

  correlation_walk_init (&walk, bins, &(CorrelationCount){ CORRELATION_PAIRS, sky },
                         CORRELATION_WHOLE, tree, NULL);
  list_units (&walk, units);
  g_assert_cmpuint (units->len, >, 70000);
  for (guint i = 0; i < units->len; i++)
    {
      const CorrelationSpan span =
          correlation_walk_get_span (&walk, &g_array_index (units, CorrelationUnit, i));

      /* Boxes along the axes are wider than the squares. */
      g_assert_cmpuint (span.end - span.first, <, 1000 * 5 / 25);
    }
  correlation_walk_clear (&walk);
}

static gpointer
cancel_once_started (gpointer progress)
{
  while (assay_progress_get_state (progress).fraction == 0)
    g_usleep (1000);
  assay_progress_cancel (progress);
  return NULL;
}

/* These triangles are hours of work, in more units than a list of them could hold. */
static void
test_cancel (void)
{
  g_autofree CorrelationCatalogue *sky = make_sky (&(SkyRecipe){ 1000000, SKY_EVEN, 20 }, 5);
  g_autofree CorrelationBins *bins = make_bins (&(BinsRecipe){ 8, 0, 30 }, NULL);
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (AssayJob) job = assay_job_new (2, progress);
  GThread *thread = g_thread_new ("cancel", cancel_once_started, progress);
  CorrelationCount count = { CORRELATION_TRIANGLES, sky };
  g_autoptr (GError) error = NULL;

  g_assert_false (correlation_count (job, bins, &count, 1, &error));
  g_thread_join (thread);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpfloat (assay_progress_get_state (progress).fraction, <, 0.01);
  correlation_count_clear (&count);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_backend_tests ("/correlation/large/totals", test_totals);
  g_test_add_func ("/correlation/large/any-threads", test_any_threads);
  g_test_add_func ("/correlation/large/any-gpu-memory", test_any_gpu_memory);
  g_test_add_func ("/correlation/large/overflow", test_overflow);
  g_test_add_func ("/correlation/large/overflow-of-spans", test_overflow_of_spans);
  g_test_add_func ("/correlation/large/many-patches-any-threads", test_many_patches_any_threads);
  g_test_add_func ("/correlation/large/spans-are-short", test_spans_are_short);
  g_test_add_func ("/correlation/large/limits", test_limits);
  g_test_add_func ("/correlation/large/foresight", test_foresight);
  g_test_add_func ("/correlation/large/cancel", test_cancel);
  return g_test_run ();
}
