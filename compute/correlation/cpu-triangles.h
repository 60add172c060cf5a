/* A unit of triangles p, q, r, from tiles P, Q, R. For each P and Q and each two bins of pr and qr,
 * it finds the amount of points r that close each pair pq, and then sorts that by the bin of pq.
 * Where one of the three links is whole, sums over rows or columns are enough. Included once for
 * each instruction set. */
#pragma once

#include "base/simd.h"
#include "correlation/cpu-links.h"

/* Looking at one triangle costs as much as this share of an overlap of two layers. */
#define OVERLAPS_PER_TRIANGLE 0.012
#define OVERLAPS_PER_LISTING 6

/* Two tiles P and Q. */
typedef struct
{
  const Work *work;
  const Cube *cube;
  const Corner *p, *q;
  const Link *pq, *pr, *qr; /* The last two for each R. */
  guint32 pr_whole, qr_whole;
} Base;

TARGET static inline const Layer *
get_layer (const Link *link, guint32 bin)
{
  return link->layers + count_bits (link->bins & ((1U << bin) - 1));
}

TARGET static inline void
add_amounts (CorrelationWeight *restrict sums, const CorrelationWeight *amounts)
{
  for (gsize i = 0; i < TILE; i++)
    sums[i] += amounts[i];
}

/* Counts are small, so the halves of their words can be multiplied apart, which vectors do. */
TARGET static inline guint32
multiply_counts (const CorrelationWeight *a, const CorrelationWeight *b)
{
  typedef guint32 __attribute__ ((may_alias)) Half;
  guint32 sum = 0;

  for (gsize i = 0; i < 2 * TILE; i++)
    sum += ((const Half *) a)[i] * ((const Half *) b)[i];
  return sum;
}

/* Adds a·b for each point of a corner, times the point's own amount. */
TARGET static inline void
add_products (const Base *base, guint32 cell, const Corner *corner, const CorrelationWeight *a,
              const CorrelationWeight *b)
{
  CorrelationSum sum = { { 0 } };

  if (!base->cube->weighing)
    {
      base->work->counts[cell] += multiply_counts (a, b);
      return;
    }
  for (gsize i = 0; i < TILE; i++)
    sum = correlation_add (
        sum, correlation_multiply_again (correlation_multiply (a[i], b[i]), corner->amounts[i]));
  add_sum (base->work, cell, sum);
}

/* Likewise where b is the same for all. */
TARGET static inline void
add_multiples (const Base *base, guint32 cell, const Corner *corner, const CorrelationWeight *a,
               CorrelationWeight b)
{
  CorrelationProduct sum = 0;

  if (!base->cube->weighing)
    {
      base->work->counts[cell] += multiply_counts (a, corner->amounts) * b;
      return;
    }
  for (gsize i = 0; i < TILE; i++)
    sum += correlation_multiply (a[i], corner->amounts[i]);
  add_sum (base->work, cell, correlation_multiply_again (sum, b));
}

/* Tiles R with a whole link to P or to Q. What closes pq is then for_p[p] + for_q[q]. */
TARGET static void
add_margins (const Base *base, guint32 b, guint32 c, guint32 thirds)
{
  const guint16 *cells = get_triangle_cells (base->work, b, c);
  const gboolean any_for_q = (thirds & ~base->qr_whole) != 0,
                 any_for_p = (thirds & base->qr_whole) != 0;
  CorrelationWeight for_all = 0, for_p[TILE], for_q[TILE] = { 0 };

  for (guint32 rest = thirds & base->pr_whole & base->qr_whole; rest != 0;)
    for_all += base->cube->corners[2][correlation_take_bit (&rest)].amount;
  for (gsize i = 0; i < TILE; i++)
    for_p[i] = i < base->p->tile.box->n ? for_all : 0;
  for (guint32 rest = thirds & ~base->pr_whole; rest != 0;)
    add_amounts (for_p, get_layer (&base->pr[correlation_take_bit (&rest)], b)->rows);
  for (guint32 rest = thirds & ~base->qr_whole; rest != 0;)
    add_amounts (for_q, get_layer (&base->qr[correlation_take_bit (&rest)], c)->rows);

  const Layer *layer = base->pq->layers;
  if (layer == NULL)
    {
      const guint32 cell = cells[__builtin_ctz (base->pq->bins)];

      add_multiples (base, cell, base->p, for_p, base->q->amount);
      add_multiples (base, cell, base->q, for_q, base->p->amount);
      return;
    }
  for (guint32 rest = base->pq->bins; rest != 0; layer++)
    {
      const guint32 cell = cells[correlation_take_bit (&rest)];

      if (any_for_p)
        add_products (base, cell, base->p, for_p, layer->rows);
      if (any_for_q)
        add_products (base, cell, base->q, for_q, layer->columns);
    }
}

