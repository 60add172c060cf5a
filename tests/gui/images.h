/* Image files for the tests of the window. */
#pragma once

#include "harness.h"

#define IMAGE_WIDTH 160
#define IMAGE_HEIGHT 120

/* Each page is grey 100 plus its index, but for a white speck in the middle. The suffix decides the
 * format. Returns the path, in the fixture's folder. */
char *gui_write_image (Fixture *fixture, const char *name, guint depth, guint pages);

/* Checks that the file holds such an image, with or without its speck. */
void gui_assert_image (Fixture *fixture, const char *name, gboolean has_speck);
