/* The innermost steps of cpu-portable.c with AVX2, and the rest built on them. */
#include <immintrin.h>

#include "base/simd.h"
#include "correlation/cpu-work.h"

#define TARGET ASSAY_AVX2
#define LANES ((gsize) 8)
#define VECTORS (TILE / LANES)

/* Packing keeps the signs, and leaves the halves of the vectors to be put back in order. */
TARGET static inline guint32
get_signs (const __m256i *values)
{
  const __m256i bytes = _mm256_packs_epi16 (_mm256_packs_epi32 (values[0], values[1]),
                                            _mm256_packs_epi32 (values[2], values[3]));

  return _mm256_movemask_epi8 (
      _mm256_permutevar8x32_epi32 (bytes, _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7)));
}

TARGET static inline guint32
find_below (const float *values, float limit)
{
  __m256i below[VECTORS];

  for (gsize v = 0; v < VECTORS; v++)
    below[v] = (__m256i) _mm256_cmp_ps (_mm256_loadu_ps (values + v * LANES),
                                        _mm256_set1_ps (limit), _CMP_LT_OQ);
  return get_signs (below);
}

/* Likewise, where the quarters of the vectors end up in pairs. */
TARGET static inline guint32
find_doubles_below (const double *values, double limit)
{
  __m256i below[2 * VECTORS];

  for (gsize v = 0; v < 2 * VECTORS; v++)
    below[v] = (__m256i) _mm256_cmp_pd (_mm256_loadu_pd (values + v * LANES / 2),
                                        _mm256_set1_pd (limit), _CMP_LT_OQ);
  for (gsize v = 0; v < VECTORS; v++)
    below[v] = _mm256_packs_epi32 (below[2 * v], below[2 * v + 1]);

  const __m256i bytes = _mm256_packs_epi16 (_mm256_packs_epi32 (below[0], below[1]),
                                            _mm256_packs_epi32 (below[2], below[3]));
  const __m256i order = _mm256_broadcastsi128_si256 (
      _mm_setr_epi8 (0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
  return _mm256_movemask_epi8 (_mm256_shuffle_epi8 (_mm256_permute4x64_epi64 (bytes, 0xD8), order));
}

/* With the band added, the unsure values are the smallest when read as unsigned integers. */
TARGET static inline gboolean
filter_row (const Frame *frame, float x, float y, float z, float offset, float band, guint32 *mask)
{
  __m256i values[VECTORS], least = _mm256_set1_epi32 (-1);

  for (gsize v = 0; v < VECTORS; v++)
    {
      __m256 value = _mm256_load_ps (frame->squared + v * LANES) + _mm256_set1_ps (offset + band);

      value = _mm256_fmadd_ps (_mm256_load_ps (frame->x + v * LANES), _mm256_set1_ps (x), value);
      value = _mm256_fmadd_ps (_mm256_load_ps (frame->y + v * LANES), _mm256_set1_ps (y), value);
      value = _mm256_fmadd_ps (_mm256_load_ps (frame->z + v * LANES), _mm256_set1_ps (z), value);
      values[v] = (__m256i) value;
      least = _mm256_min_epu32 (least, values[v]);
    }
  *mask = get_signs (values);

  const __m256i unsure =
      _mm256_cmpeq_epi32 (least, _mm256_min_epu32 (least, (__m256i) _mm256_set1_ps (2 * band)));
  return _mm256_movemask_epi8 (unsure) == 0;
}

TARGET static inline guint32
count_bits (guint32 bits)
{
  return __builtin_popcount (bits);
}

/* Of bytes below 16. */
TARGET static inline __m256i
count_nibble_bits (__m256i nibbles)
{
  return _mm256_shuffle_epi8 (
      _mm256_broadcastsi128_si256 (_mm_setr_epi8 (0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)),
      nibbles);
}

TARGET static inline guint32
count_masks (const Masks masks)
{
  const __m256i nibble = _mm256_set1_epi8 (15);
  __m256i bytes = _mm256_setzero_si256 ();

  for (gsize v = 0; v < VECTORS; v++)
    {
      const __m256i bits = _mm256_loadu_si256 ((const __m256i *) masks + v);

      bytes = _mm256_add_epi8 (bytes, count_nibble_bits (bits & nibble));
      bytes = _mm256_add_epi8 (bytes, count_nibble_bits (_mm256_srli_epi32 (bits, 4) & nibble));
    }

  const __m256i sums = _mm256_sad_epu8 (bytes, _mm256_setzero_si256 ());
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

TARGET static inline void
count_overlaps (const Layer *a, const Layer *b, guint32 (*restrict shared)[TILE])
{
  const __m256i nibble = _mm256_set1_epi8 (15);
  __m256i low[VECTORS], high[VECTORS];

  for (gsize v = 0; v < VECTORS; v++)
    {
      const __m256i bits = _mm256_load_si256 ((const __m256i *) b->masks + v);

      low[v] = bits & nibble;
      high[v] = _mm256_srli_epi32 (bits, 4) & nibble;
    }
  for (guint32 rest = a->filled_rows; rest != 0;)
    {
      const guint32 p = correlation_take_bit (&rest);
      const __m256i row = _mm256_set1_epi32 ((int) a->masks[p]);

      for (gsize v = 0; v < VECTORS; v++)
        {
          __m256i *sums = (__m256i *) shared[p] + v;
          const __m256i bytes =
              _mm256_add_epi8 (count_nibble_bits (row & low[v]),
                               count_nibble_bits (_mm256_srli_epi32 (row, 4) & high[v]));
          const __m256i words = _mm256_madd_epi16 (
              _mm256_maddubs_epi16 (bytes, _mm256_set1_epi8 (1)), _mm256_set1_epi16 (1));

          _mm256_storeu_si256 (sums, _mm256_add_epi32 (_mm256_loadu_si256 (sums), words));
        }
    }
}

TARGET static inline guint32
sum_under_masks (guint32 (*values)[TILE], const Masks masks, guint32 rows)
{
  __m256i sums = _mm256_setzero_si256 ();
  guint32 lanes[LANES], sum = 0;

  while (rows != 0)
    {
      const guint32 p = correlation_take_bit (&rows);

      for (gsize v = 0; v < VECTORS; v++)
        {
          const __m256i bits = _mm256_loadu_si256 ((const __m256i *) single_bits + v);
          const __m256i set = _mm256_cmpeq_epi32 (_mm256_set1_epi32 ((int) masks[p]) & bits, bits);

          sums = _mm256_add_epi32 (sums, set & _mm256_loadu_si256 ((__m256i *) values[p] + v));
        }
    }
  _mm256_storeu_si256 ((__m256i *) lanes, sums);
  for (gsize i = 0; i < LANES; i++)
    sum += lanes[i];
  return sum;
}

TARGET static inline void
label_bits (guint8 *labels, guint32 mask, guint8 label)
{
  const gint64 ones = 0x0101010101010101;
  const __m256i bits = _mm256_set1_epi64x ((gint64) 0x8040201008040201);
  const __m256i spread = _mm256_shuffle_epi8 (_mm256_set1_epi32 ((int) mask),
                                              _mm256_setr_epi64x (0, ones, 2 * ones, 3 * ones));
  const __m256i set = _mm256_cmpeq_epi8 (spread & bits, bits) & _mm256_set1_epi8 ((char) label);

  _mm256_storeu_si256 ((__m256i *) labels, _mm256_loadu_si256 ((__m256i *) labels) | set);
}

#include "correlation/cpu-pairs.h"
#include "correlation/cpu-triangles.h"

TARGET gboolean
correlation_do_unit_avx2 (const Work *work, GError **error)
{
  return work->task->corners == 2 ? do_pairs (work, error) : do_triangles (work, error);
}
