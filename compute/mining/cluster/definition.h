/* The arithmetic that the reference, the CPU and the GPU share, so that they agree to the bit.
 *
 * Sums over rows are exact: a value is cut into integer digits on a fixed grid, and integers add
 * in any order. Where that would cost too much for each row, aligned runs of rows are first added
 * as doubles in an order that is fixed here. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/shared.h"

/* Totals of D are added by halves within this many rows. */
#define CLUSTER_WARP 32

/* Fuzzy's weighted sums are added within this many rows: row r in chain r % 4, and the chains as
 * (0 + 2) + (1 + 3). No piece of work cuts a group. */
#define CLUSTER_GROUP 128
#define CLUSTER_CHAINS 4

ASSAY_SHARED_BODY int64_t
cluster_to_bits (double x)
{
  int64_t bits;

  memcpy (&bits, &x, sizeof bits);
  return bits;
}

ASSAY_SHARED_BODY double
cluster_from_bits (int64_t bits)
{
  double x;

  memcpy (&x, &bits, sizeof x);
  return x;
}

/* D. The row's columns are `stride` apart. */
ASSAY_SHARED_BODY double
cluster_distance (const double *row, size_t stride, const double *centre, size_t d)
{
  double sum = 0;

#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
  for (size_t j = 0; j < d; j++)
    {
      const double step = row[j * stride] - centre[j];

      sum += step * step;
    }
  return sum;
}

/* Limb l counts units of 2^(top - l * width). */
typedef struct
{
  int32_t top, width;
  uint32_t limbs;
} ClusterGrid;

/* Adding this rounds a value to a whole number of the limb's units. */
ASSAY_SHARED_BODY double
cluster_grid_rounder (ClusterGrid grid, uint32_t limb)
{
  const int64_t exponent = grid.top - (int32_t) limb * grid.width + 52 + 1023;

  return cluster_from_bits (exponent << 52 | (int64_t) 1 << 51);
}

/* Takes the next digit off `x`, without error. */
ASSAY_SHARED_BODY int64_t
cluster_take_digit (double *x, double rounder)
{
  const double rounded = *x + rounder;

  *x -= rounded - rounder;
  return cluster_to_bits (rounded) - cluster_to_bits (rounder);
}

/* `condition ? a : b`, in a form that compilers vectorise. */
ASSAY_SHARED_BODY double
cluster_choose (int condition, double a, double b)
{
  const int64_t mask = -(int64_t) condition;

  return cluster_from_bits ((cluster_to_bits (a) & mask) | (cluster_to_bits (b) & ~mask));
}

/* x^e for x in [0, 1] and e > 0, since the pow() of the host and of CUDA differ in the last bit.
 * Series for atanh and exp, good to a few units in the last place of e ln x. */
ASSAY_SHARED_BODY double
cluster_power (double x, double e)
{
  const double ln2 = 0.6931471805599453, whole = 0x1.8p52;
  const int64_t root_half = 0x3FE6A09E667F3BCD, one = 0x3FF0000000000000;
  const uint64_t bits = (uint64_t) (cluster_to_bits (x * 0x1p60) - root_half + one);
  const double twos = cluster_from_bits (cluster_to_bits (whole) + (int64_t) (bits >> 52)) - whole;
  const double m = cluster_from_bits ((int64_t) (bits & 0xFFFFFFFFFFFFF) + root_half);
  const double s = (m - 1) / (m + 1), q = s * s;
  const double high = 1.0 / 11 + q * (1.0 / 13 + q * (1.0 / 15 + q * (1.0 / 17 + q * (1.0 / 19))));
  const double odd = 1 + q * (1.0 / 3 + q * (1.0 / 5 + q * (1.0 / 7 + q * (1.0 / 9 + q * high))));

  const double y = e * (twos - (1023 + 60) + s * odd * (2 / ln2));
  const double rounded = y + whole, f = (y - (rounded - whole)) * ln2;
  const double c =
      1.0 / 362880 + f * (1.0 / 3628800 + f * (1.0 / 39916800 + f * (1.0 / 479001600)));
  const double b = 1.0 / 120 + f * (1.0 / 720 + f * (1.0 / 5040 + f * (1.0 / 40320 + f * c)));
  const double a = 1 + f * (1 + f * (1.0 / 2 + f * (1.0 / 6 + f * (1.0 / 24 + f * b))));
  const uint64_t scale = ((uint64_t) cluster_to_bits (rounded) + 1023) << 52;

  return cluster_choose ((x > 0) & (y > -1021), a * cluster_from_bits ((int64_t) scale), 0);
}

/* Fuzzy. With r a row's ratios and w = r^(1 / (M - 1)), its memberships are u = w * share, where
 * share = 1 / sum w, and its weights u^M = (w * r) * share^M. */
ASSAY_SHARED_BODY double
cluster_ratio (double least, double distance)
{
  return cluster_choose (distance == least, 1, least / distance);
}

ASSAY_SHARED_BODY double
cluster_closeness (double ratio, double fuzziness)
{
  return fuzziness == 2 ? ratio : cluster_power (ratio, 1 / (fuzziness - 1));
}

ASSAY_SHARED_BODY double
cluster_weigh_share (double share, double fuzziness)
{
  return fuzziness == 2 ? share * share : cluster_power (share, fuzziness);
}
