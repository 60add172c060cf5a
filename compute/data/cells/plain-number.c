#include "data/cells/plain-number.h"

#include <math.h>

#include "data/cells/nearest.h"

/* So many fit 64 bits. */
#define WORD_DIGITS 19

#define LONGEST_EXPONENT 4

/* Takes a well-formed exponent off the end, and gives its value. */
static int
take_exponent (AssaySpan *text)
{
  const guint letters =
      assay_window_mask ((assay_window_load (text->end - ASSAY_WINDOW) | 32) == 'e')
      >> (ASSAY_WINDOW - MIN (LONGEST_EXPONENT + 2, text->end - text->start));

  if (letters == 0)
    return 0;

  const char *const letter =
      text->end - MIN (LONGEST_EXPONENT + 2, text->end - text->start) + __builtin_ctz (letters);
  const gboolean negative = letter[1] == '-';
  const char *const first = letter + 1 + (negative | (letter[1] == '+'));
  int size = 0;

  for (const char *at = first; at < text->end; at++)
    {
      if ((guchar) (*at - '0') > 9)
        return 0;
      size = size * 10 + (*at - '0');
    }
  if (first < text->end)
    text->end = letter;
  return (1 - 2 * negative) * size;
}

AssayCellKind
assay_read_long_number (AssaySpan text, int reading, double *value)
{
  AssaySpan mantissa = text;
  const int exponent = take_exponent (&mantissa);
  AssayDigits parts;
  double nearest = NAN;

  if (!assay_digits_init (&parts, mantissa, reading))
    return ASSAY_CELL_WORD;
  if (parts.digits <= WORD_DIGITS)
    {
      const guint64 high = assay_digits_join (&parts, mantissa.end, ASSAY_WINDOW);
      const guint64 digits = high * 10000000000000000 + assay_digits_join (&parts, mantissa.end, 0);

      /* A branch on the sign would be guessed wrongly half of the time. */
      nearest = (1 - 2 * parts.negative) * assay_nearest_scaled (digits, exponent - parts.decimals);
    }
  if (isnan (nearest))
    nearest = assay_nearest_double (text.start, text.end, reading == ASSAY_POINT ? '.' : ',');
  if (isinf (nearest))
    return ASSAY_CELL_WORD;

  /* Before an exponent, a mark groups no thousands. */
  *value = nearest;
  return mantissa.end < text.end && parts.kind != ASSAY_CELL_NUMBER
             ? ASSAY_CELL_POINT_ONLY + reading
             : (int) parts.kind;
}
