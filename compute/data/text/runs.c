/* Each half of a vector holds the window that a cell ends. */
#include "data/text/runs.h"

#include "data/cells/plain-number.h"

#ifdef __x86_64__
#include <immintrin.h>

/* So that bytes can count them. */
#define MOST_PAIRS 255

#define HALVES(...) _mm256_setr_epi8 (__VA_ARGS__, __VA_ARGS__)
#define ALL(byte) _mm256_set1_epi8 (byte)

/* Masks of bytes, and the digits' values. */
typedef struct
{
  __m256i values, digits, minus, mark;
  __m256i early; /* The mark and all before it. */
} Pair;

ASSAY_AVX2 ASSAY_BODY __m256i
join_windows (AssayWindow low, AssayWindow high)
{
  return _mm256_set_m128i ((__m128i) high, (__m128i) low);
}

/* Fails unless each is padding, a minus, digits and one mark among those, of which a digit is last
 * and the others are optional. */
ASSAY_AVX2 ASSAY_BODY gboolean
pair_init (Pair *self, AssaySpan a, AssaySpan b, __m256i mark)
{
  const __m256i not_last = HALVES (-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0);
  const __m256i windows = join_windows (assay_window_load (a.end - ASSAY_WINDOW),
                                        assay_window_load (b.end - ASSAY_WINDOW));
  const __m256i filled =
      join_windows (assay_keep_last (a.end - a.start), assay_keep_last (b.end - b.start))
      & ~_mm256_cmpeq_epi8 (windows, ALL (' '));
  const __m256i values = _mm256_sub_epi8 (windows, ALL ('0'));

  self->digits = _mm256_cmpeq_epi8 (_mm256_min_epu8 (values, ALL (9)), values) & filled;
  self->values = values & self->digits;
  self->minus = _mm256_cmpeq_epi8 (windows, ALL ('-')) & filled;
  self->early = self->mark = _mm256_cmpeq_epi8 (windows, mark) & filled;
  self->early |= _mm256_srli_si256 (self->early, 1);
  self->early |= _mm256_srli_si256 (self->early, 2);
  self->early |= _mm256_srli_si256 (self->early, 4);
  self->early |= _mm256_srli_si256 (self->early, 8);

  const __m256i lead = (self->minus | ~filled) & ~_mm256_slli_si256 (filled, 1);
  const __m256i last_mark = self->mark & ~_mm256_srli_si256 (self->early, 1);

  return _mm256_movemask_epi8 (self->digits | ((lead | last_mark) & not_last)) == -1;
}

/* Sets one byte for a cell like 1.250: three decimals, after one to three digits with no 0 first.
 */
ASSAY_AVX2 ASSAY_BODY __m256i
find_unsure (const Pair *self)
{
  const __m256i could_lead = _mm256_shuffle_epi8 (
      self->mark, HALVES (-1, -1, -1, -1, -1, -1, -1, -1, -1, 12, 12, 12, -1, -1, -1, -1));

  return could_lead & _mm256_cmpgt_epi8 (self->values, ALL (0))
         & ~_mm256_slli_si256 (self->digits, 1);
}

ASSAY_AVX2 ASSAY_BODY __m256i
join_fours (__m256i digits)
{
  return _mm256_madd_epi16 (_mm256_maddubs_epi16 (digits, _mm256_set1_epi16 (1 << 8 | 10)),
                            _mm256_set1_epi32 (1 << 16 | 100));
}

/* The divisor is read as a number too, with a 1 in the place of the mark. Both are below 2^52, and
 * so are the fraction of a double. */
ASSAY_AVX2 ASSAY_BODY __m128d
convert (const Pair *self)
{
  const __m256i joined =
      _mm256_blendv_epi8 (self->values, _mm256_slli_si256 (self->values, 1), self->early);
  const __m256i eights = _mm256_madd_epi16 (
      _mm256_packs_epi32 (join_fours (joined), join_fours (self->mark & ALL (1))),
      _mm256_set1_epi32 (1 << 16 | 10000));
  const __m256i whole =
      _mm256_mul_epu32 (eights, _mm256_set1_epi64x (100000000)) + _mm256_srli_epi64 (eights, 32);
  const __m256d both = (__m256d) (whole | (__m256i) _mm256_set1_pd (0x1p52)) - 0x1p52;

  /* A minus in the first eight bytes turns the dividend, and one in the others the divisor. */
  const __m256i signs =
      ~_mm256_cmpeq_epi64 (self->minus, ALL (0)) & _mm256_set1_epi64x (G_MININT64);
  const __m256d parts = _mm256_permute4x64_pd (
      _mm256_or_pd (_mm256_max_pd (both, _mm256_setr_pd (0, 1, 0, 1)), (__m256d) signs),
      _MM_SHUFFLE (3, 1, 2, 0));

  return _mm256_castpd256_pd128 (parts) / _mm256_extractf128_pd (parts, 1);
}

ASSAY_AVX2 ASSAY_BODY guint
add_bytes (__m256i bytes)
{
  const __m256i sums = _mm256_sad_epu8 (bytes, ALL (0));

  return sums[0] + sums[1] + sums[2] + sums[3];
}

ASSAY_AVX2 AssayRun
assay_read_run (const AssayTextIndex *index, guint first, guint end, guint column, char mark,
                double *values)
{
  const AssayTextIndex fields = *index;
  const gsize last = MIN (end, first + 2 * MOST_PAIRS);
  __m256i marked = { 0 }, unsure = { 0 };
  gsize line = first;

  for (Pair pair; line + 2 <= last; line += 2, values += 2)
    {
      AssaySpan a = assay_text_index_get_field (&fields, line, column);
      AssaySpan b = assay_text_index_get_field (&fields, line + 1, column);

      a.end -= a.end[-1] == '\r';
      b.end -= b.end[-1] == '\r';
      if ((gsize) ((a.end - a.start) | (b.end - b.start)) > ASSAY_EXACT_DIGITS
          || !pair_init (&pair, a, b, ALL (mark)))
        break;
      marked = _mm256_sub_epi8 (marked, pair.mark);
      unsure = _mm256_sub_epi8 (unsure, find_unsure (&pair));
      _mm_storeu_pd (values, convert (&pair));
    }
  return (AssayRun){ line - first, add_bytes (marked), add_bytes (unsure) };
}
#else
AssayRun
assay_read_run (const AssayTextIndex *index, guint first, guint end, guint column, char mark,
                double *values)
{
  return (AssayRun){ 0 };
}
#endif
