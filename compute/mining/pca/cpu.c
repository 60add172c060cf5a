/* A step of each operand is centred and packed into strips, which stay in the cache while 4 × 8
 * sums at a time run over them in registers. Each sum is one lane, so its order is that of sums.h
 * whatever the vector width. A BLAS promises no order, and so could not match the GPU. */
#include "mining/pca/cpu.h"

#include <math.h>
#include <string.h>

#include "base/simd.h"
#include "engine/devices.h"
#include "mining/pca/sums.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define HALF_STRIP (PCA_STRIP / 2)

/* A step should fill part of the second-level cache, and read each column a page at a time. */
#define PANEL_CELLS 32768
#define LONGEST_STEP 512

/* Cell (t, i) is at cells[i / PCA_STRIP * strip_size + t * PCA_STRIP + i % PCA_STRIP]. */
typedef struct
{
  double *cells;
  gsize strip_size;
} Panel;

typedef struct
{
  /* Fills a strip from PCA_STRIP lines. */
  void (*interleave) (const double *const *lines, const double *centres, gsize depth,
                      double *strip);

  /* Deals one line out to all the strips. */
  void (*deal) (const double *line, double centre, gsize width, double *cells, gsize strip_size);

  /* Adds one chain of half a strip times a strip to `sums`. */
  void (*add_chain) (const double *a, const double *b, gsize depth, double *sums, gsize stride);
} Kernels;

static void
interleave_portable (const double *const *lines, const double *centres, gsize depth, double *strip)
{
  for (gsize t = 0; t < depth; t++)
    for (int i = 0; i < PCA_STRIP; i++)
      strip[t * PCA_STRIP + i] = lines[i][t] - centres[i];
}

ASSAY_BODY void
deal_body (const double *restrict line, double centre, gsize width, double *restrict cells,
           gsize strip_size)
{
  for (; width >= PCA_STRIP; width -= PCA_STRIP, line += PCA_STRIP, cells += strip_size)
    for (int i = 0; i < PCA_STRIP; i++)
      cells[i] = line[i] - centre;
  for (gsize i = 0; width > 0 && i < PCA_STRIP; i++)
    cells[i] = i < width ? line[i] - centre : 0;
}

static void
deal_portable (const double *line, double centre, gsize width, double *cells, gsize strip_size)
{
  deal_body (line, centre, width, cells, strip_size);
}

static void
add_chain_portable (const double *a, const double *b, gsize depth, double *sums, gsize stride)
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
deal_avx2 (const double *line, double centre, gsize width, double *cells, gsize strip_size)
{
  deal_body (line, centre, width, cells, strip_size);
}

