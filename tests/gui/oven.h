/* The measurement that the whole tasks work on: 60 rows about heat = 20 + 2.5 time, of which four
 * are far too high. It has semicolons, decimal commas, and two titles, of which the reader takes
 * the second for the names. */
#pragma once

#include "input.h"
#include "steps.h"

#define OVEN_FILE "Tom's work/oven $1.csv"
#define OVEN_OUTLIERS "45:48"

/* Of least squares. The outliers add 60 · 32 / Σ(time − mean)². */
#define OVEN_SLOPE 2.5
#define OVEN_SPOILT_SLOPE (OVEN_SLOPE + 1920 / 4498.75)

/* Returns its path. */
char *oven_write (Fixture *fixture);

/* Of the table that the import preview shows. */
void oven_assert_names (GtkWindow *preview, const char *first, const char *second);

/* Of the run on show. */
void oven_assert_fit (Fixture *fixture, guint run, guint rows, double slope);

/* Asserts that Compare is on show, with a fit before and one after the outliers were excluded. */
void oven_assert_comparison (Fixture *fixture);
