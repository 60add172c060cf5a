/* The parts of FAST-LTS that the C and the CUDA code share, and so their rounding: a start, and the
 * end of a concentration step. On the GPU a whole warp makes a start together, and a whole block
 * ends a step.
 *
 * A step takes the residuals of a candidate, keeps the h smallest (of equal ones, the first rows),
 * and sums the products of every two of the columns 1, x... and residual over those. Each sum goes
 * chunk by chunk: term i is added to lane i % 32, and the lanes are folded in halves. The chunks'
 * sums are added in the same way. So no result depends on how the rows are shared out. */
#pragma once

#include "regression/lts/ties.h"

#define LTS_CHUNK 1024
#define LTS_LANES 32

#ifdef __CUDA_ARCH__
#define LTS_MEMBER (threadIdx.x % LTS_LANES)
#define LTS_MEMBERS LTS_LANES
#define LTS_MEET() __syncwarp ()
#define LTS_CREW (threadIdx.x / LTS_LANES)
#define LTS_CREWS (blockDim.x / LTS_LANES)
#define LTS_MEET_CREWS() __syncthreads ()
#else
#define LTS_MEMBER 0
#define LTS_MEMBERS 1
#define LTS_MEET() ((void) 0)
#define LTS_CREW 0
#define LTS_CREWS 1
#define LTS_MEET_CREWS() ((void) 0)
#endif

#define LTS_STARTED UINT32_MAX
#define LTS_UNTIL_SETTLED UINT32_MAX

/* The random rows that a singular start tries before it takes the spare ones. */
#define LTS_EXTRA_DRAWS 200

/* A problem's rows, or a sample of them. There are p coefficients, the intercept first. */
typedef struct
{
  const double *x, *y;
  const double *spare; /* p rows of 1, x... and y that have full rank, for a set with starts. */
  uint64_t seed;
  uint32_t n, h;
  uint32_t every_subset; /* Whether start k is the k-th subset of p rows, or a random one. */
} LtsSet;

typedef struct
{
  double objective; /* Before its last step. */
  uint32_t set;
  uint32_t start;      /* Its number, or LTS_STARTED once it has coefficients. */
  uint32_t steps_left; /* 0 once it has settled. */
} LtsCandidate;

/* Candidates that all take their steps at once. They are in the order of their sets. */
typedef struct
{
  uint32_t p;
  const LtsSet *sets;
  LtsCandidate *candidates;
  double *coefficients; /* p for each. */
  size_t n_candidates;
} LtsStage;

/* The sums of products are a lower triangle, row after row. */
ASSAY_SHARED_BODY size_t
lts_entry (size_t row, size_t column)
{
  return row * (row + 1) / 2 + column;
}

ASSAY_SHARED_BODY size_t
lts_count_entries (uint32_t p)
{
  return lts_entry (p + 1, 0);
}

ASSAY_SHARED_BODY size_t
lts_count_chunks (size_t n)
{
  return (n + LTS_CHUNK - 1) / LTS_CHUNK;
}

/* A step's sums, and what solving them needs. */
ASSAY_SHARED_BODY size_t
lts_solving_size (uint32_t p)
{
  return lts_count_entries (p) + 3 * (size_t) p;
}

/* The values that a start works in, which are never fewer. */
ASSAY_SHARED_BODY size_t
lts_algebra_size (size_t p)
{
  return (p + 2) * (p + 1);
}

/* Those, the residuals and the sums of each chunk. */
ASSAY_SHARED_BODY size_t
lts_step_size (size_t n, uint32_t p)
{
  return lts_algebra_size (p) + n + lts_count_chunks (n) * lts_count_entries (p);
}

ASSAY_SHARED_BODY double
lts_get_residual (const LtsSet *set, uint32_t p, const double *coefficients, size_t row)
{
  double residual = set->y[row] - coefficients[0];

  for (size_t c = 1; c < p; c++)
    residual -= coefficients[c] * set->x[(c - 1) * set->n + row];
  return lts_tame (residual);
}

