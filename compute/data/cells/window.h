/* Sixteen bytes of text at a time. Bit i of a mask stands for byte i. SSE2 is part of every x86-64
 * processor, so there is nothing to choose at run time. */
#pragma once

#include <glib.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ASSAY_WINDOW 16

typedef guint8 AssayWindow __attribute__ ((vector_size (ASSAY_WINDOW)));

static inline AssayWindow
assay_window_load (const void *at)
{
  AssayWindow window;

  memcpy (&window, at, sizeof window);
  return window;
}

/* Of the result of a comparison. */
#define assay_window_mask(comparison) assay_window_get_top_bits ((AssayWindow) (comparison))

static inline guint
assay_window_get_top_bits (AssayWindow window)
{
#ifdef __SSE2__
  return _mm_movemask_epi8 ((__m128i) window);
#else
  guint mask = 0;

  for (int i = 0; i < ASSAY_WINDOW; i++)
    mask |= (guint) (window[i] >> 7) << i;
  return mask;
#endif
}

/* The number whose decimal digits are the bytes, each from 0 to 9. */
static inline guint64
assay_window_to_number (AssayWindow digits)
{
#ifdef __SSE2__
  const __m128i twos =
      _mm_srli_epi16 (_mm_mullo_epi16 ((__m128i) digits, _mm_set1_epi16 (2561)), 8);
  const __m128i fours = _mm_madd_epi16 (twos, _mm_set1_epi32 (1 << 16 | 100));
  const __m128i eights =
      _mm_madd_epi16 (_mm_packs_epi32 (fours, fours), _mm_set1_epi32 (1 << 16 | 10000));
  guint64 both;

  memcpy (&both, &eights, sizeof both);
  return (both & G_MAXUINT32) * 100000000 + (both >> 32);
#else
  guint64 number = 0;

  for (int i = 0; i < ASSAY_WINDOW; i++)
    number = number * 10 + digits[i];
  return number;
#endif
}
