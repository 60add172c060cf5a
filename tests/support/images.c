#include "images.h"

#include "base/random.h"
#include "data/image/write.h"
#include "data/input.h"

AssayImage *
make_random_image (AssayImageShape shape, guint64 seed)
{
  AssayImage *image = assay_image_new (&shape, NULL);
  guint8 *bytes = assay_image_get_samples (image);

  for (gsize i = 0; i < assay_shape_row_bytes (&shape) * shape.height; i++)
    bytes[i] = assay_random (seed, i);
  return image;
}

AssayStack *
make_random_stack (AssayImageShape shape, guint pages, guint64 seed)
{
  AssayStack *stack = assay_stack_new (NULL);

  for (guint page = 0; page < pages; page++)
    assay_stack_add (stack, make_random_image (shape, assay_random (seed, page)));
  return stack;
}

guint
get_sample (const AssayImage *image, gsize index)
{
  return assay_image_get_shape (image)->depth == 8
             ? ((const guint8 *) assay_image_peek (image))[index]
             : ((const guint16 *) assay_image_peek (image))[index];
}

void
assert_same_stack (const AssayStack *a, const AssayStack *b)
{
  g_assert_cmpuint (assay_stack_get_n_pages (a), ==, assay_stack_get_n_pages (b));
  for (guint page = 0; page < assay_stack_get_n_pages (a); page++)
    {
      const AssayImage *x = assay_stack_get_page (a, page), *y = assay_stack_get_page (b, page);
      const AssayImageShape *shape = assay_image_get_shape (x);
      const gsize bytes = assay_shape_row_bytes (shape) * shape->height;

      g_assert_cmpmem (shape, sizeof *shape, assay_image_get_shape (y), sizeof *shape);
      g_assert_cmpmem (assay_image_peek (x), bytes, assay_image_peek (y), bytes);
    }
}

void
must_write_stack (const AssayStack *stack, const char *path)
{
  g_autoptr (GError) error = NULL;

  assay_stack_write (stack, path, assay_image_format_for_path (path, ASSAY_IMAGE_PNG), NULL,
                     &error);
  g_assert_no_error (error);
}

AssayStack *
must_read_stack (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayJob) job = assay_job_new (2, NULL);
  g_autoptr (AssayInput) input = assay_input_load_image (path, job, &error);

  g_assert_no_error (error);
  return assay_stack_ref (assay_input_get_stack (input));
}
