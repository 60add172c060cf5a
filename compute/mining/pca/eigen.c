/* Householder reflections make the matrix tridiagonal, LAPACK solves that, and the reflections
 * bring its vectors back. The two cubic steps are done here because LAPACK's can be neither
 * cancelled nor spread over threads without their bits changing. */
#include "mining/pca/eigen.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/shared.h"
#include "base/simd.h"
#include "engine/crew.h"
#include "engine/devices.h"
#include "mining/pca/tridiagonal.h"

/* A pass is cut into bands by its size alone, so the threads do not change its sums. */
#define MOST_BANDS 16
#define FEWEST_BAND_CELLS 65536
#define MOST_CREW_CELLS (4 << 20)

/* Vectors that are brought back together. */
#define GROUP 16

/* A sum of squares this far below rounding is 0, which keeps subnormal numbers out. */
#define NEGLIGIBLE 1e-200

/* What a cell of a pass costs, in multiply-adds of a product. */
#define CELL_WORK 6.0

typedef double Lanes __attribute__ ((vector_size (32), aligned (8), may_alias));
#define LANES 4
#define AT(pointer) (*(Lanes *) (pointer))

typedef struct
{
  AssayJob *job;
  gsize order;
  gboolean avx2;

  /* Row m comes to hold the reflection I - tau[m] v vᵀ that cleared it. */
  double *matrix, *taus, *diagonal, *beside;

  /* A pass over the first `m` rows subtracts u wᵀ + w uᵀ, which the last reflection still owes, and
   * multiplies them by the new one's v. Each band has its own product. */
  gsize m, bands;
  double *u, *w, *products;

  double *vectors;
  gsize k;
} Solver;

ASSAY_BODY void
pass_row (const Solver *self, gsize i, double *restrict product)
{
  double *restrict row = self->matrix + i * self->order;
  const double *u = self->u, *w = self->w, *v = self->matrix + self->m * self->order;
  const double u_i = u[i], w_i = w[i], v_i = v[i];
  Lanes dots = { 0 };
  gsize j = 0;

  for (; j + LANES <= i; j += LANES)
    {
      const Lanes cells = AT (row + j) - (u_i * AT (w + j) + w_i * AT (u + j));

      __builtin_prefetch (row + self->order + j);
      AT (row + j) = cells;
      AT (product + j) += cells * v_i;
      dots += cells * AT (v + j);
    }

  double dot = (dots[0] + dots[1]) + (dots[2] + dots[3]);

  for (; j <= i; j++)
    {
      row[j] -= u_i * w[j] + w_i * u[j];
      product[j] += j < i ? row[j] * v_i : 0;
      dot += row[j] * v[j];
    }
  product[i] += dot;
}

/* Bands have equal areas. */
static gsize
get_band_start (const Solver *self, gsize band)
{
  return (gsize) ((double) self->m * sqrt ((double) band / (double) self->bands));
}

ASSAY_BODY void
pass_band_body (const Solver *self, gsize band)
{
  double *product = self->products + band * self->order;
  const gsize end = get_band_start (self, band + 1);

  memset (product, 0, end * sizeof *product);
  for (gsize i = get_band_start (self, band); i < end; i++)
    pass_row (self, i, product);
}

ASSAY_AVX2 static void
pass_band_avx2 (const Solver *self, gsize band)
{
  pass_band_body (self, band);
}

static gboolean
pass_band (gpointer data, gsize band, guint thread, GError **error)
{
  const Solver *self = data;

  if (self->avx2)
    pass_band_avx2 (self, band);
  else
    pass_band_body (self, band);
  return TRUE;
}

static gboolean
pass_band_in_crew (gpointer data, gsize band, GError **error)
{
  return pass_band (data, band, 0, error);
}

/* Most passes take less time than waking the job's threads does. */
static gboolean
run_pass (Solver *self, gsize cells, GError **error)
{
  const double work = CELL_WORK * (double) cells;

  if (cells > MOST_CREW_CELLS)
    return assay_job_for_each (self->job, self->bands, work, pass_band, self, error);
  assay_job_advance (self->job, work);
  return assay_job_check (self->job, error)
         && assay_crew_share (self->bands, assay_job_get_threads (self->job), pass_band_in_crew,
                              self, error);
}

/* Turns row m into the reflection that leaves only its last entry before the diagonal. */
static void
make_reflection (Solver *self, gsize m)
{
  double *row = self->matrix + m * self->order;
  const double last = row[m - 1];
  double squares = 0;

  for (gsize j = 0; j + 1 < m; j++)
    squares += row[j] * row[j];

  const gboolean needed = squares > NEGLIGIBLE;
  const double kept = needed ? -copysign (sqrt (squares + last * last), last) : last;
  const double factor = needed ? 1 / (last - kept) : 0;

  for (gsize j = 0; j + 1 < m; j++)
    row[j] *= factor;
  row[m - 1] = 1;
  self->taus[m] = needed ? (kept - last) / kept : 0;
  self->beside[m - 1] = kept;
}

