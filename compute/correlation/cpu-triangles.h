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
add_amount (const Base *base, guint32 cell, double amount)
{
  if (base->cube->weighing)
    add_sum (base->work, cell, amount);
  else
    base->work->counts[cell] += (gint64) amount;
}

TARGET static inline void
add_amounts (double *restrict sums, const double *amounts)
{
  for (gsize i = 0; i < TILE; i++)
    sums[i] += amounts[i];
}

/* The sum of the products. */
TARGET static inline double
multiply (const double *a, const double *b, const double *c)
{
  double sums[8] = { 0 };

  for (gsize i = 0; i < TILE; i += 8)
    for (gsize k = 0; k < 8; k++)
      sums[k] += a[i + k] * b[i + k] * (c != NULL ? c[i + k] : 1);
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/* Tiles R with a whole link to P or to Q. What closes pq is then for_p[p] + for_q[q]. */
TARGET static void
add_margins (const Base *base, guint32 b, guint32 c, guint32 thirds)
{
  const guint16 *cells = get_triangle_cells (base->work, b, c);
  double for_all = 0, for_p[TILE], for_q[TILE] = { 0 };

  for (guint32 rest = thirds & base->pr_whole & base->qr_whole; rest != 0;)
    for_all += base->cube->corners[2][correlation_take_bit (&rest)].amount;
  for (gsize i = 0; i < TILE; i++)
    for_p[i] = i < base->p->tile.box->n ? for_all : 0;
  for (guint32 rest = thirds & ~base->pr_whole; rest != 0;)
    add_amounts (for_p, get_layer (&base->pr[correlation_take_bit (&rest)], b)->rows);
  for (guint32 rest = thirds & ~base->qr_whole; rest != 0;)
    add_amounts (for_q, get_layer (&base->qr[correlation_take_bit (&rest)], c)->rows);

  const Layer *layer = base->pq->layers;
  for (guint32 rest = base->pq->bins; rest != 0;)
    {
      const guint32 cell = cells[correlation_take_bit (&rest)];

      if (layer == NULL)
        add_amount (base, cell,
                    multiply (for_p, base->p->amounts, NULL) * base->q->amount
                        + multiply (for_q, base->q->amounts, NULL) * base->p->amount);
      else
        {
          add_amount (base, cell,
                      multiply (for_p, base->p->amounts, layer->rows)
                          + multiply (for_q, base->q->amounts, layer->columns));
          layer++;
        }
    }
}

/* With a whole link between P and Q, each r closes all pairs of its partners in the two. */
TARGET static void
add_columns (const Base *base, guint32 b, guint32 c, guint32 thirds)
{
  const guint16 *cells = get_triangle_cells (base->work, b, c);
  double sum = 0;

  while (thirds != 0)
    {
      const guint32 r = correlation_take_bit (&thirds);

      sum += multiply (get_layer (&base->pr[r], b)->columns, get_layer (&base->qr[r], c)->columns,
                       base->cube->corners[2][r].amounts);
    }
  add_amount (base, cells[__builtin_ctz (base->pq->bins)], sum);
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
  double closing[TILE][TILE];
  Masks closed = { 0 };

  memset (closing, 0, sizeof closing);
  while (thirds != 0)
    {
      const guint32 r = correlation_take_bit (&thirds);
      const Layer *pr = get_layer (&base->pr[r], b), *qr = get_layer (&base->qr[r], c);
      const double *scales = base->cube->corners[2][r].scales;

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
      double sum = 0;

      for (guint32 rows = layer->filled_rows; rows != 0;)
        {
          const guint32 p = correlation_take_bit (&rows);

          for (guint32 rest = layer->masks[p] & closed[p]; rest != 0;)
            {
              const guint32 q = correlation_take_bit (&rest);

              sum += base->p->amounts[p] * base->q->amounts[q] * closing[p][q];
            }
        }
      add_amount (base, cells[correlation_take_bit (&bins)], sum);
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
          const double amount = base->p->amounts[p] * base->q->amounts[q];

          for (guint32 rest = pr->partners[p] & qr->partners[q]; rest != 0;)
            {
              const guint32 r = correlation_take_bit (&rest);
              const guint32 cell = cells[pr->bins[p][r] * n + qr->bins[q][r]];

              if (weighing)
                add_sum (&work, cell, amount * third->amounts[r]);
              else
                work.counts[cell]++;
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
