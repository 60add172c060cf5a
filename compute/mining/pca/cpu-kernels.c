#include "mining/pca/cpu-kernels.h"

#include <math.h>

#include "base/simd.h"
#include "engine/devices.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define HALF_STRIP (PCA_STRIP / 2)

static void
interleave_portable (const double *const *lines, const double *centres, gsize depth, double *strip)
{
  for (gsize t = 0; t < depth; t++)
    for (int i = 0; i < PCA_STRIP; i++)
      strip[t * PCA_STRIP + i] = lines[i][t] - centres[i];
}

ASSAY_BODY void
deal_body (const PcaLines *lines, gsize width, double *restrict cells, gsize strip_size)
{
  gsize first = 0;

  for (; first + PCA_STRIP <= width; first += PCA_STRIP, cells += strip_size)
#pragma GCC unroll 8
    for (gsize t = 0; t < PCA_STRIP; t++)
      for (gsize i = 0; i < PCA_STRIP; i++)
        cells[t * PCA_STRIP + i] = lines->cells[t][first + i] - lines->centres[t];
  for (gsize t = 0; first < width && t < PCA_STRIP; t++)
    for (gsize i = 0; i < PCA_STRIP; i++)
      cells[t * PCA_STRIP + i] =
          first + i < width ? lines->cells[t][first + i] - lines->centres[t] : 0;
}

static void
deal_portable (const PcaLines *lines, gsize width, double *cells, gsize strip_size)
{
  deal_body (lines, width, cells, strip_size);
}

static void
add_chain_portable (const double *a, const double *b, gsize depth, double *sums, gsize stride,
                    PcaAhead ahead)
{
  double chains[HALF_STRIP][PCA_STRIP] = { { 0 } };

  for (gsize t = 0; t < depth; t++)
    for (int i = 0; i < HALF_STRIP; i++)
      for (int j = 0; j < PCA_STRIP; j++)
        chains[i][j] = fma (a[t * PCA_STRIP + i], b[t * PCA_STRIP + j], chains[i][j]);
  for (int i = 0; i < HALF_STRIP; i++)
    for (int j = 0; j < PCA_STRIP; j++)
      sums[i * stride + j] += chains[i][j];
}

#ifdef __x86_64__
/* Into the second-level cache. */
ASSAY_BODY void
fetch_later (const double *cell)
{
  __builtin_prefetch (cell, 0, 2);
}

ASSAY_AVX2 static void
interleave_avx2 (const double *const *lines, const double *centres, gsize depth, double *strip)
{
  gsize t = 0;

  for (; t + 2 <= depth; t += 2)
    for (int i = 0; i < PCA_STRIP; i += 4)
      {
        const __m256d centre = _mm256_loadu_pd (centres + i);
        const __m256d even = _mm256_loadu2_m128d (lines[i + 2] + t, lines[i] + t);
        const __m256d odd = _mm256_loadu2_m128d (lines[i + 3] + t, lines[i + 1] + t);

        _mm256_store_pd (strip + t * PCA_STRIP + i, _mm256_unpacklo_pd (even, odd) - centre);
        _mm256_store_pd (strip + (t + 1) * PCA_STRIP + i, _mm256_unpackhi_pd (even, odd) - centre);
      }
  for (int i = 0; t < depth && i < PCA_STRIP; i++)
    strip[t * PCA_STRIP + i] = lines[i][t] - centres[i];
}

ASSAY_AVX2 static void
deal_avx2 (const PcaLines *lines, gsize width, double *cells, gsize strip_size)
{
  deal_body (lines, width, cells, strip_size);
}

