/* Times the search alone on each shape: bench-lms cpu|gpu ROWS [SHAPE] */
#include <math.h>
#include <stdio.h>

#include "engine/job-private.h"
#include "regression/lms/lms.h"
#include "shapes.h"

int
main (int argc, char **argv)
{
  AssayPlacement placement = { 0 };
  g_autoptr (GError) error = NULL;

  if (argc < 3
      || (g_str_equal (argv[1], "gpu") && !assay_placement_start_gpus (&placement, &error)))
    {
      fprintf (stderr, "%s\n", error ? error->message : "Usage: bench-lms cpu|gpu ROWS [SHAPE]");
      return 2;
    }

  const gsize n = g_ascii_strtoull (argv[2], NULL, 10);
  g_autofree double *x = g_new (double, n), *y = g_new (double, n);

  for (Shape shape = 0; shape < N_SHAPES; shape++)
    {
      double slope = NAN, best = INFINITY, spent = 0;
      RegressionFit fit = { .slopes = &slope };

      if (argc > 3 && !g_str_equal (argv[3], shape_names[shape]))
        continue;

      const RegressionProblem problem = make_shape (shape, 1, n, x, y);
      for (int repeat = 0; repeat < 3 && spent < 1; repeat++)
        {
          g_autoptr (AssayJob) job = assay_job_new_placed (&placement, NULL);

          if (!regression_lms (job, &(RegressionBatch){ &problem, &fit, 1 }, &error))
            g_error ("%s", error->message);

          const double seconds = assay_job_get_timing (job).total_seconds;
          best = MIN (best, seconds);
          spent += seconds;
        }
      printf ("%-10s %8.4f s  slope %.17g, objective %.17g\n", shape_names[shape], best, slope,
              fit.objective);
      fflush (stdout);
    }
  return 0;
}