/* Column 0 is the intercept's, and column p is y. */
ASSAY_SHARED_BODY double
lts_get_cell (const LtsSet *set, uint32_t p, size_t row, size_t column)
{
  if (column == 0)
    return 1;
  return column < p ? set->x[(column - 1) * set->n + row] : set->y[row];
}

/* Gaussian elimination, a row at a time. Row c of `echelon` has its pivot in column c, or is
 * absent. Row p is the one that is being added, and row p + 1 has the sizes of its terms. */

ASSAY_SHARED_BODY void
lts_echelon_clear (double *echelon, size_t p)
{
  LTS_MEET ();
  for (size_t c = LTS_MEMBER; c < p; c += LTS_MEMBERS)
    echelon[c * (p + 1) + c] = 0;
}

/* Whether the row raises the rank. */
ASSAY_SHARED_BODY bool
lts_echelon_reduce (double *echelon, size_t p)
{
  const double cancelled = 1e-9;
  double *row = echelon + p * (p + 1), *sizes = row + p + 1;

  for (size_t j = LTS_MEMBER; j <= p; j += LTS_MEMBERS)
    sizes[j] = fabs (row[j]);
  for (size_t c = 0; c < p; c++)
    {
      double *above = echelon + c * (p + 1);

      LTS_MEET ();
      const double value = row[c], pivot = above[c];
      const bool stands = fabs (value) > cancelled * sizes[c];
      LTS_MEET ();

      if (stands && pivot == 0)
        {
          for (size_t j = c + LTS_MEMBER; j <= p; j += LTS_MEMBERS)
            above[j] = j == p || fabs (row[j]) > cancelled * sizes[j] ? row[j] : 0;
          LTS_MEET ();
          return true;
        }
      if (!stands)
        continue;

      const double factor = value / pivot;
      for (size_t j = c + 1 + LTS_MEMBER; j <= p; j += LTS_MEMBERS)
        {
          const double term = factor * above[j];

          row[j] -= term;
          sizes[j] += fabs (term);
        }
    }
  LTS_MEET ();
  return false;
}

ASSAY_SHARED_BODY bool
lts_echelon_add (double *echelon, size_t p, const LtsSet *set, size_t row)
{
  for (size_t j = LTS_MEMBER; j <= p; j += LTS_MEMBERS)
    echelon[p * (p + 1) + j] = lts_get_cell (set, p, row, j);
  return lts_echelon_reduce (echelon, p);
}

ASSAY_SHARED_BODY void
lts_echelon_solve (const double *echelon, size_t p, double *coefficients)
{
  for (size_t c = p; LTS_MEMBER == 0 && c-- > 0;)
    {
      const double *row = echelon + c * (p + 1);
      double rest = 0;

      for (size_t j = c + 1; row[c] != 0 && j < p; j++)
        rest += row[j] * coefficients[j];
      coefficients[c] = row[c] != 0 ? (row[p] - rest) / row[c] + 0.0 : 0;
    }
  LTS_MEET ();
}

/* Takes the last row off subset number `*number` of `size` rows, in the combinatorial number
 * system.
 */
ASSAY_SHARED_BODY size_t
lts_take_subset_row (uint64_t *number, size_t size)
{
  uint64_t below = 0, next = 1; /* The binomials of `size` among `row` and among one more. */
  size_t row = size - 1;

  while (next <= *number)
    {
      row++;
      below = next;
      next = next * (row + 1) / (row + 1 - size);
    }
  *number -= below;
  return row;
}

/* Draw `draw` of a start, by the finaliser of MurmurHash3. */
ASSAY_SHARED_BODY size_t
lts_draw_row (const LtsSet *set, uint64_t start, uint64_t draw)
{
  uint64_t z = set->seed + (start << 32) + draw;

  z = (z ^ (z >> 33)) * 0xFF51AFD7ED558CCDU;
  z = (z ^ (z >> 33)) * 0xC4CEB9FE1A85EC53U;
  return (z >> 32) * set->n >> 32;
}

