/* The ticks of one step, with their labels. ticks.c tries steps until the labels fit. */
#pragma once

#include "figure/ticks.h"

/* Each takes a range of values, uses its smallest round step of at least `least`, and returns that
 * step. */
double assay_ticks_fill_linear (AssayTicks *self, AssayInterval values, double least);
double assay_ticks_fill_time (AssayTicks *self, AssayInterval values, double least);

/* Writes the values modulo `period`, and prefers steps that divide it. */
double assay_ticks_fill_periodic (AssayTicks *self, AssayInterval values, double least,
                                  double period);

/* Here the range and the steps are in decades. A step below one gives 1, 2 and 5. */
double assay_ticks_fill_log (AssayTicks *self, AssayInterval decades, double least);

/* 1, 2 or 5 times a power of ten. */
double assay_round_step (double least);

/* Whether the range lies within the years that have dates. */
gboolean assay_is_calendar_range (AssayInterval values);

/* From 0 up to `period`; the value itself if that is 0. */
double assay_wrap (double value, double period);

/* A value of an axis as the pointer reads it out, exact to about `resolution`. */
char *assay_format_number_at (double value, double resolution);
char *assay_format_time_at (double value, double resolution);