ASSAY_AVX2 static void
add_chain_avx2 (const double *a, const double *b, gsize depth, double *sums, gsize stride)
{
  __m256d left[HALF_STRIP] = { { 0 } }, right[HALF_STRIP] = { { 0 } };

#pragma GCC unroll 4
  for (gsize t = 0; t < depth; t++)
    {
      const __m256d b_left = _mm256_load_pd (b + t * PCA_STRIP);
      const __m256d b_right = _mm256_load_pd (b + t * PCA_STRIP + 4);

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
#endif

static Kernels
choose_kernels (void)
{
#ifdef __x86_64__
  if (assay_devices_get_simd () >= ASSAY_SIMD_AVX2)
    return (Kernels){ interleave_avx2, deal_avx2, add_chain_avx2 };
#endif
  return (Kernels){ interleave_portable, deal_portable, add_chain_portable };
}

typedef struct
{
  const PcaTile *tile;
  gboolean diagonal;
  Kernels kernels;
  Panel a, b;
  double *sums;
  gsize stride;
  double *room; /* For lines that must be read first. */
} Work;

static gboolean
pack_along (const Work *self, const PcaOperand *operand, PcaRange depth, PcaRange width,
            Panel panel, GError **error)
{
  static const double zeros[LONGEST_STEP];

  for (gsize first = 0; first < width.count; first += PCA_STRIP, panel.cells += panel.strip_size)
    {
      const double *lines[PCA_STRIP];
      double centres[PCA_STRIP];

      for (gsize i = 0; i < PCA_STRIP; i++)
        {
          const gsize line = width.first + first + i;
          const gboolean exists = first + i < width.count;

          centres[i] = exists ? pca_operand_get_centre (operand, line) : 0;
          lines[i] =
              exists ? pca_operand_fetch (operand, line, depth, self->room + i * depth.count, error)
                     : zeros;
          if (lines[i] == NULL)
            return FALSE;
        }
      self->kernels.interleave (lines, centres, depth.count, panel.cells);
    }
  return TRUE;
}

static gboolean
pack_across (const Work *self, const PcaOperand *operand, PcaRange depth, PcaRange width,
             Panel panel, GError **error)
{
  for (gsize t = 0; t < depth.count; t++)
    {
      const double *line = pca_operand_fetch (operand, depth.first + t, width, self->room, error);

      if (line == NULL)
        return FALSE;
      self->kernels.deal (line, pca_operand_get_centre (operand, depth.first + t), width.count,
                          panel.cells + t * PCA_STRIP, panel.strip_size);
    }
  return TRUE;
}

static gboolean
pack (const Work *self, const PcaOperand *operand, PcaRange depth, PcaRange width, Panel panel,
      GError **error)
{
  return (operand->across ? pack_across : pack_along) (self, operand, depth, width, panel, error);
}

static const double *
locate (Panel panel, gsize t, gsize i)
{
  return panel.cells + i / PCA_STRIP * panel.strip_size + t * PCA_STRIP + i % PCA_STRIP;
}

static void
add_step (const Work *self, gsize depth)
{
  for (gsize t = 0; t < depth; t += PCA_CHAIN)
    for (gsize j = 0; j < self->tile->of_b.count; j += PCA_STRIP)
      for (gsize i = self->diagonal ? j : 0; i < self->tile->of_a.count; i += HALF_STRIP)
        self->kernels.add_chain (locate (self->a, t, i), locate (self->b, t, j),
                                 MIN (PCA_CHAIN, depth - t), self->sums + i * self->stride + j,
                                 self->stride);
}

static gboolean
lay_out (Work *self, AssayWorker *worker, gsize step, GError **error)
{
  const gsize a_strips = pca_count_cuts (self->tile->of_a.count, PCA_STRIP);
  const gsize b_strips = pca_count_cuts (self->tile->of_b.count, PCA_STRIP);

  /* One line more, or the same row of every strip would fall into one set of the cache. */
  const gsize strip_size = (MIN (step, self->tile->depth.count) + 1) * PCA_STRIP;
  const gsize sums = a_strips * PCA_STRIP * self->stride;
  const gsize panels = (a_strips + b_strips) * strip_size;
  const gsize room = MAX (strip_size, MAX (a_strips, b_strips) * PCA_STRIP);

  self->sums = assay_worker_get_scratch (worker, (sums + panels + room) * sizeof (double), error);
  if (self->sums == NULL)
    return FALSE;

  memset (self->sums, 0, sums * sizeof (double));
  self->a = (Panel){ self->sums + sums, strip_size };
  self->b = (Panel){ self->a.cells + (self->diagonal ? 0 : a_strips * strip_size), strip_size };
  self->room = self->a.cells + panels;
  return TRUE;
}

const double *
pca_cpu_multiply (AssayWorker *worker, const PcaTile *tile, gsize stride, GError **error)
{
  const gsize fitting = PANEL_CELLS / MAX (tile->of_a.count, tile->of_b.count);
  const gsize step = CLAMP (fitting / PCA_CHAIN * PCA_CHAIN, PCA_CHAIN, LONGEST_STEP);
  Work self = { tile, tile->a == tile->b && tile->of_a.first == tile->of_b.first, choose_kernels (),
                .stride = stride };

  if (!lay_out (&self, worker, step, error))
    return NULL;

  for (gsize done = 0; done < tile->depth.count; done += step)
    {
      const PcaRange depth = { tile->depth.first + done, MIN (step, tile->depth.count - done) };

      if (!assay_worker_check (worker, error)
          || !pack (&self, tile->a, depth, tile->of_a, self.a, error)
          || (!self.diagonal && !pack (&self, tile->b, depth, tile->of_b, self.b, error)))
        return NULL;
      add_step (&self, depth.count);
    }
  return self.sums;
}
