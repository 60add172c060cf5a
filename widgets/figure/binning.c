/* No branch depends on whether a row is in view, since that cannot be foreseen. */
#include "figure/binning.h"

#include <float.h>
#include <string.h>

/* The table has at least this many cells for each bin, which bounds how far off a bin's edge is. */
#define CELLS_PER_BIN 16

/* The bits of positive doubles rise with them, and almost as their logarithm does. */
static inline guint64
bits_of (double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

static double
raise_ten (double measure)
{
  const double value = pow (10, measure);

  return CLAMP (value, DBL_TRUE_MIN, DBL_MAX);
}

static void
init_log (AssayBinning *self)
{
  self->values = (AssayInterval){ raise_ten (self->covered.min), raise_ten (self->covered.max) };

  const guint64 least = bits_of (self->values.min), span = bits_of (self->values.max) - least;

  while (span >> self->shift >= (guint64) 2 * CELLS_PER_BIN * self->bins)
    self->shift++;

  const gsize cells = (span >> self->shift) + 1;
  gsize cell = 0;

  self->table = g_new (guint32, cells);
  for (int bin = 0; bin < self->bins; bin++)
    {
      const double edge = raise_ten (assay_range_at (self->covered, (bin + 1.0) / self->bins));
      const gsize end = bin + 1 < self->bins ? (bits_of (edge) - least) >> self->shift : cells;

      for (; cell < MIN (end, cells); cell++)
        self->table[cell] = bin;
    }
}

/* Values beyond the largest measure stand where that does. */
static void
init_linear (AssayBinning *self)
{
  const AssayInterval covered = self->covered;

  self->values.min = covered.min <= -ASSAY_LARGEST_MEASURE ? -DBL_MAX : covered.min;
  self->values.max = covered.max >= ASSAY_LARGEST_MEASURE ? DBL_MAX : covered.max;
  self->bins_per_unit = self->bins / assay_range_span (covered);
  self->first = fmax ((-ASSAY_LARGEST_MEASURE - covered.min) * self->bins_per_unit, 0);
  self->last = fmin ((ASSAY_LARGEST_MEASURE - covered.min) * self->bins_per_unit, self->bins - 1);
}

void
assay_binning_init (AssayBinning *self, AssayInterval shown, gboolean is_log, int bins, int margin)
{
  const double beyond = (double) margin / bins;

  *self = (AssayBinning){ { assay_range_at (shown, -beyond), assay_range_at (shown, 1 + beyond) },
                          .bins = bins + 2 * margin };
  if (is_log)
    init_log (self);
  else
    init_linear (self);
}

void
assay_binning_clear (AssayBinning *self)
{
  g_clear_pointer (&self->table, g_free);
}

static gsize
place_log (const AssayBinning self, const double *values, guint32 stride, const AssayPlacing *from,
           gsize n, AssayPlacing *to)
{
  const guint64 least = bits_of (self.values.min), span = bits_of (self.values.max) - least;
  gsize kept = 0;

  for (gsize i = 0; i < n; i++)
    {
      const AssayPlacing row = from[i];

      /* Smaller, negative and missing values all come out too far. */
      const guint64 distance = bits_of (values[row.offset]) - least;
      const guint32 bin = self.table[MIN (distance, span) >> self.shift];

      to[kept] = (AssayPlacing){ row.offset, row.bin + bin * stride };
      kept += distance <= span;
    }
  return kept;
}

static gsize
place_linear (const AssayBinning self, const double *values, guint32 stride,
              const AssayPlacing *from, gsize n, AssayPlacing *to)
{
  gsize kept = 0;

  for (gsize i = 0; i < n; i++)
    {
      const double value = values[from[i].offset];

      to[kept] = from[i];
      kept += (value >= self.values.min) & (value <= self.values.max);
    }

  /* Apart from the loop above, where the clamp would become a branch that is often taken. */
  for (AssayPlacing *row = to; row < to + kept; row++)
    {
      const double place = (values[row->offset] - self.covered.min) * self.bins_per_unit;

      row->bin += (int) CLAMP (place, self.first, self.last) * stride;
    }
  return kept;
}

gsize
assay_binning_place (const AssayBinning *self, const double *values, guint32 stride,
                     const AssayPlacing *from, gsize n, AssayPlacing *to)
{
  return (self->table != NULL ? place_log : place_linear) (*self, values, stride, from, n, to);
}
