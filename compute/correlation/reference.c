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

static double
get_weight (Row row)
{
  return row.catalogue->weights != NULL ? row.catalogue->weights[row.index] : 1;
}

static gboolean
add_pair (const CorrelationBins *bins, CorrelationAnswer *answer, Row a, Row b, GError **error)
{
  const int cell = get_pair_cell (bins, a, b);
  const guint32 patches[] = { bins->n_patches > 0 ? a.catalogue->patches[a.index] : 0,
                              bins->n_patches > 0 ? b.catalogue->patches[b.index] : 0 };

  return cell < 0
         || correlation_answer_add (answer, cell, patches, 1, get_weight (a) * get_weight (b),
                                    error);
}

static gboolean
add_triangles (const CorrelationBins *bins, CorrelationAnswer *answer, Row a, Row b, GError **error)
{
  const CorrelationCount *count = answer->count;
  const int ab = get_side (bins, a, b);
  Row c = count->second != NULL ? (Row){ count->second, 0 } : (Row){ count->first, b.index + 1 };

  for (; ab >= 0 && c.index < c.catalogue->n; c.index++)
    {
      const int ac = get_side (bins, a, c), bc = ac < 0 ? -1 : get_side (bins, b, c);

      if (bc >= 0
          && !correlation_answer_add (answer, correlation_triangle_cell (bins->n, ab, ac, bc), NULL,
                                      1, get_weight (a) * get_weight (b) * get_weight (c), error))
        return FALSE;
    }
  return TRUE;
}

gboolean
correlation_count_reference (const CorrelationBins *bins, CorrelationCount *count, GError **error)
{
  const gboolean pairs = count->shape == CORRELATION_PAIRS;
  g_auto (CorrelationAnswer) answer = { NULL };

  if (!correlation_answer_start (&answer, count, bins, error))
    return FALSE;

  for (Row a = { count->first, 0 }; a.index < count->first->n; a.index++)
    {
      Row b = pairs && count->second != NULL ? (Row){ count->second, 0 }
                                             : (Row){ count->first, a.index + 1 };

      for (; b.index < b.catalogue->n; b.index++)
        if (!(pairs ? add_pair : add_triangles) (bins, &answer, a, b, error))
          return FALSE;
    }
  correlation_answer_finish (&answer);
  return TRUE;
}
