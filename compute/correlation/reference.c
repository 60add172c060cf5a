#include "correlation/reference.h"

#include <math.h>

#include "correlation/answer.h"

typedef struct
{
  const CorrelationCatalogue *catalogue;
  gsize index;
} Row;

/* The bin with edges[k] ≤ value < edges[k + 1], or -1. */
static int
find_bin (const double *edges, guint n, double value)
{
  if (value >= edges[n])
    return -1;
  for (guint k = 0; k < n; k++)
    if (edges[k] <= value && value < edges[k + 1])
      return (int) k;
  return -1;
}

static int
get_side (const CorrelationBins *bins, Row a, Row b)
{
  const double dx = a.catalogue->x[a.index] - b.catalogue->x[b.index];
  const double dy = a.catalogue->y[a.index] - b.catalogue->y[b.index];
  const double dz = a.catalogue->z[a.index] - b.catalogue->z[b.index];

  return find_bin (bins->edges, bins->n, (dx * dx + dy * dy) + dz * dz);
}

static int
get_pair_cell (const CorrelationBins *bins, Row a, Row b)
{
  const int k = get_side (bins, a, b);

  if (k < 0 || bins->n_dz == 0)
    return k;

  const int m = find_bin (bins->dz_edges, bins->n_dz,
                          fabs (a.catalogue->redshifts[a.index] - b.catalogue->redshifts[b.index]));
  return m < 0 ? -1 : k * (int) bins->n_dz + m;
}

static long double
get_weight (Row row)
{
  return row.catalogue->weights != NULL ? row.catalogue->weights[row.index] : 1;
}

/* `sums` is [1 + patches][cells]: of all, and then without each patch. */
static void
add_pair (const CorrelationBins *bins, CorrelationCount *count, long double *sums, Row a, Row b)
{
  const int cell = get_pair_cell (bins, a, b);

  if (cell < 0)
    return;

  const long double weight = get_weight (a) * get_weight (b);
  count->counts[cell]++;
  sums[cell] += weight;
  for (gsize patch = 0; patch < bins->n_patches; patch++)
    if (patch != a.catalogue->patches[a.index] && patch != b.catalogue->patches[b.index])
      sums[(1 + patch) * count->cells + cell] += weight;
}

static void
add_triangles (const CorrelationBins *bins, CorrelationCount *count, long double *sums, Row a,
               Row b)
{
  const int ab = get_side (bins, a, b);
  Row c = count->second != NULL ? (Row){ count->second, 0 } : (Row){ count->first, b.index + 1 };

  for (; ab >= 0 && c.index < c.catalogue->n; c.index++)
    {
      const int ac = get_side (bins, a, c), bc = ac < 0 ? -1 : get_side (bins, b, c);

      if (bc < 0)
        continue;

      const gsize cell = correlation_triangle_cell (bins->n, ab, ac, bc);
      count->counts[cell]++;
      sums[cell] += get_weight (a) * get_weight (b) * get_weight (c);
    }
}

gboolean
correlation_count_reference (const CorrelationBins *bins, CorrelationCount *count, GError **error)
{
  const gboolean pairs = count->shape == CORRELATION_PAIRS;

  if (!correlation_count_allocate (count, bins, error))
    return FALSE;

  g_autofree long double *sums = g_new0 (long double, (1 + bins->n_patches) * count->cells);
  for (Row a = { count->first, 0 }; a.index < count->first->n; a.index++)
    {
      Row b = pairs && count->second != NULL ? (Row){ count->second, 0 }
                                             : (Row){ count->first, a.index + 1 };

      for (; b.index < b.catalogue->n; b.index++)
        (pairs ? add_pair : add_triangles) (bins, count, sums, a, b);
    }

  for (gsize i = 0; i < count->cells; i++)
    count->sums[i] = (double) sums[i];
  for (gsize i = 0; pairs && i < bins->n_patches * count->cells; i++)
    count->sums_without[i] = (double) sums[count->cells + i];
  return TRUE;
}