/* The fit through p rows. A row that adds nothing to the rank is passed over for another. */
ASSAY_SHARED_BODY void
lts_start (const LtsSet *set, size_t p, uint32_t start, double *echelon, double *coefficients)
{
  uint64_t number = start;
  size_t rank = 0;

  lts_echelon_clear (echelon, p);
  for (size_t size = p; set->every_subset && size > 0; size--)
    rank += lts_echelon_add (echelon, p, set, lts_take_subset_row (&number, size));
  for (size_t draw = 0; rank < p && draw < 2 * p + LTS_EXTRA_DRAWS; draw++)
    rank += lts_echelon_add (echelon, p, set, lts_draw_row (set, start, draw));
  for (size_t spare = 0; rank < p && spare < p; spare++)
    {
      for (size_t j = LTS_MEMBER; j <= p; j += LTS_MEMBERS)
        echelon[p * (p + 1) + j] = set->spare[spare * (p + 1) + j];
      rank += lts_echelon_reduce (echelon, p);
    }
  lts_echelon_solve (echelon, p, coefficients);
}

/* Symmetric elimination. A column that the kept rows do not determine gets a pivot of 0. */
ASSAY_SHARED_BODY void
lts_factor (double *sums, size_t p, double *pivots)
{
  double *column = pivots + p, *factors = column + p; /* Of the rows from 1 on. */
  const size_t thread = LTS_CREW * LTS_MEMBERS + LTS_MEMBER;

  for (size_t c = thread; c < p; c += (size_t) LTS_CREWS * LTS_MEMBERS)
    pivots[c] = sums[lts_entry (c, c)];
  for (size_t c = 0; c < p; c++)
    {
      LTS_MEET_CREWS ();
      const double pivot = sums[lts_entry (c, c)];
      const bool determined = pivot > 1e-14 * pivots[c];

      for (size_t a = c + 1 + thread; determined && a <= p; a += (size_t) LTS_CREWS * LTS_MEMBERS)
        {
          column[a - 1] = sums[lts_entry (a, c)];
          factors[a - 1] = column[a - 1] / pivot;
        }
      LTS_MEET_CREWS ();

      if (thread == 0)
        pivots[c] = determined ? pivot : 0;
      for (size_t a = c + 1 + LTS_CREW; determined && a <= p; a += LTS_CREWS)
        {
          const double factor = factors[a - 1];

          for (size_t b = c + 1 + LTS_MEMBER; b <= a; b += LTS_MEMBERS)
            sums[lts_entry (a, b)] -= factor * column[b - 1];
        }
    }
  LTS_MEET_CREWS ();
}

/* Adds the least-squares fit of the residuals to the coefficients. Since each step thus corrects
 * the rounding of the one before, the normal equations end as accurate as a QR factorisation. The
 * candidate has settled when its rows repeat, which shows as a step with nothing to gain. */
ASSAY_SHARED_BODY void
lts_finish_step (double *sums, size_t p, LtsCandidate *candidate, double *coefficients)
{
  const double objective = lts_tame (sums[lts_entry (p, p)]);
  double *pivots = sums + lts_count_entries (p), *changes = pivots + p;

  lts_factor (sums, p, pivots);
  if (LTS_CREW != 0 || LTS_MEMBER != 0)
    return;

  double gain = 0;
  for (size_t c = p; objective < candidate->objective && c-- > 0;)
    if (pivots[c] != 0)
      {
        double rest = sums[lts_entry (p, c)];

        gain += rest * (rest / pivots[c]);
        for (size_t a = c + 1; a < p; a++)
          if (pivots[a] != 0)
            rest -= sums[lts_entry (a, c)] * changes[a];
        changes[c] = rest / pivots[c];
        coefficients[c] += changes[c];
      }
  candidate->objective = objective;
  candidate->steps_left = gain > 1e-20 * objective ? candidate->steps_left - 1 : 0;
}
