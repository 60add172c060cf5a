#include "same.h"

#include <string.h>

void
assert_same_fit (const MiningRows *rows, const ClusterFit *fit, const ClusterFit *whole)
{
  g_assert_cmpuint (fit->iterations, ==, whole->iterations);
  g_assert_cmpint (fit->converged, ==, whole->converged);
  assert_same (fit->centres, whole->centres, fit->k * rows->d);
  assert_same (fit->labels, whole->labels + rows->first, rows->n);
  assert_same (fit->sizes, whole->sizes, fit->k);
  assert_same (fit->means, whole->means, fit->k * rows->d);
  assert_same (fit->inertias, whole->inertias, fit->k);
  assert_same (fit->scatters, whole->scatters, fit->k);
  assert_same (fit->spreads, whole->spreads, fit->k);
  g_assert_cmpfloat (fit->inertia, ==, whole->inertia);
  g_assert_cmpfloat (fit->objective, ==, whole->objective);
  g_assert_cmpfloat (fit->partition_coefficient, ==, whole->partition_coefficient);
}