static void
note_debt (Solver *self)
{
  const double *v = self->matrix + self->m * self->order;
  const double tau = self->taus[self->m];
  double dot = 0;

  memset (self->w, 0, self->m * sizeof (double));
  for (gsize band = 0; band < self->bands; band++)
    for (gsize j = 0, end = get_band_start (self, band + 1); j < end; j++)
      self->w[j] += self->products[band * self->order + j];
  for (gsize j = 0; j < self->m; j++)
    dot += self->w[j] * v[j];
  for (gsize j = 0; j < self->m; j++)
    {
      self->w[j] = tau * (self->w[j] - tau * dot / 2 * v[j]);
      self->u[j] = v[j];
    }
}

static gboolean
reduce (Solver *self, GError **error)
{
  for (gsize m = self->order; m-- > 0;)
    {
      double *row = self->matrix + m * self->order;
      const gsize cells = m * m / 2;

      for (gsize j = 0; j <= m; j++)
        row[j] -= self->u[m] * self->w[j] + self->w[m] * self->u[j];
      self->diagonal[m] = row[m];
      if (m == 0)
        break;

      make_reflection (self, m);
      self->m = m;
      self->bands = CLAMP (cells / FEWEST_BAND_CELLS, 1, MOST_BANDS);
      if (!run_pass (self, cells, error))
        return FALSE;
      note_debt (self);
    }
  return TRUE;
}

/* `group` is [order][GROUP], and `dots` its products with reflection m. Leaves there those with the
 * next one, so that a reflection takes one pass. */
ASSAY_BODY void
reflect_group_body (const Solver *self, gsize m, double *restrict group, double *restrict dots)
{
  const double *v = self->matrix + m * self->order;
  const double *next = m + 1 < self->order ? v + self->order : v;
  Lanes steps[GROUP / LANES], sums[GROUP / LANES];

  for (gsize q = 0; q < GROUP / LANES; q++)
    {
      steps[q] = self->taus[m] * AT (dots + q * LANES);
      sums[q] = AT (group + m * GROUP + q * LANES);
    }
  for (gsize i = 0; i < m; i++)
#pragma GCC unroll 4
    for (gsize q = 0; q < GROUP / LANES; q++)
      {
        const Lanes cells = AT (group + i * GROUP + q * LANES) - v[i] * steps[q];

        AT (group + i * GROUP + q * LANES) = cells;
        sums[q] += next[i] * cells;
      }
  for (gsize q = 0; q < GROUP / LANES; q++)
    AT (dots + q * LANES) = sums[q];
}

ASSAY_AVX2 static void
reflect_group_avx2 (const Solver *self, gsize m, double *group, double *dots)
{
  reflect_group_body (self, m, group, dots);
}

static gboolean
bring_back (gpointer data, gsize index, guint thread, GError **error)
{
  const Solver *self = data;
  const gsize order = self->order, count = MIN (GROUP, self->k - index * GROUP);
  double *vectors = self->vectors + index * GROUP * order, dots[GROUP] = { 0 };
  g_autofree double *room = assay_new (double, (order + 1) * GROUP, _ ("working space"), error);

  if (room == NULL)
    return FALSE;

  double *group = room + -(guintptr) room % 64 / sizeof *room;

  for (gsize i = 0; i < order; i++)
    for (gsize c = 0; c < count; c++)
      group[i * GROUP + c] = vectors[c * order + i];
  for (gsize m = 0; m < order; m++)
    {
      if (!assay_job_check (self->job, error))
        return FALSE;
      if (self->avx2)
        reflect_group_avx2 (self, m, group, dots);
      else
        reflect_group_body (self, m, group, dots);
    }
  for (gsize i = 0; i < order; i++)
    for (gsize c = 0; c < count; c++)
      vectors[c * order + i] = group[i * GROUP + c];
  return TRUE;
}

static double
estimate_bringing_back (gsize order, gsize k)
{
  return CELL_WORK / 4 * (double) order * (double) order * (double) k;
}

double
pca_eigen_estimate (gsize order, gsize k)
{
  return CELL_WORK * pow ((double) order, 3) / 6 + pca_tridiagonal_estimate (order, k)
         + estimate_bringing_back (order, k);
}

double *
pca_eigen_solve (AssayJob *job, double *matrix, gsize order, gsize k, double *values,
                 GError **error)
{
  g_autofree double *room =
      assay_new (double, (5 + MOST_BANDS) * order, _ ("working space"), error);
  if (room == NULL)
    return NULL;

  Solver self = {
    job,
    order,
    assay_devices_get_simd () >= ASSAY_SIMD_AVX2,
    .matrix = matrix,
    .taus = room,
    .diagonal = room + order,
    .beside = room + 2 * order,
    .u = room + 3 * order,
    .w = room + 4 * order,
    .products = room + 5 * order,
    .k = k,
  };

  if (!reduce (&self, error))
    return NULL;

  g_autofree double *vectors =
      pca_tridiagonal_solve (job, self.diagonal, self.beside, order, k, values, error);

  self.vectors = vectors;
  if (vectors == NULL
      || !assay_job_for_each (job, assay_divide_up (k, GROUP), estimate_bringing_back (order, k),
                              bring_back, &self, error))
    return NULL;
  return g_steal_pointer (&vectors);
}
