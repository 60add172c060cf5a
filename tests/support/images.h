/* Images for tests. */
#pragma once

#include "data/image/image.h"

/* Every bit follows the seed. */
AssayImage *make_random_image (AssayImageShape shape, guint64 seed);
AssayStack *make_random_stack (AssayImageShape shape, guint pages, guint64 seed);

/* `index` counts samples from the top left. */
guint get_sample (const AssayImage *image, gsize index);

void assert_same_stack (const AssayStack *a, const AssayStack *b);

/* In the format that `path` names. */
void must_write_stack (const AssayStack *stack, const char *path);
AssayStack *must_read_stack (const char *path);
