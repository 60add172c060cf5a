/* The body of the ClusterLoops, for a file that has defined TARGET, the vectors Floats, Ints and
 * Doubles of one size, and lesser(), greater(), later(), look_up(), to_mask() and multiply_add().
 */
#pragma once

#include <math.h>

#include "mining/cluster/cpu.h"

#define FLOATS (sizeof (Floats) / sizeof (float))
#define LINE_FLOATS (CLUSTER_LINE / sizeof (float))
#define DOUBLES (sizeof (Doubles) / sizeof (double))

/* The filter's floats lie in strips of this many rows, each column after column. */
#define STRIP MAX (2 * FLOATS, LINE_FLOATS)

/* The inner loops keep two vectors by this many centres in registers. */
#define QUAD 4

TARGET static void
convert (const ClusterFrame *frame, const double *origin, const double *cells, gsize stride,
         gsize rows, float *floats)
{
  const double scale = frame->scale;

  for (gsize first = 0; first < rows; first += STRIP)
    for (gsize j = 0; j < frame->d; j++, floats += STRIP)
      for (gsize i = 0; i < STRIP; i++)
        floats[i] = (float) ((cells[j * stride + first + i] - origin[j]) * scale);
}

typedef struct
{
  Floats best, second;
  Ints label;
} Scores;

TARGET ASSAY_BODY void
add_score (Scores *self, Floats score, Ints centre)
{
  /* Centres come in rising order, so the last to be better has the greatest number. */
  self->label = later (self->label, (score < self->best) & centre);
  self->second = lesser (self->second, greater (self->best, score));
  self->best = lesser (self->best, score);
}

/* Two vectors of rows. */
TARGET ASSAY_BODY void
screen_rows (const ClusterFrame *frame, const ClusterModel *model, const float *floats,
             guint32 *labels)
{
  const gsize d = frame->d;
  const float *ahead = floats + MAX (d, 32) * STRIP;
  const Floats zero = { 0 };
  Scores scores[2] = { { zero + INFINITY, zero + INFINITY }, { zero + INFINITY, zero + INFINITY } };
  Floats norms[2] = { zero, zero };

  for (gsize j = 0; j < d; j++)
    for (gsize v = 0; v < 2; v++)
      {
        const Floats x = ((const Floats *) (floats + j * STRIP))[v];

        norms[v] = multiply_add (x, x, norms[v]);
      }

  for (gsize c = 0; c < model->k; c += QUAD)
    {
      const float *weights = model->weights + (c - c % CLUSTER_PANEL) * d + c % CLUSTER_PANEL;
      Floats sums[QUAD][2];

      for (gsize q = 0; q < QUAD; q++)
        sums[q][0] = sums[q][1] = model->biases[c + q] - zero;
#pragma GCC unroll 2
      for (gsize j = 0; j < d; j++)
        {
          for (gsize i = 0; i < STRIP; i += LINE_FLOATS)
            __builtin_prefetch (ahead + j * STRIP + i);
          for (gsize q = 0; q < QUAD; q++)
            for (gsize v = 0; v < 2; v++)
              sums[q][v] = multiply_add (((const Floats *) (floats + j * STRIP))[v],
                                         weights[j * CLUSTER_PANEL + q] - zero, sums[q][v]);
        }
      for (gsize v = 0; v < 2; v++)
        for (gsize q = 0; q < QUAD; q++)
          add_score (&scores[v], sums[q][v], (Ints){ 0 } + (gint32) (c + q));
    }

  for (gsize v = 0; v < 2; v++)
    {
      const Floats band = look_up (model->slacks, scores[v].label) + *model->row_slack * norms[v];
      const Ints sure =
          (scores[v].second - scores[v].best > band) & (norms[v] < CLUSTER_GREATEST_NORM);

      ((Ints *) labels)[v] = scores[v].label | ~sure;
    }
}

TARGET static void
screen (const ClusterFrame *frame, const ClusterModel *model, const float *floats, gsize rows,
        guint32 *labels)
{
  for (gsize first = 0; first < rows; first += STRIP)
    for (gsize i = 0; i < STRIP; i += 2 * FLOATS)
      screen_rows (frame, model, floats + first * frame->d + i, labels + first + i);
}