/* With a whole link between P and Q, each r closes all pairs of its partners in the two. */
TARGET static void
add_columns (const Base *base, guint32 b, guint32 c, guint32 thirds)
{
  const guint32 cell = get_triangle_cells (base->work, b, c)[__builtin_ctz (base->pq->bins)];

  while (thirds != 0)
    {
      const guint32 r = correlation_take_bit (&thirds);

      add_products (base, cell, &base->cube->corners[2][r], get_layer (&base->pr[r], b)->columns,
                    get_layer (&base->qr[r], c)->columns);
    }
}

TARGET static void
add_counted_overlaps (const Base *base, guint32 b, guint32 c, guint32 thirds)
{
  const guint16 *cells = get_triangle_cells (base->work, b, c);
  _Alignas(32) guint32 closing[TILE][TILE];
  guint32 rows = 0;

  while (thirds != 0)
    {
      const guint32 r = correlation_take_bit (&thirds);
      const Layer *pr = get_layer (&base->pr[r], b);

      for (guint32 fresh = pr->filled_rows & ~rows; fresh != 0;)
        memset (closing[correlation_take_bit (&fresh)], 0, sizeof *closing);
      rows |= pr->filled_rows;
      count_overlaps (pr, get_layer (&base->qr[r], c), closing);
    }

  const Layer *layer = base->pq->layers;
  for (guint32 bins = base->pq->bins; bins != 0; layer++)
    base->work->counts[cells[correlation_take_bit (&bins)]] +=
        sum_under_masks (closing, layer->masks, rows & layer->filled_rows);
}

TARGET static void
add_weighed_overlaps (const Base *base, guint32 b, guint32 c, guint32 thirds)
{
  const guint16 *cells = get_triangle_cells (base->work, b, c);
  CorrelationWeight closing[TILE][TILE];
  Masks closed = { 0 };

  memset (closing, 0, sizeof closing);
  while (thirds != 0)
    {
      const guint32 r = correlation_take_bit (&thirds);
      const Layer *pr = get_layer (&base->pr[r], b), *qr = get_layer (&base->qr[r], c);
      const CorrelationWeight *scales = base->cube->corners[2][r].scales;

      for (guint32 rows = pr->filled_rows; rows != 0;)
        {
          const guint32 p = correlation_take_bit (&rows);
          guint32 sharing = 0;

          for (gsize q = 0; q < TILE; q++)
            sharing |= (pr->masks[p] & qr->masks[q]) != 0 ? single_bits[q] : 0;
          closed[p] |= sharing;
          while (sharing != 0)
            {
              const guint32 q = correlation_take_bit (&sharing);

              closing[p][q] += correlation_weigh (scales, pr->masks[p] & qr->masks[q]);
            }
        }
    }

  const Layer *layer = base->pq->layers;
  for (guint32 bins = base->pq->bins; bins != 0; layer++)
    {
      const guint32 cell = cells[correlation_take_bit (&bins)];

      for (guint32 rows = layer->filled_rows & find_filled (closed); rows != 0;)
        {
          const guint32 p = correlation_take_bit (&rows);
          CorrelationProduct sum = 0;

          for (guint32 rest = layer->masks[p] & closed[p]; rest != 0;)
            {
              const guint32 q = correlation_take_bit (&rest);

              sum += correlation_multiply (base->q->amounts[q], closing[p][q]);
            }
          add_sum (base->work, cell, correlation_multiply_again (sum, base->p->amounts[p]));
        }
    }
}

/* A link as lists of neighbours: for each point, its partners in range and the bin of each. */
typedef struct
{
  Masks partners;
  guint8 bins[TILE][TILE];
} Neighbours;

TARGET static void
list_neighbours (Neighbours *self, const Link *link)
{
  const Layer *layer = link->layers;

  memset (self, 0, sizeof *self);
  for (guint32 bins = link->bins; bins != 0; layer++)
    {
      const guint32 bin = correlation_take_bit (&bins);

      for (gsize row = 0; row < TILE; row++)
        {
          self->partners[row] |= layer->masks[row];
          label_bits (self->bins[row], layer->masks[row], bin);
        }
    }
}

/* The triangles of one pair pq, whose weight is `amount`. On its own it has registers enough. */
TARGET __attribute__ ((noinline)) static void
weigh_listed (CorrelationSum *restrict sums, const guint16 *cells, gsize n, const guint8 *pr_bins,
              const guint8 *qr_bins, const CorrelationWeight *weights, CorrelationProduct amount,
              guint32 thirds)
{
  while (thirds != 0)
    {
      const guint32 r = correlation_take_bit (&thirds);
      CorrelationSum *sum = &sums[cells[pr_bins[r] * n + qr_bins[r]]];

      *sum = correlation_add (*sum, correlation_multiply_again (amount, weights[r]));
    }
}