ASSAY_AVX2 static void
add_chain_avx2 (const double *a, const double *b, gsize depth, double *sums, gsize stride,
                PcaAhead ahead)
{
  __m256d left[HALF_STRIP] = { { 0 } }, right[HALF_STRIP] = { { 0 } };

#pragma GCC unroll 2
  for (gsize t = 0; t < depth; t++)
    {
      const __m256d b_left = _mm256_load_pd (b + t * PCA_STRIP);
      const __m256d b_right = _mm256_load_pd (b + t * PCA_STRIP + 4);

      fetch_later (ahead.cells + t * ahead.pace);
#pragma GCC unroll 4
      for (int i = 0; i < HALF_STRIP; i++)
        {
          const __m256d factor = _mm256_set1_pd (a[t * PCA_STRIP + i]);

          left[i] = _mm256_fmadd_pd (factor, b_left, left[i]);
          right[i] = _mm256_fmadd_pd (factor, b_right, right[i]);
        }
    }
#pragma GCC unroll 4
  for (int i = 0; i < HALF_STRIP; i++, sums += stride)
    {
      _mm256_store_pd (sums, _mm256_load_pd (sums) + left[i]);
      _mm256_store_pd (sums + 4, _mm256_load_pd (sums + 4) + right[i]);
    }
}

ASSAY_AVX512 static void
add_chain_avx512 (const double *a, const double *b, gsize depth, double *sums, gsize stride,
                  PcaAhead ahead)
{
  __m512d chains[PCA_STRIP] = { { 0 } };

#pragma GCC unroll 2
  for (gsize t = 0; t < depth; t++)
    {
      const __m512d row = _mm512_load_pd (b + t * PCA_STRIP);

      fetch_later (ahead.cells + t * ahead.pace);
#pragma GCC unroll 8
      for (int i = 0; i < PCA_STRIP; i++)
        chains[i] = _mm512_fmadd_pd (_mm512_set1_pd (a[t * PCA_STRIP + i]), row, chains[i]);
    }
#pragma GCC unroll 8
  for (int i = 0; i < PCA_STRIP; i++, sums += stride)
    _mm512_store_pd (sums, _mm512_load_pd (sums) + chains[i]);
}

ASSAY_AVX2 ASSAY_BODY void
blend_body (const PcaBlend *self, int n_sums, gsize width, double *chains, gsize stride)
{
  for (gsize i = 0; i < width; i += PCA_STRIP, chains += PCA_STRIP)
    {
      __m256d left[PCA_FEW], right[PCA_FEW];

      for (int s = 0; s < n_sums; s++)
        {
          left[s] = _mm256_load_pd (chains + s * stride);
          right[s] = _mm256_load_pd (chains + s * stride + HALF_STRIP);
        }
      for (gsize t = 0; t < self->depth; t++)
        {
          const double *cells = self->lines.cells[t] + i;
          const __m256d x_left = _mm256_loadu_pd (cells) - self->lines.centres[t];
          const __m256d x_right = _mm256_loadu_pd (cells + HALF_STRIP) - self->lines.centres[t];

          fetch_later (self->ahead[t] + i);
          for (int s = 0; s < n_sums; s++)
            {
              const __m256d weight = _mm256_set1_pd (self->weights[t][s]);

              left[s] = _mm256_fmadd_pd (weight, x_left, left[s]);
              right[s] = _mm256_fmadd_pd (weight, x_right, right[s]);
            }
        }
      for (int s = 0; s < n_sums; s++)
        {
          _mm256_store_pd (chains + s * stride, left[s]);
          _mm256_store_pd (chains + s * stride + HALF_STRIP, right[s]);
        }
    }
}

ASSAY_AVX2 static void
blend_avx2 (const PcaBlend *self, gsize width, double *chains, gsize stride)
{
  if (self->n_sums <= 2)
    blend_body (self, 2, width, chains, stride);
  else
    blend_body (self, PCA_FEW, width, chains, stride);
}
#endif

PcaKernels
pca_kernels_choose (void)
{
#ifdef __x86_64__
  if (assay_devices_has_avx512 ())
    return (PcaKernels){ interleave_avx2, deal_avx2, add_chain_avx512, PCA_STRIP, blend_avx2 };
  if (assay_devices_get_simd () >= ASSAY_SIMD_AVX2)
    return (PcaKernels){ interleave_avx2, deal_avx2, add_chain_avx2, HALF_STRIP, blend_avx2 };
#endif
  return (PcaKernels){ interleave_portable, deal_portable, add_chain_portable, HALF_STRIP };
}
