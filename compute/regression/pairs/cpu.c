#include "base/select.h"
#include "base/simd.h"
#include "engine/devices.h"
#include "regression/pairs/filter.h"
#include "regression/pairs/search.h"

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

ASSAY_BODY bool
test_cover (const PairsSpan *span, PairsLine line, double radius)
{
  const PairsFilter filter = pairs_make_filter (&span->sketch, line, radius);
  const gsize allowed = span->n - span->h, padded = pairs_pad (span->n);
  const float *x = span->sketch.values, *y = x + padded;
  uint32_t misses = 0;
  gsize within = 0;

  for (gsize k = 0; k < padded;)
    {
      /* No line can fail before it has met as many points as it may still miss. */
      const gsize end = MIN (k + pairs_pad (allowed - misses + PAIRS_STRETCH / 2), padded);

#pragma GCC unroll 2
      for (; k < end; k++)
        misses += pairs_surely_misses (filter, x[k], y[k]);
      if (misses > allowed)
        return false;
    }
  for (gsize k = 0; k < span->n; k++)
    within += !(pairs_distance (line, span->x[k], span->y[k]) > radius);
  return within >= span->h;
}

static bool
covers_portable (const PairsSpan *span, PairsLine line, double radius)
{
  return test_cover (span, line, radius);
}

ASSAY_AVX2 static bool
covers_avx2 (const PairsSpan *span, PairsLine line, double radius)
{
  return test_cover (span, line, radius);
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
  const Covers covers =
      assay_devices_get_simd () == ASSAY_SIMD_AVX2 ? covers_avx2 : covers_portable;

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