TARGET ASSAY_BODY void
add_listed (const Base *base, const Corner *third, const Neighbours *pq, const Neighbours *pr,
            const Neighbours *qr, gboolean weighing)
{
  const Work work = *base->work;
  const gsize n = work.task->separation.n;

  for (guint32 rows = find_filled (pr->partners); rows != 0;)
    {
      const guint32 p = correlation_take_bit (&rows);

      for (guint32 seconds = pq->partners[p] & find_filled (qr->partners); seconds != 0;)
        {
          const guint32 q = correlation_take_bit (&seconds);
          const guint16 *cells = get_triangle_cells (&work, pq->bins[p][q], 0);
          guint32 rest = pr->partners[p] & qr->partners[q];

          if (weighing && rest != 0)
            weigh_listed (work.sums, cells, n, pr->bins[p], qr->bins[q], third->amounts,
                          correlation_multiply (base->p->amounts[p], base->q->amounts[q]), rest);
          while (!weighing && rest != 0)
            {
              const guint32 r = correlation_take_bit (&rest);

              work.counts[cells[pr->bins[p][r] * n + qr->bins[q][r]]]++;
            }
        }
    }
}

/* Where pairs are few or bins are narrow, layers are mostly empty. */
TARGET static void
add_each_triangle (const Base *base, guint32 thirds)
{
  Neighbours pq, pr, qr;

  list_neighbours (&pq, base->pq);
  while (thirds != 0)
    {
      const guint32 r = correlation_take_bit (&thirds);
      const Corner *third = &base->cube->corners[2][r];

      list_neighbours (&pr, &base->pr[r]);
      list_neighbours (&qr, &base->qr[r]);
      if (base->cube->weighing)
        add_listed (base, third, &pq, &pr, &qr, TRUE);
      else
        add_listed (base, third, &pq, &pr, &qr, FALSE);
    }
}

/* Compares the two ways, in overlaps of two layers. */
TARGET static gboolean
prefers_lists (const Base *base, guint32 thirds)
{
  double by_layers = 0, by_lists = 0;

  if (base->pq->layers == NULL)
    return FALSE;
  for (guint32 rest = thirds; rest != 0;)
    {
      const guint32 r = correlation_take_bit (&rest);
      const Link *pr = &base->pr[r], *qr = &base->qr[r];
      const double triangles =
          (double) base->pq->n_pairs * pr->n_pairs * qr->n_pairs / (TILE * TILE * TILE);

      by_layers += count_bits (pr->bins) * count_bits (qr->bins);
      by_lists += OVERLAPS_PER_LISTING + OVERLAPS_PER_TRIANGLE * triangles;
    }
  return by_lists
         < by_layers * (1 + count_bits (base->pq->bins) / 8.0) * (base->cube->weighing ? 3 : 1);
}

TARGET static void
add_base (const Work *work, const Cube *cube, guint32 p, guint32 q)
{
  const Side *pr = cube->sides[1], *qr = cube->sides[2];
  const guint32 linked = pr->linked[p] & qr->linked[q];
  const Base base = { work,
                      cube,
                      &cube->corners[0][p],
                      &cube->corners[1][q],
                      &cube->sides[0]->links[p][q],
                      pr->links[p],
                      qr->links[q],
                      pr->whole[p],
                      qr->whole[q] };
  const guint32 any_whole = base.pr_whole | base.qr_whole;
  const guint32 listed = prefers_lists (&base, linked & ~any_whole) ? linked & ~any_whole : 0;

  if (listed != 0)
    add_each_triangle (&base, listed);
  for (guint32 pr_bins = pr->bins[p]; pr_bins != 0;)
    {
      const guint32 b = correlation_take_bit (&pr_bins);
      const guint32 in_b = pr->in_bin[p][b] & linked & ~listed;

      for (guint32 qr_bins = in_b != 0 ? qr->bins[q] : 0; qr_bins != 0;)
        {
          const guint32 c = correlation_take_bit (&qr_bins), thirds = in_b & qr->in_bin[q][c];

          if (thirds & any_whole)
            add_margins (&base, b, c, thirds & any_whole);
          if (!(thirds & ~any_whole))
            continue;
          if (base.pq->layers == NULL)
            add_columns (&base, b, c, thirds & ~any_whole);
          else if (cube->weighing)
            add_weighed_overlaps (&base, b, c, thirds & ~any_whole);
          else
            add_counted_overlaps (&base, b, c, thirds & ~any_whole);
        }
    }
}

TARGET static gboolean
add_cube (const Work *work, const Cube *cube, GError **error)
{
  for (guint32 p = 0; p < cube->n_tiles[0]; p++)
    {
      if (!assay_worker_check (work->worker, error))
        return FALSE;
      for (guint32 rest = cube->sides[0]->linked[p]; rest != 0;)
        add_base (work, cube, p, correlation_take_bit (&rest));
    }
  return TRUE;
}

TARGET static gboolean
do_triangles (const Work *work, GError **error)
{
  const guint32 side = work->cpu->cube_side;

  for (gboolean weighing = FALSE; weighing <= work->task->weighted; weighing++)
    for (guint32 index = 0; index < correlation_count_cubes (side); index++)
      {
        cube_init (work->room, work, correlation_get_cube (side, index), weighing);
        if (!add_cube (work, work->room, error))
          return FALSE;
      }
  return TRUE;
}
