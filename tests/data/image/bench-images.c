/* Times what surrounds a filter: bench-images IMAGE, or with no argument the example. Each figure
 * is the least processor time of five, on one thread. */
#include <glib/gstdio.h>
#include <math.h>
#include <time.h>

#include "data/image/hash.h"
#include "data/image/write.h"
#include "engine/registry.h"
#include "median/noise.h"
#include "median/scores.h"
#include "support/images.h"

#define REPEATS 5

typedef enum
{
  WRITE_PNG,
  READ_PNG,
  WRITE_TIFF,
  READ_TIFF,
  HASH,
  NOISE,
  SCORE,
  N_STEPS,
} Step;

static void
do_step (Step step, const AssayStack *stack, const char *path, AssayJob *job)
{
  const AssayImage *image = assay_stack_get_page (stack, 0);
  const AssayImageFormat format = step == WRITE_PNG ? ASSAY_IMAGE_PNG : ASSAY_IMAGE_TIFF;
  g_autoptr (AssayPixelHash) hash = assay_pixel_hash_new ();
  g_autoptr (GError) error = NULL;

  if (step == WRITE_PNG || step == WRITE_TIFF)
    {
      g_autoptr (AssayPendingFile) file = assay_pending_file_new (path);

      if (assay_stack_write_pending (stack, file, format, job, &error))
        assay_pending_file_publish (file, &error);
    }
  else if (step == READ_PNG || step == READ_TIFF)
    assay_stack_unref (must_read_stack (path));
  else if (step == HASH)
    assay_pixel_hash_add (hash, stack, job, &error);
  else if (step == NOISE)
    assay_image_unref (
        median_add_noise (image, &(MedianNoise){ 0.1 }, &(guint64){ 0 }, 0, job, &error));
  else
    median_score (image, image, 255, &(MedianScores){ 0 }, 0, job, &error);
  g_assert_no_error (error);
}

int
main (int argc, char **argv)
{
  static const char *const names[N_STEPS] = { "write PNG", "read PNG", "write TIFF", "read TIFF",
                                              "hash",      "noise",    "scores" };
  const AssayPlugin *plugin;
  g_autoptr (AssayStack) stack =
      argc > 1 ? must_read_stack (argv[1])
               : assay_registry_find_example ("balloons", &plugin, NULL)->make_image ();
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  for (Step step = 0; step < N_STEPS; step++)
    {
      double best = INFINITY;

      for (int i = 0; i < REPEATS; i++)
        {
          const clock_t start = clock ();

          do_step (step, stack, path, job);
          best = fmin (best, (double) (clock () - start) / CLOCKS_PER_SEC);
        }
      printf ("%-10s %7.1f ms %7.0f Mpixel/s\n", names[step], best * 1e3,
              (double) assay_stack_count_pixels (stack) / best / 1e6);
    }
  return g_unlink (path);
}
