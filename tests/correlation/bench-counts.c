/* Times the counts on and beside their usual path: bench-counts DEVICE SHARE [NAME]. SHARE scales
 * the rows, and NAME picks the workloads whose names contain it. Sorting is included. */
#include <stdio.h>
#include <string.h>

#include "engine/job-private.h"
#include "skies.h"

#define PAIRS CORRELATION_PAIRS
#define TRIANGLES CORRELATION_TRIANGLES

typedef struct
{
  const char *name;
  CorrelationShape shape;
  BinsRecipe bins;
  SkyRecipe sky;
} Workload;

static const Workload workloads[] = {
  { "sorting", PAIRS, { 1, 0, 180 }, { 1000000, SKY_EVEN, 60 } },
  { "log", PAIRS, { 20, 0.01, 10 }, { 1000000, SKY_EVEN, 60 } },
  { "log, weights", PAIRS, { 20, 0.01, 10 }, { 1000000, SKY_EVEN, 60, WEIGHTS_SIGNED } },
  { "log, wild weights", PAIRS, { 20, 0.01, 10 }, { 1000000, SKY_EVEN, 60, WEIGHTS_WILD } },
  { "log, patches", PAIRS, { 20, 0.01, 10 }, { 1000000, SKY_EVEN, 60, .n_patches = 100 } },
  { "log, 400 squares",
    PAIRS,
    { 20, 0.01, 10 },
    { 1000000, SKY_EVEN, 60, .n_patches = 400, PATCHES_SQUARES } },
  { "log, 4096 squares",
    PAIRS,
    { 20, 0.01, 10 },
    { 1000000, SKY_EVEN, 60, .n_patches = 4096, PATCHES_SQUARES } },
  { "log, 400 scattered",
    PAIRS,
    { 20, 0.01, 10 },
    { 1000000, SKY_EVEN, 60, .n_patches = 400, PATCHES_SCATTERED } },
  { "log, clumped", PAIRS, { 20, 0.01, 10 }, { 1000000, SKY_CLUMPED, 60 } },
  { "log, duplicated", PAIRS, { 20, 0.01, 10 }, { 1000000, SKY_DUPLICATED, 60 } },
  { "linear", PAIRS, { 64, 0, 90 }, { 1000000, SKY_EVEN, 60 } },
  { "narrow", PAIRS, { 256, 0, 4 }, { 1000000, SKY_EVEN, 60 } },
  { "narrow, weights", PAIRS, { 256, 0, 4 }, { 1000000, SKY_EVEN, 60, WEIGHTS_SIGNED } },
  { "redshift", PAIRS, { 20, 0.01, 10, 10, 0.05 }, { 1000000, SKY_EVEN, 60 } },
  { "redshift, weights",
    PAIRS,
    { 20, 0.01, 10, 10, 0.05 },
    { 1000000, SKY_EVEN, 60, WEIGHTS_SIGNED } },
  { "all triangles", TRIANGLES, { 8, 0, 30 }, { 100000, SKY_EVEN, 20 } },
  { "all triangles, weights", TRIANGLES, { 8, 0, 30 }, { 30000, SKY_EVEN, 20, WEIGHTS_SIGNED } },
  { "small triangles", TRIANGLES, { 6, 0.01, 1 }, { 1000000, SKY_EVEN, 60 } },
  { "small triangles, weights",
    TRIANGLES,
    { 6, 0.01, 1 },
    { 1000000, SKY_EVEN, 60, WEIGHTS_SIGNED } },
  { "small triangles, narrow", TRIANGLES, { 30, 0, 1 }, { 1000000, SKY_EVEN, 60 } },
  { "small triangles, narrow, weights",
    TRIANGLES,
    { 30, 0, 1 },
    { 100000, SKY_EVEN, 19, WEIGHTS_SIGNED } },
  { "clumped triangles", TRIANGLES, { 6, 0.01, 1 }, { 200000, SKY_CLUMPED, 60 } },
  { "sparse triangles", TRIANGLES, { 6, 0.001, 0.1 }, { 1000000, SKY_EVEN, 60 } },
};

static gboolean
time_workload (const AssayPlacement *placement, const Workload *workload, double share)
{
  SkyRecipe recipe = workload->sky;
  double best = G_MAXDOUBLE, total = 0;

  recipe.n = (gsize) ((double) recipe.n * share);
  g_autofree CorrelationCatalogue *sky = make_sky (&recipe, 1);
  g_autofree CorrelationBins *bins = make_bins (&workload->bins, NULL);

  bins->n_patches = recipe.n_patches;
  for (int run = 0; run < 3 && (run == 0 || best < 0.5); run++)
    {
      g_autoptr (AssayJob) job = assay_job_new_placed (placement, NULL);
      CorrelationCount count = { workload->shape, sky };
      g_autoptr (GError) error = NULL;

      if (!correlation_count (job, bins, &count, 1, &error))
        {
          fprintf (stderr, "%s\n", error->message);
          return FALSE;
        }
      best = MIN (best, assay_job_get_timing (job).total_seconds);
      total = 0;
      for (gsize i = 0; i < count.cells; i++)
        total += (double) count.counts[i];
      correlation_count_clear (&count);
    }
  printf ("%8.4f s  %8zu rows  %16.0f counted  %s\n", best, recipe.n, total, workload->name);
  return fflush (stdout) == 0;
}

int
main (int argc, char **argv)
{
  AssayPlacement placement = { 0 };
  AssayDeviceChoice choice;
  g_autoptr (GError) error = NULL;

  if (argc < 3 || !assay_placement_parse (&placement, argv[1], &choice, &error)
      || (choice == ASSAY_DEVICE_GPU && !assay_placement_start_gpus (&placement, &error)))
    {
      fprintf (stderr, "%s\n", error ? error->message : "Usage: bench-counts DEVICE SHARE [NAME]");
      return 2;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (workloads); i++)
    if ((argc < 4 || strstr (workloads[i].name, argv[3]) != NULL)
        && !time_workload (&placement, &workloads[i], g_ascii_strtod (argv[2], NULL)))
      return 1;
  return 0;
}
