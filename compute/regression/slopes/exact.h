/* Exact arithmetic on pair slopes, for the CPU and the GPU, over the whole range of doubles.
 *
 * A pair slope is the true (yj − yi)/(xj − xi) rounded once: to the nearest finite double, and up
 * from halfway. That is the plain quotient wherever the two differences are exact, and within a few
 * units in the last place of it elsewhere. Unlike the plain quotient it rises with the true slope.
 * So a pair slope is below a double t exactly when the true slope is below m, the point halfway
 * from t to the double before; which is when y − m·x orders the two points against their x. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/shared.h"

#ifdef __CUDACC__
#define SLOPES_SELDOM __host__ __device__ __noinline__ __attribute__ ((unused)) static
#else
#define SLOPES_SELDOM __attribute__ ((noinline, unused)) static
#endif

/* The doubles, numbered in order. Both zeros are 0. */
typedef int64_t SlopesCode;

#define SLOPES_TOP ((SlopesCode) 0x7FF0000000000000) /* Every slope is below it, */
#define SLOPES_BOTTOM (1 - SLOPES_TOP)               /* and none below this. */
#define SLOPES_BY_Y (-SLOPES_TOP)                    /* No slope: its cut orders by y alone. */

/* Keys that differ by more than this are in the order of the true values. */
#define SLOPES_KEY_DOUBT 16

typedef struct
{
  double x, y;
} SlopesPoint;

/* mantissa · 2^exponent */
typedef struct
{
  int64_t mantissa;
  int exponent;
} SlopesBinary;

/* Parts the pair slopes below a double from the others. */
typedef struct
{
  SlopesCode code;
  double slope, gap;    /* That double, and its distance from the one before. */
  SlopesBinary halfway; /* slope − gap / 2 */
} SlopesCut;

ASSAY_SHARED_BODY SlopesCode
slopes_encode (double value)
{
  int64_t bits;

  memcpy (&bits, &value, sizeof bits);
  return bits < 0 ? -(bits & INT64_MAX) : bits;
}

