#include "correlation/total.h"

#include <math.h>

typedef unsigned __int128 TwoWords;

CorrelationTotal
correlation_total_add (CorrelationTotal a, CorrelationTotal b)
{
  correlation_words_add (a.words, CORRELATION_TOTAL_WORDS, &b, 0, 1);
  return a;
}

CorrelationTotal
correlation_total_multiply (CorrelationTotal a, CorrelationTotal b)
{
  CorrelationTotal product = { { 0 } };

  for (gsize i = 0; i < CORRELATION_TOTAL_WORDS; i++)
    {
      TwoWords carried = 0;

      for (gsize j = 0; i + j < CORRELATION_TOTAL_WORDS; j++, carried >>= 64)
        {
          carried += (TwoWords) a.words[i] * b.words[j] + product.words[i + j];
          product.words[i + j] = (guint64) carried;
        }
    }
  return product;
}

/* To subtract is to add the complement and 1. */
void
correlation_words_add (guint64 *words, gsize n, const CorrelationTotal *term, guint shift, int sign)
{
  const guint64 beyond = -(term->words[CORRELATION_TOTAL_WORDS - 1] >> 63);
  const guint64 flip = sign < 0 ? G_MAXUINT64 : 0;
  TwoWords carried = sign < 0;
  guint64 below = 0;

  for (gsize at = shift / 64, i = 0; at < n; at++, i++, carried >>= 64)
    {
      const guint64 word = i < CORRELATION_TOTAL_WORDS ? term->words[i] : beyond;

      carried += (TwoWords) words[at] + ((word << shift % 64 | below) ^ flip);
      words[at] = (guint64) carried;
      below = word >> 1 >> (63 - shift % 64);
    }
}

void
correlation_words_halve (guint64 *words, gsize n)
{
  for (gsize i = 0; i < n; i++)
    words[i] = words[i] >> 1 | (i + 1 < n ? words[i + 1] : words[i] >> 63) << 63;
}

double
correlation_words_get_difference (const guint64 *a, const guint64 *b, gsize n, int exponent)
{
  __int128 leading = 0;
  gsize i = n;

  /* Once it has 63 bits, the words further down cannot reach the last place of a double. */
  for (; i > 0 && leading >> 62 == leading >> 127; i--)
    {
      const guint64 of_a = a[i - 1], of_b = b != NULL ? b[i - 1] : 0;

      leading = i == n ? (gint64) (of_a - of_b) : leading * ((__int128) 1 << 64) + of_a - of_b;
    }
  return ldexp ((double) leading, exponent + 64 * (int) i);
}