TARGET static gsize
list (const guint32 *labels, const guint32 *before, gsize rows, guint32 *listed)
{
  gsize count = 0;

  for (gsize first = 0; first < rows; first += 64)
    {
      guint64 mask = 0;

      for (gsize i = 0; i < 64; i += FLOATS)
        {
          const Ints now = *(const Ints *) (labels + first + i);
          const Ints wanted = before != NULL ? now != *(const Ints *) (before + first + i)
                                             : now == (gint32) CLUSTER_UNSURE;

          mask |= (guint64) to_mask (wanted) << i;
        }
      if (rows - first < 64)
        mask &= ((guint64) 1 << (rows - first)) - 1;
      for (; mask != 0; mask &= mask - 1)
        listed[count++] = first + __builtin_ctzll (mask);
    }
  return count;
}

TARGET ASSAY_BODY void
measure_some (const double *cells, gsize stride, gsize d, const double *centres, const gsize k,
              double *table)
{
  Doubles sums[QUAD][2] = { 0 };

  for (gsize j = 0; j < d; j++)
    for (gsize q = 0; q < k; q++)
      for (gsize v = 0; v < 2; v++)
        {
          const Doubles step = ((const Doubles *) (cells + j * stride))[v] - centres[q * d + j];

          sums[q][v] += step * step;
        }
  for (gsize q = 0; q < k; q++)
    for (gsize v = 0; v < 2; v++)
      ((Doubles *) (table + q * CLUSTER_GROUP))[v] = sums[q][v];
}

TARGET static void
measure (const double *cells, gsize stride, gsize rows, gsize d, const double *centres, gsize k,
         double *table)
{
  for (gsize i = 0; i < rows; i += 2 * DOUBLES)
    {
      gsize c = 0;

      for (; c + QUAD <= k; c += QUAD)
        measure_some (cells + i, stride, d, centres + c * d, QUAD, table + c * CLUSTER_GROUP + i);
      for (; c < k; c++)
        measure_some (cells + i, stride, d, centres + c * d, 1, table + c * CLUSTER_GROUP + i);
    }
}

typedef gint64 Longs __attribute__ ((vector_size (sizeof (Doubles))));

TARGET static void
find_nearest (const double *table, gsize k, gsize rows, guint32 *labels)
{
  for (gsize first = 0; first < rows; first += DOUBLES)
    {
      Doubles least = *(const Doubles *) (table + first);
      Longs label = { 0 };

      for (gsize c = 1; c < k; c++)
        {
          const Doubles distance = *(const Doubles *) (table + c * CLUSTER_GROUP + first);
          const Longs nearer = distance < least;

          label = (nearer & (gint64) c) | (~nearer & label);
          least = (Doubles) ((nearer & (Longs) distance) | (~nearer & (Longs) least));
        }
      for (gsize i = 0; i < DOUBLES; i++)
        labels[first + i] = label[i];
    }
}

TARGET static void
move (const ClusterFrame *frame, double *restrict row, gint64 *restrict from, gint64 *restrict to)
{
  const gsize d = frame->d;

  for (guint limb = 0; limb < frame->cells.limbs; limb++)
    {
      const double rounder = cluster_grid_rounder (frame->cells, limb);

      for (gsize j = 0; j < d; j++)
        {
          const gint64 digit = cluster_take_digit (&row[j], rounder);

          to[limb * d + j] += digit;
          if (from != NULL)
            from[limb * d + j] -= digit;
        }
    }
}

TARGET ASSAY_BODY void
find_least (const double *table, gsize k, double *restrict least)
{
  memcpy (least, table, CLUSTER_GROUP * sizeof *least);
  for (const double *line = table; line < table + k * CLUSTER_GROUP; line += CLUSTER_GROUP)
    for (gsize i = 0; i < CLUSTER_GROUP; i++)
      least[i] = line[i] < least[i] ? line[i] : least[i];
}

/* The branch is outside the loop, which lets the compiler vectorise it. */
TARGET ASSAY_BODY void
find_closeness (const double *line, const double *least, double fuzziness, double *restrict ratios,
                double *restrict closeness)
{
  const double exponent = 1 / (fuzziness - 1);

  for (gsize i = 0; i < CLUSTER_GROUP; i++)
    closeness[i] = ratios[i] = cluster_ratio (least[i], line[i]);
  if (fuzziness != 2)
    for (gsize i = 0; i < CLUSTER_GROUP; i++)
      closeness[i] = cluster_power (ratios[i], exponent);
}

