/* Times shaping on a table of so many rows: bench-shaping ROWS */
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "shaping/shaping.h"
#include "support/runs.h"

static const char *const cases[][2] = {
  { "where", "0.3 <= z < 0.5" },
  { "where", "z > 0.1 and (month == 1 or not missing(day)) and z * day < 9" },
  { "define", "r=sqrt(z^2 + day^2) / 1e6" },
  { "define", "m=-2.5 * log10(z)" },
  { "time", "year,month,day" },
  { "group", "year" },
};

static AssayInput *
make_table (gsize rows)
{
  g_autofree double *cells = g_new (double, 4 * rows);

  for (gsize row = 0; row < rows; row++)
    {
      cells[row] = assay_random_uniform (1, row);
      cells[rows + row] = 1900 + floor (100 * assay_random_uniform (2, row));
      cells[2 * rows + row] = 1 + floor (12 * assay_random_uniform (3, row));
      cells[3 * rows + row] = 1 + floor (28 * assay_random_uniform (4, row));
    }
  return make_input (rows, "z", cells, "year", cells + rows, "month", cells + 2 * rows, "day",
                     cells + 3 * rows, NULL);
}

int
main (int argc, char **argv)
{
  if (argc != 2)
    {
      fputs ("Usage: bench-shaping ROWS\n", stderr);
      return 2;
    }

  g_autoptr (AssayInput) input = make_table (g_ascii_strtoull (argv[1], NULL, 10));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (AssaySettings) settings = assay_settings_new ();
      const AssayShapingRequest request = { NULL, settings, (const AssayInput *[]){ input }, 1 };
      gint64 best = G_MAXINT64;

      assay_settings_set (settings, cases[i][0], cases[i][1]);
      for (int repeat = 0; repeat < 3; repeat++)
        {
          const gint64 start = g_get_monotonic_time ();
          g_autoptr (AssayJob) job = assay_job_new (0, NULL);
          g_autoptr (AssayShaping) shaping = assay_shaping_new (&request, job, NULL, NULL);

          g_assert_nonnull (shaping);

          g_autoptr (AssayTable) kept = assay_shaping_dup_kept (shaping, NULL);
          g_assert_nonnull (kept);
          best = MIN (best, g_get_monotonic_time () - start);
        }
      printf ("%7.3f s  --%s '%s'\n", (double) best / G_USEC_PER_SEC, cases[i][0], cases[i][1]);
    }
  return 0;
}
