/* Decimal digits to the nearest double. */
#pragma once

#include <stdint.h>

/* The text is a well-formed number: no plus in front, no grouping, and `e` or `E` for an exponent.
 * One too large gives an infinity. */
double assay_nearest_double (const char *start, const char *end, char mark);

/* To digits × 10^exponent. NaN, very rarely, if it takes the text to decide. */
double assay_nearest_scaled (uint64_t digits, int exponent);
