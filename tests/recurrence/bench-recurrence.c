/* Times recurrence on and beside its usual path: bench-recurrence DEVICE ROWS [SETTINGS...] */
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "support/runs.h"

static const char *const usual_cases[] = {
  "column=x dimension=5 delay=3 threshold=1.005",
  "column=x dimension=5 delay=3 threshold=1",
  "column=x dimension=5 delay=3 threshold=0.305",
  "column=x dimension=5 delay=3 threshold=0.605 norm=maximum",
  "column=x dimension=20 delay=3 threshold=3.5",
  "column=gaps dimension=5 delay=3 threshold=1.005",
  "column=wild dimension=5 delay=3 threshold=1.005",
  "column=x dimension=5 delay=3 rate=0.05",
  "column=smooth dimension=5 delay=3 rate=0.05",
  "column=x dimension=5 delay=3 threshold=1.005 window=1000 step=100",
  NULL,
};

/* An AR(1) series like temperature anomalies: as it is, in steps of 0.1, and those with 1% of the
 * rows missing or with one wild value. */
static AssayInput *
make_series (gsize rows)
{
  g_autofree double *smooth = g_new0 (double, rows), *x = g_new0 (double, rows);
  g_autofree double *gaps = g_new0 (double, rows), *wild = g_new0 (double, rows);

  for (gsize t = 1; t < rows; t++)
    {
      smooth[t] = 0.97 * smooth[t - 1] + 0.224 * assay_random_normal (1, t);
      x[t] = round (10 * smooth[t]) / 10;
      gaps[t] = t % 2000 < 20 ? NAN : x[t];
      wild[t] = t == rows / 2 ? 1e30 : x[t];
    }
  return make_input (rows, "smooth", smooth, "x", x, "gaps", gaps, "wild", wild, NULL);
}

int
main (int argc, char **argv)
{
  if (argc < 3)
    {
      fputs ("Usage: bench-recurrence DEVICE ROWS [\"name=value name=value\"...]\n", stderr);
      return 2;
    }

  g_autoptr (AssayInput) input = make_series (g_ascii_strtoull (argv[2], NULL, 10));
  for (const char *const *words = argc > 3 ? (const char *const *) argv + 3 : usual_cases;
       *words != NULL; words++)
    {
      g_autofree char *settings = g_strdup_printf ("repeat=3 device=%s %s", argv[1], *words);
      g_autoptr (AssayResult) result = must_run ("recurrence", input, settings);
      guint n;
      const AssayTiming *timings = assay_result_get_timings (result, &n), *best = timings;

      for (guint i = 1; i < n; i++)
        best = timings[i].total_seconds < best->total_seconds ? &timings[i] : best;
      printf ("%s %8.4f s, %8.4f s computing  %s\n", best->on_gpu ? "gpu" : "cpu",
              best->total_seconds, best->phase_seconds[ASSAY_PHASE_COMPUTE], *words);
      fflush (stdout);
    }
  return 0;
}
