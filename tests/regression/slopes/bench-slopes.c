/* Times both methods on every shape, or on one: bench-slopes DEVICE ROWS PROBLEMS [SHAPE] */
#include <stdio.h>

#include "engine/job-private.h"
#include "regression/slopes/slopes.h"
#include "shapes.h"

static void
time_method (const AssayPlacement *placement, RegressionMethod method, const Problems *problems)
{
  double best = G_MAXDOUBLE;

  for (int repeat = 0; repeat < 2; repeat++)
    {
      g_autoptr (AssayJob) job = assay_job_new_placed (placement, NULL);
      g_autoptr (GError) error = NULL;

      method (job, &problems->batch, &error);
      g_assert_no_error (error);

      const double seconds = assay_job_get_timing (job).total_seconds;
      best = MIN (best, seconds);
    }
  printf ("  %8.4f s, slope %-24.17g", best, problems->slopes[0]);
  if (method == regression_theil_sen)
    printf (" up to %-24.17g", problems->batch.fits[0].slope_high);
}

int
main (int argc, char **argv)
{
  AssayPlacement placement = { 0 };
  g_autoptr (GError) error = NULL;

  if (argc < 4)
    {
      fputs ("Usage: bench-slopes cpu|gpu ROWS PROBLEMS [SHAPE]\n", stderr);
      return 2;
    }
  if (g_str_equal (argv[1], "gpu"))
    assay_placement_start_gpus (&placement, &error);
  g_assert_no_error (error);

  printf ("%s, %s × %s rows: theil-sen, repeated-median\n", argv[1], argv[3], argv[2]);
  for (Shape shape = 0; shape < N_SHAPES; shape++)
    if (argc == 4 || g_str_equal (argv[4], get_shape_name (shape)))
      {
        g_autoptr (Problems) problems = problems_new (g_ascii_strtoull (argv[3], NULL, 10));

        for (gsize p = 0; p < problems->batch.n; p++)
          problems_set (problems, p, shape, g_ascii_strtoull (argv[2], NULL, 10), p);
        printf ("%-10s", get_shape_name (shape));
        time_method (&placement, regression_theil_sen, problems);
        time_method (&placement, regression_repeated_median, problems);
        puts ("");
        fflush (stdout);
      }
  return 0;
}
