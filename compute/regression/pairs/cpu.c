#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/select.h"
#include "engine/devices.h"
#include "regression/pairs/search.h"

/* Points between looks at whether a line has already failed. */
#define STRETCH 32

/* Of the median |y|: a few hundred roundings, and far below what makes a fit exact. */
#define NOISE 0x1p-44

/* Whether h points are within `radius` of the line. */
typedef bool (*Covers) (const PairsSpan *span, PairsLine line, double radius);

double
pairs_get_noise (const RegressionProblem *problem, double *scratch)
{
  for (gsize i = 0; i < problem->n; i++)
    scratch[i] = fabs (problem->y[i]);
  return NOISE * assay_select (scratch, problem->n, (problem->n - 1) / 2);
}

double
pairs_get_radius (const PairsSpan *span, PairsLine line, double *scratch)
{
  for (gsize k = 0; k < span->n; k++)
    scratch[k] = pairs_distance (line, span->x[k], span->y[k]);
  return assay_select (scratch, span->n, span->h - 1);
}

static inline gsize
count_misses (const PairsSpan *span, PairsLine line, double radius, gsize first, gsize end)
{
  gsize misses = 0;

  for (gsize k = first; k < end; k++)
    misses += pairs_distance (line, span->x[k], span->y[k]) > radius;
  return misses;
}

static bool
covers_portable (const PairsSpan *span, PairsLine line, double radius)
{
  gsize misses = 0;

  for (gsize k = 0; k < span->n && misses <= span->n - span->h; k += STRETCH)
    misses += count_misses (span, line, radius, k, MIN (k + STRETCH, span->n));
  return misses <= span->n - span->h;
}

#ifdef __x86_64__
__attribute__ ((target ("avx2"))) static bool
covers_avx2 (const PairsSpan *span, PairsLine line, double radius)
{
  const __m256d slope = _mm256_set1_pd (line.slope), intercept = _mm256_set1_pd (line.intercept);
  const __m256d limit = _mm256_set1_pd (radius), sign = _mm256_set1_pd (-0.0);
  const gsize allowed = span->n - span->h, whole = (gsize) span->n / 4 * 4;
  gsize misses = count_misses (span, line, radius, whole, span->n);

  for (gsize k = 0; k < whole && misses <= allowed;)
    {
      /* No line can fail before it has met as many points as it may still miss. */
      const gsize end = MIN (k + allowed - misses + STRETCH, whole);
      __m256i counts = _mm256_setzero_si256 ();

#pragma GCC unroll 4
      for (; k < end; k += 4)
        {
          const __m256d residual =
              _mm256_loadu_pd (span->y + k) - slope * _mm256_loadu_pd (span->x + k) - intercept;

          counts -= _mm256_castpd_si256 (
              _mm256_cmp_pd (_mm256_andnot_pd (sign, residual), limit, _CMP_GT_OQ));
        }
      misses += counts[0] + counts[1] + counts[2] + counts[3];
    }
  return misses <= allowed;
}
#endif

static Covers
choose_covers (void)
{
#ifdef __x86_64__
  if (assay_devices_get_simd () == ASSAY_SIMD_AVX2)
    return covers_avx2;
#endif
  return covers_portable;
}

/* Gives the number of lines left in `contenders`, which include all that tie with the result. */
static gsize
lower_least (PairsSpan *span, Covers covers, uint32_t *contenders, double *scratch)
{
  gsize n = 0;

  for (uint32_t number = span->first; number < span->first + span->count; number++)
    {
      const PairsLine line = pairs_get_line (span, number);

      if (!pairs_is_line (line) || !covers (span, line, pairs_tie_limit (span->least)))
        continue;
      /* Gridded data have ties in plenty, which must not cost a selection each. */
      if (span->least > span->noise && covers (span, line, nextafter (span->least, 0)))
        span->least = fmax (pairs_get_radius (span, line, scratch), span->noise);
      contenders[n++] = number;
    }
  return n;
}

static void
choose (PairsSpan *span, Covers covers, const uint32_t *contenders, gsize n)
{
  PairsLine best = { INFINITY, INFINITY };

  for (gsize i = 0; i < n; i++)
    {
      const PairsLine line = pairs_get_line (span, contenders[i]);

      if (pairs_precedes (line, best) && covers (span, line, pairs_tie_limit (span->least)))
        {
          best = line;
          span->chosen = contenders[i];
        }
    }
}

gboolean
pairs_search_on_cpu (AssayWorker *worker, PairsSpan *spans, gsize n, GError **error)
{
  const Covers covers = choose_covers ();

  for (PairsSpan *span = spans; span < spans + n; span++)
    {
      double *scratch = assay_worker_get_scratch (
          worker, span->n * sizeof (double) + span->count * sizeof (uint32_t), error);

      if (scratch == NULL)
        return FALSE;

      uint32_t *contenders = (uint32_t *) (scratch + span->n);
      choose (span, covers, contenders, lower_least (span, covers, contenders, scratch));
    }
  return TRUE;
}
