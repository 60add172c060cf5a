/* A PNG, JPEG or TIFF. What is read must come back the same from the file that is written of it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "data/image/writers.h"
#include "fuzz.h"

/* A few bytes can rightly unpack to an image that takes long to write. */
#define MOST_WRITTEN_PIXELS 100000

static void
check_as_png (const AssayStack *stack)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (GError) error = NULL;
  char *bytes;
  gsize size;
  FILE *stream = open_memstream (&bytes, &size);

  g_assert_true (assay_write_png (stack, stream, job, NULL));
  fclose (stream);

  g_autoptr (AssayInput) again = read_bytes (bytes, size, NULL, &error);
  free (bytes);
  g_assert_no_error (error);

  const AssayImage *before = assay_stack_get_page (stack, 0);
  const AssayImage *after = assay_stack_get_page (assay_input_get_stack (again), 0);
  const AssayImageShape *shape = assay_image_get_shape (before);
  g_assert_cmpmem (assay_image_peek (before), assay_shape_row_bytes (shape) * shape->height,
                   assay_image_peek (after),
                   assay_stack_count_bytes (assay_input_get_stack (again)));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = read_bytes (data, size, NULL, &error);
  const AssayStack *stack = input != NULL ? assay_input_get_stack (input) : NULL;

  g_assert_true ((input == NULL) == (error != NULL));
  if (error != NULL)
    g_assert_true (g_utf8_validate (error->message, -1, NULL));
  if (stack != NULL && assay_stack_count_pixels (stack) <= MOST_WRITTEN_PIXELS)
    check_as_png (stack);
  return 0;
}
