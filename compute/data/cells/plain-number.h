/* The short cut for nearly every cell: a finite number like -12.5 or 1e-3. No loop runs over its
 * digits, so numbers of changing length cost no wrongly guessed branches. */
#pragma once

#include "base/simd.h"
#include "data/cells/cell.h"
#include "data/cells/window.h"

/* So many bytes before the text of a number may be read. */
#define ASSAY_NUMBER_MARGIN 32

/* So many digits are exact as a double. With an exact divisor, the quotient is rounded once. */
#define ASSAY_EXACT_DIGITS 15

typedef struct
{
  gboolean negative;
  int digits, decimals;
  int after; /* The digits after the mark, or all if there is none. */
  AssayCellKind kind;
} AssayDigits;

ASSAY_BODY guint64
assay_find_non_digits (const char *at)
{
  return assay_window_mask (assay_window_load (at) - '0' <= 9) ^ G_MAXUINT16;
}

/* Fails unless the text is up to 32 digits and one mark, after an optional minus. */
ASSAY_BODY gboolean
assay_digits_init (AssayDigits *self, AssaySpan text, int reading)
{
  const gboolean negative = *text.start == '-';
  const char *const first = text.start + negative;
  const gsize length = text.end - first;
  guint64 others = assay_find_non_digits (text.end - ASSAY_WINDOW) << ASSAY_WINDOW;

  if (length - 1 >= ASSAY_NUMBER_MARGIN)
    return FALSE;
  if (length > ASSAY_WINDOW)
    others |= assay_find_non_digits (text.end - ASSAY_NUMBER_MARGIN);
  others >>= ASSAY_NUMBER_MARGIN - length;
  *self = (AssayDigits){ negative, (int) length, 0, (int) length, ASSAY_CELL_NUMBER };
  if (others == 0)
    return TRUE;

  const int whole = __builtin_ctzll (others);

  self->digits--;
  self->after = self->decimals = self->digits - whole;
  self->kind = ASSAY_CELL_POINT_ONLY + reading;
  if (self->decimals == 3)
    self->kind += (((guint) whole - 1 < 3) & (*first != '0'))
                  * (ASSAY_CELL_UNSURE_POINT - ASSAY_CELL_POINT_ONLY);
  return others >> whole == 1 && first[whole] == (reading == ASSAY_POINT ? '.' : ',') && length > 1;
}

/* Keeps the last `n` bytes of a window, for n from -16 to 32. */
ASSAY_BODY AssayWindow
assay_keep_last (gssize n)
{
  static const gint64 ramp[8] = { 0, 0, 0, 0, -1, -1, -1, -1 };

  return assay_window_load ((const char *) ramp + ASSAY_WINDOW + n);
}

/* The whole number that is made of up to 16 digits, which end `skipped` before the last. */
ASSAY_BODY guint64
assay_digits_join (const AssayDigits *self, const char *end, int skipped)
{
  const char *const at = end - skipped - ASSAY_WINDOW;
  const AssayWindow late = assay_keep_last (self->after - skipped);
  const AssayWindow joined = (assay_window_load (at) & late) | (assay_window_load (at - 1) & ~late);

  return assay_window_to_number ((joined - '0') & assay_keep_last (self->digits - skipped));
}

/* The part of the next function that is for exponents and for many digits. */
AssayCellKind assay_read_long_number (AssaySpan text, int reading, double *value);

/* Gives the kind and `value` that assay_cell_read() would find, or else ASSAY_CELL_WORD. */
ASSAY_BODY AssayCellKind
assay_read_plain_number (AssaySpan text, int reading, double *value)
{
  static const double divisors[2][ASSAY_EXACT_DIGITS + 1] = {
    { 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15 },
    { -1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8, -1e9, -1e10, -1e11, -1e12, -1e13, -1e14,
      -1e15 },
  };
  AssayDigits parts;

  if (G_UNLIKELY (text.end - text.start > ASSAY_EXACT_DIGITS
                  || !assay_digits_init (&parts, text, reading)))
    return assay_read_long_number (text, reading, value);
  *value = (double) (gint64) assay_digits_join (&parts, text.end, 0)
           / divisors[parts.negative][parts.decimals];
  return parts.kind;
}