TARGET ASSAY_BODY void
scale_lines (double *restrict table, gsize k, const double *factors)
{
  for (gsize c = 0; c < k; c++)
    for (gsize i = 0; i < CLUSTER_GROUP; i++)
      table[c * CLUSTER_GROUP + i] *= factors[i];
}

TARGET static void
share_out (double *table, gsize k, double fuzziness)
{
  double least[CLUSTER_GROUP], ratios[CLUSTER_GROUP], w[CLUSTER_GROUP];
  double sums[CLUSTER_GROUP] = { 0 };

  find_least (table, k, least);
  for (double *line = table; line < table + k * CLUSTER_GROUP; line += CLUSTER_GROUP)
    {
      find_closeness (line, least, fuzziness, ratios, w);
      for (gsize i = 0; i < CLUSTER_GROUP; i++)
        sums[i] += line[i] = w[i];
    }
  for (gsize i = 0; i < CLUSTER_GROUP; i++)
    sums[i] = 1 / sums[i];
  scale_lines (table, k, sums);
}

TARGET static void
weigh (double *restrict table, gsize k, double fuzziness, gsize rows, double *restrict objectives,
       double *restrict partitions)
{
  double least[CLUSTER_GROUP], ratios[CLUSTER_GROUP], w[CLUSTER_GROUP];
  double sums[CLUSTER_GROUP] = { 0 }, factors[CLUSTER_GROUP];

  memset (objectives, 0, sizeof sums);
  memset (partitions, 0, sizeof sums);
  find_least (table, k, least);
  for (double *line = table; line < table + k * CLUSTER_GROUP; line += CLUSTER_GROUP)
    {
      find_closeness (line, least, fuzziness, ratios, w);
      for (gsize i = 0; i < CLUSTER_GROUP; i++)
        {
          sums[i] += w[i];
          partitions[i] += w[i] * w[i];
          objectives[i] += w[i] * ratios[i] * line[i];
          line[i] = w[i] * ratios[i];
        }
    }
  for (gsize i = 0; i < CLUSTER_GROUP; i++)
    {
      const double share = i < rows ? 1 / sums[i] : 0;

      factors[i] = cluster_weigh_share (share, fuzziness);
      objectives[i] *= factors[i];
      partitions[i] *= share * share;
    }
  scale_lines (table, k, factors);
}

typedef double Chains __attribute__ ((vector_size (CLUSTER_CHAINS * sizeof (double)), aligned (8)));

/* Four centres from `c` by two columns from `j`. Those past the last repeat it. */
TARGET ASSAY_BODY void
add_some_weighted (const ClusterFrame *frame, const double *cells, gsize stride,
                   const double *table, const double *gains, gsize k, gsize c, gsize j,
                   gint64 *sums)
{
  const gsize d = frame->d;
  Chains chains[QUAD][2] = { 0 };

  for (gsize i = 0; i < CLUSTER_GROUP; i += CLUSTER_CHAINS)
    for (gsize q = 0; q < QUAD; q++)
      for (gsize v = 0; v < 2; v++)
        chains[q][v] += *(const Chains *) (table + MIN (c + q, k - 1) * CLUSTER_GROUP + i)
                        * *(const Chains *) (cells + MIN (j + v, d) * stride + i);

  double totals[QUAD][2];

  for (gsize q = 0; q < QUAD; q++)
    for (gsize v = 0; v < 2; v++)
      totals[q][v] = (chains[q][v][0] + chains[q][v][2]) + (chains[q][v][1] + chains[q][v][3]);
  for (gsize q = 0; q < QUAD && c + q < k; q++)
    for (gsize v = 0; v < 2 && j + v <= d; v++)
      cluster_sum_add (frame->weighted, sums + (c + q) * cluster_fuzzy_words (frame) + j + v, d + 1,
                       totals[q][v] * gains[c + q]);
}

TARGET static void
add_weighted (const ClusterFrame *frame, const double *cells, gsize stride, const double *table,
              const double *gains, gsize k, gint64 *sums)
{
  for (gsize c = 0; c < k; c += QUAD)
    for (gsize j = 0; j <= frame->d; j += 2)
      add_some_weighted (frame, cells, stride, table, gains, k, c, j, sums);
}

#define CLUSTER_LOOPS                                                                              \
  {                                                                                                \
    convert, screen, list, measure, find_nearest, move, share_out, weigh, add_weighted             \
  }
