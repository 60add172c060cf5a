/* Small catalogues in files, and runs of the correlation analysis on them. */
#pragma once

#include "support/runs.h"

/* In degrees. */
typedef struct
{
  double ra, dec, z, weight, patch;
} Row;

/* Starts GLib's tests in an empty folder, so that files go by short names. */
void surveys_init (int *argc, char ***argv);

/* Runs the tests, and removes the folder. */
int surveys_run_tests (void);

void write_text (const char *name, const char *text);

/* Seeded rows within a box, with weights about 1 and the patch labels −1, 2, 5 and 8. */
GArray *scatter (guint64 seed, guint n, double west, double width, double south, double height);
void write_rows (const char *name, const GArray *rows);

/* `files` are parted by spaces. `settings` are as for make_settings(). */
AssayResult *try_correlate (const char *files, const char *settings, GError **error);
AssayResult *correlate (const char *files, const char *settings);

void assert_close (double got, double expected, double tolerance);
