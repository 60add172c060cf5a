/* Times the filters on and beside their usual path, on a noisy square image:
 * bench-median-filters cpu|gpu SIDE [THREADS [PART-OF-NAME]] */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "engine/job-private.h"
#include "median/filter.h"

typedef struct
{
  const char *name;
  guint channels, depth;
  MedianFilter filter;
} Case;

static const Case cases[] = {
  { "vector", 3, 8 },
  { "manhattan", 3, 8, { .norm = MEDIAN_MANHATTAN } },
  { "disc", 3, 8, { .disc = TRUE } },
  { "weighted", 3, 8, { MEDIAN_WEIGHTED } },
  { "fuzzy", 3, 8, { MEDIAN_FUZZY } },
  { "switching", 3, 8, { MEDIAN_SWITCHING } },
  { "marginal", 3, 8, { MEDIAN_MARGINAL } },
  { "16-bit RGB", 3, 16 },
  { "8-bit grey", 1, 8 },
  { "16-bit grey", 1, 16 },
};

static const guint radii[] = { 1, 2, 3, 4, 7, 15 };

/* Waves with grain, and a tenth of the pixels at random. */
static gpointer
make_samples (const AssayImageShape *shape)
{
  guint8 *samples = g_malloc (shape->height * assay_shape_row_bytes (shape));

  for (gsize i = 0; i < assay_shape_pixels (shape) * shape->channels; i++)
    {
      const gsize pixel = i / shape->channels, row = pixel / shape->width;
      const double wave = sin ((double) (pixel % shape->width + i % shape->channels * row) / 40);
      const double value = assay_random_uniform (1, pixel) < 0.1
                               ? assay_random_uniform (2, i)
                               : 0.45 + 0.35 * wave + 0.08 * assay_random_uniform (2, i);

      if (shape->depth == 8)
        samples[i] = (guint8) (value * 256);
      else
        ((guint16 *) samples)[i] = (guint16) (value * 65536);
    }
  return samples;
}

static void
time_case (const Case *one, guint side, const AssayPlacement *placement)
{
  const AssayImageShape shape = { side, side, one->channels, one->depth };
  g_autofree gpointer input = make_samples (&shape);
  g_autofree gpointer output = g_malloc (side * assay_shape_row_bytes (&shape));
  MedianFilter filter = one->filter;

  filter.passes = 1;
  filter.centre_weight = 3;
  filter.sigma = 20;
  filter.threshold = 45;
  filter.peers = 2;
  filter.level = one->depth == 8 ? 1 : 257;

  printf ("%-12s", one->name);
  for (gsize r = 0; r < G_N_ELEMENTS (radii); r++)
    {
      double best = INFINITY, spent = 0;

      filter.radius = radii[r];
      for (int repeat = 0; repeat < 5 && spent < 0.3; repeat++)
        {
          g_autoptr (AssayJob) job = assay_job_new_placed (placement, NULL);
          g_autoptr (GError) error = NULL;
          MedianCounts counts;

          median_filter (&filter, &shape, input, output, &counts, job, &error);
          g_assert_no_error (error);

          const double seconds = assay_job_get_timing (job).total_seconds;
          best = MIN (best, seconds);
          spent += seconds;
        }
      printf (" %9.2f", 1000 * best);
      fflush (stdout);
    }
  putchar ('\n');
}

int
main (int argc, char **argv)
{
  AssayPlacement placement = { .threads = argc > 3 ? g_ascii_strtoull (argv[3], NULL, 10) : 0 };
  g_autoptr (GError) error = NULL;

  if (argc < 3)
    {
      fputs ("Usage: bench-median-filters cpu|gpu SIDE [THREADS [PART-OF-NAME]]\n", stderr);
      return 2;
    }
  if (g_str_equal (argv[1], "gpu"))
    assay_placement_start_gpus (&placement, &error);
  g_assert_no_error (error);

  printf ("%-12s", "ms at radius");
  for (gsize r = 0; r < G_N_ELEMENTS (radii); r++)
    printf (" %9u", radii[r]);
  putchar ('\n');
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    if (argc < 5 || strstr (cases[i].name, argv[4]) != NULL)
      time_case (&cases[i], g_ascii_strtoull (argv[2], NULL, 10), &placement);
  return 0;
}
