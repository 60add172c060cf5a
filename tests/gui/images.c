#include "images.h"

#include "data/image/write.h"
#include "image/samples.h"

#define SPECK (IMAGE_HEIGHT / 2 * IMAGE_WIDTH + IMAGE_WIDTH / 2)

char *
gui_write_image (Fixture *fixture, const char *name, guint depth, guint pages)
{
  g_autoptr (AssayStack) stack = assay_stack_new (NULL);
  g_autoptr (GError) error = NULL;
  char *path = g_build_filename (fixture->folder, name, NULL);

  for (guint page = 0; page < pages; page++)
    {
      AssayImage *image =
          assay_image_new (&(AssayImageShape){ IMAGE_WIDTH, IMAGE_HEIGHT, 1, depth }, NULL);

      for (guint i = 0; i < IMAGE_WIDTH * IMAGE_HEIGHT; i++)
        {
          /* The last rows are darker, so that the image has a range. */
          const guint grey = i < IMAGE_WIDTH * (IMAGE_HEIGHT - 10) ? 100 + page : 40;
          const guint value = i == SPECK ? assay_depth_full_scale (depth) : grey;

          if (depth == 8)
            ((guint8 *) assay_image_get_samples (image))[i] = (guint8) value;
          else
            ((guint16 *) assay_image_get_samples (image))[i] = (guint16) value;
        }
      assay_stack_add (stack, image);
    }
  assay_stack_write (stack, path, assay_image_format_for_path (path, ASSAY_IMAGE_PNG), NULL,
                     &error);
  g_assert_no_error (error);
  return path;
}

void
gui_assert_image (Fixture *fixture, const char *name, gboolean has_speck)
{
  g_autofree char *path = g_build_filename (fixture->folder, name, NULL);
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = assay_input_load (path, NULL, job, &error);

  g_assert_no_error (error);

  const AssayImage *image = assay_stack_get_page (assay_input_get_stack (input), 0);
  const guint depth = assay_image_get_shape (image)->depth;

  g_assert_cmpuint (assay_sample_get (assay_image_peek (image), depth, SPECK), ==,
                    has_speck ? assay_depth_full_scale (depth) : 100);
}
