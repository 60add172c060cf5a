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

/* Cell (t, i) is at cells[i / PCA_STRIP * strip_size + t * PCA_STRIP + i % PCA_STRIP]. */
typedef struct
{
  double *cells;
  gsize strip_size;
} Panel;

typedef struct
{
  const double *cells[PCA_STRIP];
  double centres[PCA_STRIP];
} Lines;

typedef struct
{
  /* Fills a strip from PCA_STRIP lines. */
  void (*interleave) (const double *const *lines, const double *centres, gsize depth,
                      double *strip);

  /* Deals as many lines out to all the strips. */
  void (*deal) (const Lines *lines, gsize width, double *cells, gsize strip_size);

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
deal_body (const Lines *lines, gsize width, double *restrict cells, gsize strip_size)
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
deal_portable (const Lines *lines, gsize width, double *cells, gsize strip_size)
{
  deal_body (lines, width, cells, strip_size);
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
deal_avx2 (const Lines *lines, gsize width, double *cells, gsize strip_size)
{
  deal_body (lines, width, cells, strip_size);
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

/* Zeros stand for the lines beyond `wanted`. */
static gboolean
fetch_lines (const Work *self, const PcaOperand *operand, PcaRange wanted, PcaRange cells,
             Lines *lines, GError **error)
{
  static const double zeros[PCA_WIDEST_SIDE];

  for (gsize i = 0; i < PCA_STRIP; i++)
    {
      double *room = self->room + i * cells.count;
      const gboolean exists = i < wanted.count;

      lines->centres[i] = exists ? pca_operand_get_centre (operand, wanted.first + i) : 0;
      lines->cells[i] =
          exists ? pca_operand_fetch (operand, wanted.first + i, cells, room, error) : zeros;
      if (lines->cells[i] == NULL)
        return FALSE;
    }
  return TRUE;
}

static gboolean
pack_along (const Work *self, const PcaOperand *operand, PcaRange depth, PcaRange width,
            Panel panel, GError **error)
{
  for (gsize i = 0; i < width.count; i += PCA_STRIP, panel.cells += panel.strip_size)
    {
      Lines lines;

      if (!fetch_lines (self, operand, (PcaRange){ width.first + i, width.count - i }, depth,
                        &lines, error))
        return FALSE;
      self->kernels.interleave (lines.cells, lines.centres, depth.count, panel.cells);
    }
  return TRUE;
}

/* Several lines at once, since one alone is read at a fraction of the memory's speed. */
static gboolean
pack_across (const Work *self, const PcaOperand *operand, PcaRange depth, PcaRange width,
             Panel panel, GError **error)
{
  for (gsize t = 0; t < depth.count; t += PCA_STRIP)
    {
      Lines lines;

      if (!fetch_lines (self, operand, (PcaRange){ depth.first + t, depth.count - t }, width,
                        &lines, error))
        return FALSE;
      self->kernels.deal (&lines, width.count, panel.cells + t * PCA_STRIP, panel.strip_size);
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
  const gsize depth = pca_count_cuts (MIN (step, self->tile->depth.count), PCA_STRIP) * PCA_STRIP;

  /* One line more, or the same row of every strip would fall into one set of the cache. */
  const gsize strip_size = (depth + 1) * PCA_STRIP;
  const gsize sums = a_strips * PCA_STRIP * self->stride;
  const gsize panels = (a_strips + b_strips) * strip_size;
  const gsize room = (gsize) PCA_STRIP * PCA_WIDEST_SIDE;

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
  const gsize step = CLAMP (fitting / PCA_CHAIN * PCA_CHAIN, PCA_CHAIN, PCA_WIDEST_SIDE);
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
