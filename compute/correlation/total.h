/* Whole numbers of several words, in two's complement and the lowest word first. */
#pragma once

#include <glib.h>

#include "correlation/sum.h"

/* It holds the weight of as many triangles as a count can. */
#define CORRELATION_TOTAL_WORDS 4
typedef struct
{
  guint64 words[CORRELATION_TOTAL_WORDS];
} CorrelationTotal;

static inline CorrelationTotal
correlation_total_of (CorrelationSum sum)
{
  return (CorrelationTotal){ { sum.words[0], sum.words[1], sum.words[2], -(sum.words[2] >> 63) } };
}

CorrelationTotal correlation_total_add (CorrelationTotal a, CorrelationTotal b);
CorrelationTotal correlation_total_multiply (CorrelationTotal a, CorrelationTotal b);

/* Adds `sign`, which is 1 or −1, times `term` times 2 to the power of `shift`. */
void correlation_words_add (guint64 *words, gsize n, const CorrelationTotal *term, guint shift,
                            int sign);

void correlation_words_halve (guint64 *words, gsize n);

/* (a − b) times 2 to the power of `exponent`, rounded. `b` may be NULL, for 0. */
double correlation_words_get_difference (const guint64 *a, const guint64 *b, gsize n, int exponent);
