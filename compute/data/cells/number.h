/* Numbers in text, to the nearest double. */
#pragma once

#include <math.h>

#include "data/cells/cell.h"
#include "data/cells/nearest.h"

/* Steps over a sign, and says whether it was a minus. */
gboolean assay_take_sign (AssaySpan *text);

/* The number under the decimal mark `mark`, in any spelling, or NaN if the text is none. */
double assay_parse_number (AssaySpan text, char mark, gboolean space_groups);

static inline const char *
assay_scan_digits (const char *at, guint64 *digits)
{
  for (guint digit; (digit = (guchar) *at - (guint) '0') < 10; at++)
    *digits = *digits * 10 + digit;
  return at;
}

/* The short cut for nearly every cell: a finite number like -12.5 or 1e-3, in text that ends with
 * a zero byte. Gives the end of the number, or NULL. If the cell ends there too, `kind` and `value`
 * are what assay_cell_read() would find. */
static inline const char *
assay_scan_plain_number (const char *start, int reading, AssayCellKind *kind, double *value)
{
  /* Up to 15 digits and their divisor are exact as doubles, so the quotient is rounded once. */
  static const double divisors[2][16] = {
    { 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15 },
    { -1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8, -1e9, -1e10, -1e11, -1e12, -1e13, -1e14,
      -1e15 },
  };
  const char mark = reading == ASSAY_POINT ? '.' : ',';
  const gboolean negative = *start == '-';
  const char *const first = start + negative;
  guint64 digits = 0;
  const char *at = assay_scan_digits (first, &digits);
  const gsize whole = at - first;
  gsize decimals = 0;

  *kind = ASSAY_CELL_NUMBER;
  if (*at == mark)
    {
      at = assay_scan_digits (at + 1, &digits);
      decimals = at - first - whole - 1;
      *kind = ASSAY_CELL_POINT_ONLY + reading;
      if (decimals == 3 && whole - 1 < 3 && *first != '0' && (*at | 32) != 'e')
        *kind = ASSAY_CELL_UNSURE_POINT + reading;
    }
  if (whole + decimals == 0)
    return NULL;

  if ((*at | 32) == 'e')
    {
      at += 1 + (at[1] == '-' || at[1] == '+');
      if (!g_ascii_isdigit (*at))
        return NULL;
      at = assay_scan_digits (at, &digits);
    }
  else if (whole + decimals <= 15)
    {
      *value = (double) (gint64) digits / divisors[negative][decimals];
      return at;
    }
  *value = assay_nearest_double (start, at, mark);
  return isinf (*value) ? NULL : at;
}
