#include "mining/rows-strip.h"

#include <math.h>

#include "base/simd.h"
#include "engine/devices.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Cell i belongs to lane i % LANES. */
#define LANES 4

typedef struct
{
  double min[LANES], max[LANES], least[LANES], sum[LANES], squares[LANES];
} Lanes;

static Lanes
begin_lanes (void)
{
  Lanes lanes = { 0 };

  for (int lane = 0; lane < LANES; lane++)
    {
      lanes.min[lane] = lanes.least[lane] = INFINITY;
      lanes.max[lane] = -INFINITY;
    }
  return lanes;
}

/* Adds the cells from `first` on, and then joins the lanes. */
static void
finish_lanes (MiningStrip *self, Lanes *lanes, const double *x, gsize first, gsize n)
{
  for (gsize i = first; i < n; i++)
    {
      const double deviation = (x[i] - self->shift) * self->gain;
      const int lane = i % LANES;

      lanes->min[lane] = MIN (x[i], lanes->min[lane]);
      lanes->max[lane] = MAX (x[i], lanes->max[lane]);
      lanes->least[lane] = MIN (x[i] != 0 ? fabs (x[i]) : INFINITY, lanes->least[lane]);
      lanes->sum[lane] += deviation;
      lanes->squares[lane] += deviation * deviation;
    }

  *self = (MiningStrip){ self->shift, self->gain, INFINITY, -INFINITY, INFINITY };
  for (int lane = 0; lane < LANES; lane++)
    {
      self->min = MIN (self->min, lanes->min[lane]);
      self->max = MAX (self->max, lanes->max[lane]);
      self->least = MIN (self->least, lanes->least[lane]);
      self->sum += lanes->sum[lane];
      self->squares += lanes->squares[lane];
    }
}

static void
scan_portable (MiningStrip *self, const double *x, gsize n, const double *ahead)
{
  Lanes lanes = begin_lanes ();

  finish_lanes (self, &lanes, x, 0, n);
}

#ifdef __x86_64__
ASSAY_AVX2 static void
scan_avx2 (MiningStrip *self, const double *x, gsize n, const double *ahead)
{
  const __m256d shift = _mm256_set1_pd (self->shift), gain = _mm256_set1_pd (self->gain);
  __m256d min = _mm256_set1_pd (INFINITY), max = -min, sum = { 0 }, squares = { 0 };
  Lanes lanes;
  gsize i = 0;

  /* Sizes are kept as the double just below, which for 0 is a NaN and so never the least. */
  __m256d below = _mm256_set1_pd (G_MAXDOUBLE);

  for (; i + LANES <= n; i += LANES)
    {
      const __m256d v = _mm256_loadu_pd (x + i), deviation = (v - shift) * gain;

      __builtin_prefetch (ahead + i, 0, 2);
      min = _mm256_min_pd (v, min);
      max = _mm256_max_pd (v, max);
      below = _mm256_min_pd ((__m256d) (((__m256i) v & G_MAXINT64) - 1), below);
      sum += deviation;
      squares += deviation * deviation;
    }
  _mm256_storeu_pd (lanes.min, min);
  _mm256_storeu_pd (lanes.max, max);
  _mm256_storeu_pd (lanes.least, (__m256d) ((__m256i) below + 1));
  _mm256_storeu_pd (lanes.sum, sum);
  _mm256_storeu_pd (lanes.squares, squares);
  _mm256_zeroupper ();
  finish_lanes (self, &lanes, x, i, n);
}
#endif

MiningScanFunc
mining_strip_choose_scan (void)
{
#ifdef __x86_64__
  if (assay_devices_get_simd () == ASSAY_SIMD_AVX2)
    return scan_avx2;
#endif
  return scan_portable;
}

/* One scan about the first value will do, unless that lies far out or the squares leave the range
 * of doubles. */
void
mining_strip_measure (MiningStrip *self, MiningScanFunc scan, const double *x, gsize n,
                      const double *ahead)
{
  *self = (MiningStrip){ x[0], 1 };
  scan (self, x, n, ahead);

  const double range = self->max - self->min, offset = self->sum / (double) n;
  const gboolean extreme = range > 0x1p400 || (range > 0 && range < 0x1p-400);

  if (isnan (self->squares) || !(extreme || offset * self->sum > 0.9 * self->squares))
    return;
  self->shift += offset;
  self->gain = !extreme ? 1 : range > 1 ? 0x1p-600 : 0x1p600;
  scan (self, x, n, x);
}