ASSAY_SHARED_BODY double
slopes_decode (SlopesCode code)
{
  const int64_t bits = code < 0 ? -code | INT64_MIN : code;
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

ASSAY_SHARED_BODY SlopesBinary
slopes_split (SlopesCode code)
{
  const int64_t bits = code < 0 ? -code : code;
  const int binade = bits >> 52 > 0 ? (int) (bits >> 52) - 1 : 0;
  const int64_t mantissa = bits - ((int64_t) binade << 52);
  const SlopesBinary binary = { code < 0 ? -mantissa : mantissa, binade - 1074 };

  return binary;
}

ASSAY_SHARED_BODY SlopesCut
slopes_make_cut (SlopesCode code)
{
  const SlopesBinary inner = slopes_split (code > 0 ? code - 1 : code);
  const SlopesCut cut = { code,
                          slopes_decode (code),
                          slopes_decode (code) - slopes_decode (code - 1),
                          { 2 * inner.mantissa + (code > 0 ? 1 : -1), inner.exponent - 1 } };

  return cut;
}

/* y − m·x, to 3 parts in 2^53 of itself: where the two terms of the last sum cancel, the first is
 * so small that it is exact. Underflow costs one more code, and overflow keeps the order. */
ASSAY_SHARED_BODY SlopesCode
slopes_get_key (const SlopesCut *cut, SlopesPoint p)
{
  if (cut->code == SLOPES_TOP)
    return slopes_encode (-p.x);
  if (cut->code <= SLOPES_BOTTOM)
    return slopes_encode (cut->code == SLOPES_BOTTOM ? p.x : p.y);

  const double height = fma (-cut->slope, p.x, p.y);
  return slopes_encode (fabs (height) > DBL_MAX ? height : height + cut->gap * p.x * 0.5);
}

typedef struct
{
  __int128 mantissa;
  int exponent;
} SlopesTerm;

ASSAY_SHARED_BODY SlopesTerm
slopes_multiply (double value, int64_t mantissa, int exponent)
{
  const SlopesBinary binary = slopes_split (slopes_encode (value));
  const SlopesTerm term = { (__int128) binary.mantissa * mantissa, binary.exponent + exponent };

  return term;
}

ASSAY_SHARED_BODY void
slopes_order_terms (SlopesTerm *fine, SlopesTerm *coarse)
{
  if (fine->exponent > coarse->exponent)
    {
      const SlopesTerm other = *fine;

      *fine = *coarse;
      *coarse = other;
    }
}

/* Rounds down to the unit of `coarse`, which never changes whether a sum is negative. */
ASSAY_SHARED_BODY SlopesTerm
slopes_add_terms (SlopesTerm fine, SlopesTerm coarse)
{
  const int shift = coarse.exponent - fine.exponent;

  coarse.mantissa += fine.mantissa >> (shift < 127 ? shift : 127);
  return coarse;
}

/* Whether y − m·x is less at p than at q. */
SLOPES_SELDOM bool
slopes_is_lower (const SlopesCut *cut, SlopesPoint p, SlopesPoint q)
{
  if (p.x == q.x || cut->code == SLOPES_BY_Y)
    return p.y < q.y;
  if (cut->code == SLOPES_BOTTOM || cut->code == SLOPES_TOP)
    return (p.x < q.x) == (cut->code == SLOPES_BOTTOM);

  SlopesTerm a = slopes_multiply (p.y, 1, 0), b = slopes_multiply (q.y, -1, 0);
  SlopesTerm c = slopes_multiply (p.x, -cut->halfway.mantissa, cut->halfway.exponent);
  SlopesTerm d = slopes_multiply (q.x, cut->halfway.mantissa, cut->halfway.exponent);

  slopes_order_terms (&c, &a);
  slopes_order_terms (&d, &b);
  slopes_order_terms (&c, &d);
  slopes_order_terms (&a, &b);
  slopes_order_terms (&d, &a);
  return slopes_add_terms (slopes_add_terms (slopes_add_terms (c, d), a), b).mantissa < 0;
}

/* The pair slope by its definition: from the plain quotient to the cuts on either side. */
SLOPES_SELDOM double
slopes_round_slowly (SlopesPoint p, SlopesPoint q)
{
  const SlopesPoint left = p.x < q.x ? p : q, right = p.x < q.x ? q : p;
  const double scale = fabs (p.x - q.x) > DBL_MAX || fabs (p.y - q.y) > DBL_MAX ? 0.5 : 1;
  const double plain = (scale * right.y - scale * left.y) / (scale * right.x - scale * left.x);

  for (SlopesCode code = slopes_encode (fmax (-DBL_MAX, fmin (plain, DBL_MAX)));;)
    {
      const SlopesCut under = slopes_make_cut (code), over = slopes_make_cut (code + 1);

      if (slopes_is_lower (&under, right, left))
        code--;
      else if (!slopes_is_lower (&over, right, left))
        code++;
      else
        return slopes_decode (code);
    }
}

/* What rounding took from `difference`, which is a − b. */
ASSAY_SHARED_BODY double
slopes_get_remainder (double a, double b, double difference)
{
  const double minus_b = difference - a;

  return (a - (difference - minus_b)) - (b + minus_b);
}

/* The slope of two points whose x differ. Far from underflow, the corrected quotient is good to
 * 2^-100, which nearly always decides its rounding. An overflow makes the last test fail. */
ASSAY_SHARED_BODY double
slopes_get_slope (SlopesPoint p, SlopesPoint q)
{
  const double run = q.x - p.x, rise = q.y - p.y, plain = rise / run;
  const double rest =
      slopes_get_remainder (q.y, p.y, rise) - plain * slopes_get_remainder (q.x, p.x, run);
  const double correction = (fma (-plain, run, rise) + rest) / run;
  const double doubt = 0x1p-90 * plain, slope = plain + (correction - doubt);

  if (fabs (rise) > 0x1p-800 && fabs (plain) > 0x1p-800 && fabs (slope) < DBL_MAX
      && slope == plain + (correction + doubt))
    return slope;
  return rise == 0 ? 0 : slopes_round_slowly (p, q);
}

/* The mean of the middle two, which lies between them and is never −0. */
ASSAY_SHARED_BODY double
slopes_get_mean (double a, double b)
{
  return (fabs (a + b) > DBL_MAX ? a / 2 + b / 2 : (a + b) / 2) + 0.0;
}
