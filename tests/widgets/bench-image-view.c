/* What it takes to show a pair of 50-megapixel images, and to paint a frame while panning them.
 *
 *   bench-image-view [WIDTH HEIGHT [CHANNELS DEPTH]]    the frame's size, and the images' kind */
#include <stdlib.h>
#include <time.h>

#include "image/composition.h"
#include "image/samples.h"

#define FRAMES 20

typedef struct
{
  double wall, cpu;
} Clocks;

static Clocks
read_clocks (void)
{
  return (Clocks){ (double) g_get_monotonic_time () / 1000,
                   1000.0 * (double) clock () / CLOCKS_PER_SEC };
}

static void
report (const char *what, Clocks start, int repeats)
{
  const Clocks end = read_clocks ();

  g_print ("%-28s %7.1f ms, %7.1f ms of CPU time\n", what, (end.wall - start.wall) / repeats,
           (end.cpu - start.cpu) / repeats);
}

/* Two salts give images that differ in about a tenth of their bytes. */
static AssayImage *
make_image (const AssayImageShape *shape, guint32 salt)
{
  AssayImage *image = assay_image_new (shape, NULL);
  guint8 *bytes = assay_image_get_samples (image);

  for (gsize i = 0; i < assay_shape_row_bytes (shape) * shape->height; i++)
    {
      const guint32 hash = (guint32) i * 2654435761U;

      bytes[i] = (guint8) ((hash >> 16) + (hash < G_MAXUINT32 / 10 ? salt : 0));
    }
  return image;
}

static void
pan (AssayComposition *composition, const char *mode, double zoom)
{
  assay_composition_lay_out (composition);
  assay_image_viewport_zoom_at (&composition->viewport, zoom, 0, 0);

  g_autofree char *what = g_strdup_printf ("%s at %.0f%%", mode, 100 * composition->viewport.zoom);
  const Clocks start = read_clocks ();

  for (int frame = 0; frame < FRAMES; frame++)
    {
      assay_image_viewport_pan (&composition->viewport, -31, -17);
      g_free (assay_composition_paint (composition));
    }
  report (what, start, FRAMES);
}

static guint
get_argument (int argc, char **argv, int index, guint otherwise)
{
  return index < argc ? (guint) strtoul (argv[index], NULL, 10) : otherwise;
}

int
main (int argc, char **argv)
{
  static const char *const modes[] = { "divider", "side by side", "changes" };

  /* Just over a half reads the most pixels for each one shown. */
  static const double zooms[] = { 0, 0.26, 0.51, 1, 8 };
  const AssayImageShape shape = { 8660, 5774, get_argument (argc, argv, 3, 3),
                                  get_argument (argc, argv, 4, 8) };
  g_autoptr (AssayImage) before = make_image (&shape, 0);
  g_autoptr (AssayImage) after = make_image (&shape, 1);
  g_autoptr (AssayJob) job = assay_job_new (0, NULL);
  Clocks start = read_clocks ();
  g_autoptr (AssayComparison) alone = assay_comparison_new (before, NULL, NULL, job, NULL);

  report ("preparing the image", start, 1);
  start = read_clocks ();

  g_autoptr (AssayComparison) both = assay_comparison_new (before, after, alone, job, NULL);
  AssayComposition composition = {
    both,
    .width = (int) get_argument (argc, argv, 1, 1920),
    .height = (int) get_argument (argc, argv, 2, 1080),
    .scale = 1,
    .divider = 0.5,
    .levels = { 0, assay_depth_full_scale (shape.depth) },
  };

  report ("preparing a result", start, 1);
  for (; composition.mode < ASSAY_N_IMAGE_MODES; composition.mode++)
    for (gsize i = 0; i < G_N_ELEMENTS (zooms); i++)
      pan (&composition, modes[composition.mode], zooms[i]);
  return EXIT_SUCCESS;
}
