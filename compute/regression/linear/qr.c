#include "regression/linear/qr.h"

#include <math.h>
#include <string.h>

#include "base/shared.h"

/* Rows folded at once. A few columns of them stay in the first cache, and a whole factor fits. */
#define CHUNK 128
G_STATIC_ASSERT (CHUNK > REGRESSION_MAX_TERMS);

/* Sums run in this many independent lanes, which the compiler turns into vectors. */
#define LANES 8

/* A column with less than this share of its length outside the span of the others depends on them.
 */
#define DEPENDENT 1e-9

/* A smaller sum of squares is on its way to underflow, and no column of data is so short. */
#define NEGLIGIBLE 1e-290

typedef double Chunk[REGRESSION_MAX_TERMS + 1][CHUNK];

typedef struct
{
  const RegressionProblem *problem;
  RegressionWeighFunc weigh;
  gconstpointer data;
} Factoring;

static inline double
dot (const double *a, const double *b, gsize n)
{
  double sums[LANES] = { 0 };

  for (gsize i = 0; i < n; i += LANES)
    for (gsize lane = 0; lane < LANES; lane++)
      sums[lane] += a[i + lane] * b[i + lane];
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/* Reflects the chunk's rows into the factor, one column after another. */
static void
fold (double *r, gsize size, Chunk chunk, gsize rows)
{
  const gsize n = assay_round_up (rows, LANES);

  for (gsize j = 0; j < size && rows < n; j++)
    memset (chunk[j] + rows, 0, (n - rows) * sizeof (double));

  for (gsize j = 0; j < size; j++)
    {
      double *row = r + j * size;
      const double below = dot (chunk[j], chunk[j], n);

      if (below < NEGLIGIBLE)
        continue;

      const double diagonal = -copysign (sqrt (row[j] * row[j] + below), row[j]);
      const double head = row[j] - diagonal;

      row[j] = diagonal;
      for (gsize k = j + 1; k < size; k++)
        {
          const double step = (head * row[k] + dot (chunk[j], chunk[k], n)) / (diagonal * head);

          row[k] += step * head;
          for (gsize i = 0; i < n; i++)
            chunk[k][i] += step * chunk[j][i];
        }
    }
}

static void
factor_block (gpointer data, gsize first, gsize end, double *r)
{
  const Factoring *self = data;
  const RegressionProblem *problem = self->problem;
  const gsize size = problem->predictors + 2;
  Chunk chunk;

  for (; first < end; first += CHUNK)
    {
      const gsize rows = MIN (CHUNK, end - first);

      if (self->weigh != NULL)
        self->weigh (self->data, first, rows, chunk[0]);
      else
        for (gsize i = 0; i < rows; i++)
          chunk[0][i] = 1;

      for (gsize j = 1; j < size; j++)
        {
          const double *column = j + 1 < size ? problem->x + (j - 1) * problem->n : problem->y;

          for (gsize i = 0; i < rows; i++)
            chunk[j][i] = chunk[0][i] * column[first + i];
        }
      fold (r, size, chunk, rows);
    }
}

static void
merge_factors (gpointer data, double *r, const double *other)
{
  const Factoring *self = data;
  const gsize size = self->problem->predictors + 2;
  Chunk chunk;

  for (gsize j = 0; j < size; j++)
    for (gsize i = 0; i < size; i++)
      chunk[j][i] = other[i * size + j];
  fold (r, size, chunk, size);
}

RegressionQr *
regression_qr_new (guint predictors)
{
  g_assert (predictors <= REGRESSION_MAX_PREDICTORS);

  const gsize size = predictors + 2;
  RegressionQr *self = g_malloc (sizeof *self + size * size * sizeof (double));

  self->terms = predictors + 1;
  return self;
}

gboolean
regression_qr_factor (RegressionQr *self, const RegressionTeam *team,
                      const RegressionProblem *problem, RegressionWeighFunc weigh,
                      gconstpointer data, GError **error)
{
  const gsize size = self->terms + 1;
  Factoring factoring = { problem, weigh, data };
  const RegressionPass pass = { problem->n, factor_block, &factoring, size * size, merge_factors };

  return regression_team_pass (team, &pass, self->r, error);
}

static inline double
get (const RegressionQr *self, gsize row, gsize column)
{
  return self->r[row * (self->terms + 1) + column];
}

static double
sum_squares (const RegressionQr *self, guint column, guint first_row, guint last_row)
{
  double sum = 0;

  for (guint row = first_row; row <= last_row; row++)
    sum += get (self, row, column) * get (self, row, column);
  return sum;
}

double
regression_qr_get_squares (const RegressionQr *self, guint column, guint explaining)
{
  return sum_squares (self, column, explaining, column);
}

double
regression_qr_get_explained (const RegressionQr *self)
{
  return sum_squares (self, self->terms, 0, self->terms - 1);
}

static gboolean
is_dependent (const RegressionQr *self, guint term)
{
  return fabs (get (self, term, term)) <= DEPENDENT * sqrt (sum_squares (self, term, 0, term));
}

guint
regression_qr_find_dependent (const RegressionQr *self)
{
  guint term = 0;

  while (term < self->terms && !is_dependent (self, term))
    term++;
  return term;
}

void
regression_qr_solve (const RegressionQr *self, double *coefficients)
{
  for (guint j = self->terms; j-- > 0;)
    {
      double rest = get (self, j, self->terms);

      for (guint k = j + 1; k < self->terms; k++)
        rest -= get (self, j, k) * coefficients[k];
      coefficients[j] = is_dependent (self, j) ? 0 : rest / get (self, j, j) + 0.0;
    }
}

double
regression_qr_get_variance (const RegressionQr *self, const double *v)
{
  double solved[REGRESSION_MAX_TERMS], sum = 0;

  for (guint j = 0; j < self->terms; j++)
    {
      double rest = v[j];

      for (guint k = 0; k < j; k++)
        rest -= get (self, k, j) * solved[k];
      solved[j] = rest / get (self, j, j);
      sum += solved[j] * solved[j];
    }
  return sum;
}
