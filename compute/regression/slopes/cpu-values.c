/* The arithmetic of a step on the CPU: keys, slopes and their order statistics. The AVX2 versions
 * gain from having fma() as one instruction. */
#include "base/select.h"
#include "base/simd.h"
#include "regression/slopes/cpu.h"
#include "regression/slopes/search.h"

#define PREFETCH_AHEAD 24

/* Fewer values than this are left to assay_select(). */
#define LEAST_PARTITIONED 8

ASSAY_SHARED_BODY void
prefetch (SlopesColumns columns, guint32 point)
{
  __builtin_prefetch (&columns.x[point & ~SLOPES_CHOSEN]);
  __builtin_prefetch (&columns.y[point & ~SLOPES_CHOSEN]);
}

ASSAY_SHARED_BODY void
load_items (const SlopesSort *sort, const guint32 *base, const guint8 *chosen, gsize first,
            gsize end)
{
  const SlopesStep step = *sort->step;
  const SlopesColumns columns = sort->columns;

  for (gsize k = first; k < end; k++)
    {
      guint32 point = step.kind == SLOPES_SORT ? k : base[k];

      if (step.kind != SLOPES_SORT && k + PREFETCH_AHEAD < end)
        prefetch (columns, base[k + PREFETCH_AHEAD]);
      if (step.kind == SLOPES_DRAW_POINTS && chosen[point / 8] >> point % 8 & 1)
        point |= SLOPES_CHOSEN;
      sort->items[k] =
          (SlopesItem){ slopes_get_key (&step.cut, slopes_get_point (columns, point)), point, 0 };
    }
}

ASSAY_AVX2 static void
load_items_avx2 (const SlopesSort *sort, const guint32 *base, const guint8 *chosen, gsize first,
                 gsize end)
{
  load_items (sort, base, chosen, first, end);
}

void
slopes_load_items (const SlopesSort *sort, const guint32 *base, const guint8 *chosen, gsize first,
                   gsize end)
{
  if (sort->avx2)
    load_items_avx2 (sort, base, chosen, first, end);
  else
    load_items (sort, base, chosen, first, end);
}

ASSAY_SHARED_BODY void
make_slopes (SlopesColumns columns, SlopesValue *values, gsize n)
{
  for (gsize k = 0; k < n; k++)
    {
      if (k + PREFETCH_AHEAD < n)
        {
          prefetch (columns, values[k + PREFETCH_AHEAD].pair[0]);
          prefetch (columns, values[k + PREFETCH_AHEAD].pair[1]);
        }
      values[k].value = slopes_get_slope (slopes_get_point (columns, values[k].pair[0]),
                                          slopes_get_point (columns, values[k].pair[1]));
    }
}

ASSAY_AVX2 static void
make_slopes_avx2 (SlopesColumns columns, SlopesValue *values, gsize n)
{
  make_slopes (columns, values, n);
}

void
slopes_make_values (const SlopesSort *sort, gsize first, gsize end)
{
  const double slope = sort->step->cut.slope;

  if (sort->step->kind == SLOPES_RESIDUALS)
    for (gsize k = first; k < end; k++)
      sort->values[k].value = sort->columns.y[k] - slope * sort->columns.x[k];
  else if (sort->avx2)
    make_slopes_avx2 (sort->columns, sort->values + first, end - first);
  else
    make_slopes (sort->columns, sort->values + first, end - first);
}

/* Puts the values of these rising ranks in their places, among those from `first` to `end`. After
 * `depth` partitions, which only ties or bad luck use up, assay_select() does the rest. */
static void
select_ranks (double *values, gsize first, gsize end, const gsize *ranks, gsize n, guint depth)
{
  if (n == 0)
    return;

  const double a = values[first], b = values[(first + end) / 2], c = values[end - 1];
  const gsize middle =
      depth == 0 || end - first < LEAST_PARTITIONED
          ? first
          : first
                + assay_partition (values + first, end - first, CLAMP (c, MIN (a, b), MAX (a, b)));
  gsize n_before = 0;

  if (middle == first)
    {
      for (gsize k = 0; k < n; first = ranks[k++] + 1)
        if (ranks[k] >= first)
          assay_select (values + first, end - first, ranks[k] - first);
      return;
    }
  while (n_before < n && ranks[n_before] < middle)
    n_before++;
  select_ranks (values, first, middle, ranks, n_before, depth - 1);
  select_ranks (values, middle, end, ranks + n_before, n - n_before, depth - 1);
}

void
slopes_pick (SlopesValue *values, gsize count, const SlopesPick *picks, gsize n, double *picked)
{
  double *range = &values[picks->first].value;
  gsize ranks[2 * SLOPES_MAX_TARGETS] = { 0 };

  /* A sample that came out empty suggests a useless cut, which does no harm. */
  if (count == 0)
    range[count++] = 0;
  for (gsize p = 0; p < n; p++)
    ranks[p] = picks[p].rank * count / picks[p].count;
  select_ranks (range, 0, count, ranks, n, 2 * g_bit_storage (count));
  for (gsize p = 0; p < n; p++)
    picked[p] = range[ranks[p]];
}
