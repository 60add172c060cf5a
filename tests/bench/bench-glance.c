/* What one update of the import preview costs, beside reading the whole file.
 *
 *   bench-glance [MEGABYTES] */
#include <glib/gstdio.h>
#include <stdio.h>
#include <time.h>

#include "data/glance.h"

static double
get_cpu_seconds (void)
{
  return (double) clock () / CLOCKS_PER_SEC;
}

static void
write_table (const char *path, guint64 megabytes)
{
  g_autoptr (GString) block = g_string_new (NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  FILE *stream = fopen (path, "w");

  g_assert_nonnull (stream);
  while (block->len < 1000000)
    for (int column = 0; column < 4; column++)
      g_string_append_printf (block, "%d,%06d%c", g_rand_int_range (random, 0, 900),
                              g_rand_int_range (random, 0, 1000000), column < 3 ? ';' : '\n');
  fputs ("A title\na;b;c;d\n", stream);
  for (guint64 i = 0; i < megabytes; i++)
    fputs (block->str, stream);
  g_assert_cmpint (fclose (stream), ==, 0);
}

int
main (int argc, char **argv)
{
  const guint64 megabytes = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10) : 1000;
  g_autofree char *path = NULL;
  g_autoptr (AssayJob) job = assay_job_new (0, NULL);

  g_close (g_file_open_tmp ("assay-bench-XXXXXX", &path, NULL), NULL);
  write_table (path, megabytes);

  const double start = get_cpu_seconds ();
  g_autoptr (AssayFile) file = assay_file_open (path, job, NULL);
  g_autoptr (AssayGlance) glance = assay_glance_new (file, NULL, NULL, job, NULL);
  const double glanced = get_cpu_seconds ();
  g_autoptr (AssayInput) whole = assay_input_load (path, NULL, job, NULL);
  const double loaded = get_cpu_seconds ();

  g_remove (path);
  g_assert_true (glance->input != NULL && whole != NULL);
  printf ("glance %10zu rows %8.1f ms of CPU time\n", assay_input_get_rows (glance->input),
          1000 * (glanced - start));
  printf ("whole  %10zu rows %8.1f ms of CPU time\n", assay_input_get_rows (whole),
          1000 * (loaded - glanced));
  return 0;
}
