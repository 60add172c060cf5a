#include "recurrence/cpu.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

ASSAY_BODY void
classify_portable (RecurrenceNorm norm, size_t components, float offset, const float *x,
                   const float *y, uint32_t n, uint64_t *below, uint64_t *doubtful)
{
  for (uint32_t i = 0; i < n; i++, x += components)
    {
      float measures[64] = { 0 };

      for (size_t k = 0; k < components; k++)
        for (size_t j = 0; j < 64; j++)
          {
            const float e = fabsf (x[k] - y[k * 64 + j]);

            if (norm == RECURRENCE_MAXIMUM)
              measures[j] = e > measures[j] ? e : measures[j];
            else
              measures[j] += norm == RECURRENCE_EUCLIDEAN ? e * e : e;
          }

      below[i] = doubtful[i] = 0;
      for (int j = 0; j < 64; j++)
        {
          below[i] |= (uint64_t) (measures[j] < offset) << j;
          doubtful[i] |= (uint64_t) (fabsf (measures[j] - offset) < 2) << j;
        }
    }
}

#ifdef __x86_64__

/* The top bits of 32 lanes, in order. Packing saturates, so it keeps each sign. */
ASSAY_AVX2 ASSAY_BODY uint64_t
get_signs (__m256i a, __m256i b, __m256i c, __m256i d)
{
  const __m256i bytes = _mm256_packs_epi16 (_mm256_packs_epi32 (a, b), _mm256_packs_epi32 (c, d));

  return (uint32_t) _mm256_movemask_epi8 (
      _mm256_permutevar8x32_epi32 (bytes, _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7)));
}

ASSAY_AVX2 ASSAY_BODY __m256
add_component (RecurrenceNorm norm, __m256 measure, __m256 e)
{
  if (norm == RECURRENCE_EUCLIDEAN)
    return _mm256_fmadd_ps (e, e, measure);

  const __m256 size = _mm256_andnot_ps (_mm256_set1_ps (-0.0F), e);
  return norm == RECURRENCE_MAXIMUM ? _mm256_max_ps (measure, size) : _mm256_add_ps (measure, size);
}

ASSAY_AVX2 ASSAY_BODY void
classify_avx2 (RecurrenceNorm norm, size_t components, float offset, const float *x, const float *y,
               uint32_t n, uint64_t *below, uint64_t *doubtful)
{
  /* A sum can start from the offset; a maximum must subtract it afterwards. */
  const __m256 start = _mm256_set1_ps (norm == RECURRENCE_MAXIMUM ? 0 : -offset);
  const __m256i two_or_more = _mm256_set1_epi32 (1 << 30);

  for (uint32_t i = 0; i < n; i++, x += components)
    {
      __m256 measures[8] = { start, start, start, start, start, start, start, start };
      __m256i v[8], all = two_or_more;

      for (size_t k = 0; k < components; k++)
        {
#pragma GCC unroll 8
          for (size_t p = 0; p < 8; p++)
            measures[p] = add_component (
                norm, measures[p],
                _mm256_sub_ps (_mm256_set1_ps (x[k]), _mm256_load_ps (y + k * 64 + p * 8)));
        }

#pragma GCC unroll 8
      for (int p = 0; p < 8; p++)
        {
          if (norm == RECURRENCE_MAXIMUM)
            measures[p] = _mm256_sub_ps (measures[p], _mm256_set1_ps (offset));
          v[p] = _mm256_castps_si256 (measures[p]);
          all = _mm256_and_si256 (all, v[p]);
        }

      below[i] = get_signs (v[0], v[1], v[2], v[3]) | get_signs (v[4], v[5], v[6], v[7]) << 32;
      doubtful[i] = 0;
      if (G_LIKELY (_mm256_testc_si256 (all, two_or_more)))
        continue;

#pragma GCC unroll 8
      for (int p = 0; p < 8; p++)
        v[p] = _mm256_slli_epi32 (v[p], 1);
      doubtful[i] =
          ~(get_signs (v[0], v[1], v[2], v[3]) | get_signs (v[4], v[5], v[6], v[7]) << 32);
    }
}

ASSAY_AVX2 static void
classify_avx2_by_norm (RecurrenceNorm norm, size_t components, float offset, const float *x,
                       const float *y, uint32_t n, uint64_t *below, uint64_t *doubtful)
{
  if (norm == RECURRENCE_EUCLIDEAN)
    classify_avx2 (RECURRENCE_EUCLIDEAN, components, offset, x, y, n, below, doubtful);
  else if (norm == RECURRENCE_MAXIMUM)
    classify_avx2 (RECURRENCE_MAXIMUM, components, offset, x, y, n, below, doubtful);
  else
    classify_avx2 (RECURRENCE_MANHATTAN, components, offset, x, y, n, below, doubtful);
}

#endif

void
recurrence_cpu_classify (AssaySimd simd, const RecurrenceEmbedding *embedding, float offset,
                         const float *x, const float *y, uint32_t n, uint64_t *below,
                         uint64_t *doubtful)
{
  const size_t components = recurrence_components (embedding);

#ifdef __x86_64__
  if (simd == ASSAY_SIMD_AVX2)
    {
      classify_avx2_by_norm (embedding->norm, components, offset, x, y, n, below, doubtful);
      return;
    }
#endif
  if (embedding->norm == RECURRENCE_EUCLIDEAN)
    classify_portable (RECURRENCE_EUCLIDEAN, components, offset, x, y, n, below, doubtful);
  else if (embedding->norm == RECURRENCE_MAXIMUM)
    classify_portable (RECURRENCE_MAXIMUM, components, offset, x, y, n, below, doubtful);
  else
    classify_portable (RECURRENCE_MANHATTAN, components, offset, x, y, n, below, doubtful);
}
