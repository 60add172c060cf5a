/* Times beat on and beside its usual path: bench-beat DEVICE ROWS [SETTINGS...]
 * bench-scipy.py times the same cases with SciPy. */
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "support/runs.h"

static const char *const usual_cases[] = {
  "window=64", "window=100", "window=64 nfft=509", "window=1024", "window=16384", NULL,
};

/* A chirp through all frequencies, in noise. */
static AssayInput *
make_sweep (gsize rows)
{
  g_autofree double *i = g_new (double, rows), *q = g_new (double, rows);

  for (gsize t = 0; t < rows; t++)
    {
      const double turns = (double) t * ((double) t / (double) rows - 1) / 2;
      const double phase = 2 * G_PI * (turns - floor (turns));

      i[t] = cos (phase) + assay_random_uniform (1, t);
      q[t] = sin (phase) + assay_random_uniform (2, t);
    }
  return make_input (rows, "I", i, "Q", q, NULL);
}

static void
time_case (const AssayInput *input, const char *device, const char *words)
{
  g_autofree char *text = g_strdup_printf ("i=I q=Q repeat=3 device=%s %s", device, words);
  g_autoptr (AssaySettings) settings = make_settings (text);
  g_autoptr (GError) error = NULL;
  const AssayRequest request = { assay_registry_find ("beat", NULL), &input, 1, settings };
  g_autoptr (AssayResult) result = assay_run (&request, NULL, &error);
  guint n;

  g_assert_no_error (error);

  const AssayTiming *timings = assay_result_get_timings (result, &n), *best = timings;
  for (guint k = 1; k < n; k++)
    best = timings[k].total_seconds < best->total_seconds ? &timings[k] : best;
  printf ("%s %8.4f s (upload %.4f, compute %.4f, download %.4f) %9.0f windows  %s\n",
          best->on_gpu ? "gpu" : "cpu", best->total_seconds,
          best->phase_seconds[ASSAY_PHASE_UPLOAD], best->phase_seconds[ASSAY_PHASE_COMPUTE],
          best->phase_seconds[ASSAY_PHASE_DOWNLOAD], get_value (result, "windows"), words);
  fflush (stdout);
}

int
main (int argc, char **argv)
{
  if (argc < 3)
    {
      fputs ("Usage: bench-beat DEVICE ROWS [\"name=value name=value\"...]\n", stderr);
      return 2;
    }

  g_autoptr (AssayInput) input = make_sweep (g_ascii_strtoull (argv[2], NULL, 10));
  for (const char *const *words = argc > 3 ? (const char *const *) argv + 3 : usual_cases;
       *words != NULL; words++)
    time_case (input, argv[1], *words);
  return 0;
}
