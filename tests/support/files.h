/* Text files, for tests that run with G_TEST_OPTION_ISOLATE_DIRS. */
#pragma once

#include <glib.h>

/* Makes the test's own folder the current one. */
void enter_test_folder (void);

void write_file (const char *path, const char *text);
char *read_file (const char *path);

/* `old` must be there, and is replaced wherever it is. */
void replace_in_file (const char *path, const char *old, const char *new);
