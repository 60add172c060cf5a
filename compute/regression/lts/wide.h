/* Numbers of 106 bits, as the sum of two doubles (Dekker 1971). The error of an operation is about
 * 2^-104 of its larger operand or of its product. */
#pragma once

#include "regression/lts/ties.h"

typedef struct
{
  double hi, lo;
} LtsWide;

ASSAY_SHARED_BODY LtsWide
lts_wide (double hi, double lo)
{
  const double sum = hi + lo;
  const LtsWide result = { sum, lo - (sum - hi) };

  return result;
}

/* Exact. */
ASSAY_SHARED_BODY LtsWide
lts_wide_product (double a, double b)
{
  const LtsWide result = { a * b, fma (a, b, -(a * b)) };

  return result;
}

ASSAY_SHARED_BODY LtsWide
lts_wide_from (double a)
{
  const LtsWide result = { a, 0 };

  return result;
}

ASSAY_SHARED_BODY LtsWide
lts_wide_add (LtsWide a, LtsWide b)
{
  const double sum = a.hi + b.hi, from_b = sum - a.hi;

  return lts_wide (sum, (a.hi - (sum - from_b)) + (b.hi - from_b) + (a.lo + b.lo));
}

/* a - b c */
ASSAY_SHARED_BODY LtsWide
lts_wide_less_product (LtsWide a, LtsWide b, LtsWide c)
{
  LtsWide product = lts_wide_product (-b.hi, c.hi);

  product.lo -= b.hi * c.lo + b.lo * c.hi;
  return lts_wide_add (a, product);
}

ASSAY_SHARED_BODY LtsWide
lts_wide_divide (LtsWide a, LtsWide b)
{
  const double quotient = a.hi / b.hi;

  return lts_wide (quotient, lts_wide_less_product (a, lts_wide_from (quotient), b).hi / b.hi);
}
