/* A tall table gives its loadings as the eigenvectors of the covariances. A wide one has the same
 * variances in the smaller Gram matrix of its rows. */
#include "mining/pca/pca.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "base/memory.h"
#include "base/shared.h"
#include "engine/fold.h"
#include "mining/pca/band.h"
#include "mining/pca/eigen.h"
#include "mining/pca/loadings.h"
#include "mining/pca/products.h"
#include "mining/pca/sums.h"
#include "mining/rows-shared.h"

/* With a mean this many deviations from 0, its rounding shows in the covariances. */
#define FAR_OFFSET 1e6

/* Beyond these, the sums of squares have overflowed or lost digits. */
#define LEAST_TRACE 1e-280
#define GREATEST_TRACE 1e300

#define BLOCK_ROWS 4096

/* In doubles. */
#define PAGE 512
#define HUGE_PAGE 262144

void
pca_free (Pca *self)
{
  for (gsize c = 0; c < self->k; c++)
    g_free (self->scores[c]);
  g_free (self->scores);
  g_free (self->variances);
  g_free (self->loadings);
  g_free (self->centre);
  g_free (self);
}

typedef struct
{
  double *const *scores;
  gsize n;
} Pages;

/* Fresh memory is quickest cleared by one thread for each huge page, all at once. */
static gboolean
touch_pages (gpointer data, gsize index, guint thread, GError **error)
{
  const Pages *self = data;
  const gsize each = assay_divide_up (self->n, HUGE_PAGE);
  const PcaRange rows = pca_cut (self->n, HUGE_PAGE, index % each);

  for (gsize i = 0; i < rows.count; i += PAGE)
    self->scores[index / each][rows.first + i] = 0;
  return TRUE;
}

static Pca *
pca_new (AssayJob *job, const MiningRows *rows, gsize k, GError **error)
{
  const char *what = _ ("the scores and loadings of so many --components");
  const gsize room = rows->n + (rows->n_parts > 1 ? PCA_SLAB : 0); /* For borrowed rows. */
  g_autoptr (Pca) self = g_new (Pca, 1);

  *self = (Pca){ rows->d, k, g_new0 (double, rows->d), .scores = g_new0 (double *, k) };
  if (!assay_memory_check ((double) (rows->n + rows->d) * (double) k * sizeof (double), what, error)
      || (self->loadings = assay_new (double, k * rows->d, what, error)) == NULL)
    return NULL;
  for (gsize c = 0; c < k; c++)
    if ((self->scores[c] = assay_alloc_uncleared (room, sizeof (double), what, error)) == NULL)
      return NULL;
  if (rows->n >= HUGE_PAGE
      && !assay_job_for_each (job, k * assay_divide_up (rows->n, HUGE_PAGE), 0, touch_pages,
                              &(Pages){ self->scores, rows->n }, error))
    return NULL;
  return g_steal_pointer (&self);
}

static gboolean
check_rows (const MiningRows *rows, GError **error)
{
  if (rows->n_constant == rows->d)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Every column is constant, so there are no components. Choose others "
                          "with --columns."));
  if (MIN (rows->total, rows->d) > PCA_MAX_ORDER)
    return assay_fail (
        error, ASSAY_ERROR_INPUT,
        _ ("The table has %s rows and %s columns, but one of the two must be at most "
           "%s. Choose fewer with --columns."),
        assay_format_count (rows->total).text, assay_format_count (rows->d).text,
        assay_format_count (PCA_MAX_ORDER).text);
  return TRUE;
}

/* The sums of the centred columns, which are not quite 0 because the centre is rounded. */
typedef struct
{
  const PcaProducts *products;
  GArray *columns; /* Those where it matters. */
  double *sums;
  gsize first; /* Of those in hand. */
} Remainders;

static gboolean
add_remainder (gpointer data, gsize index, guint thread, GError **error)
{
  const Remainders *self = data;
  const PcaOperand *m = &self->products->down;
  const gsize j = g_array_index (self->columns, gsize, self->first + index);
  double room[BLOCK_ROWS], sum = self->sums[self->first + index];

  for (gsize block = 0; block < assay_divide_up (m->depth, BLOCK_ROWS); block++)
    {
      const PcaRange cells = pca_cut (m->depth, BLOCK_ROWS, block);
      const double *values = pca_operand_fetch (m, j, cells, room, error);

      if (values == NULL || !assay_job_check (self->products->job, error))
        return FALSE;
      for (gsize i = 0; i < cells.count; i++)
        sum += values[i] - m->centre[j];
    }
  self->sums[self->first + index] = sum;
  return TRUE;
}

static gboolean
add_remainders (gpointer data, gsize first, gsize count, GError **error)
{
  Remainders *self = data;

  self->first = first;
  return assay_job_for_each (self->products->job, count, 0, add_remainder, self, error);
}

static gboolean
recentre_covariances (const PcaProducts *products, double *square, GError **error)
{
  const MiningRows *rows = products->down.rows;
  const gsize n = rows->total, d = rows->d;
  g_autoptr (GArray) far = g_array_new (FALSE, FALSE, sizeof (gsize));
  g_autofree double *sums = g_new0 (double, d);
  g_autofree double *means = g_new0 (double, d);

  for (gsize j = 0; j < d; j++)
    if (!rows->columns[j].constant
        && fabs (rows->columns[j].mean) >= FAR_OFFSET * rows->columns[j].sd)
      g_array_append_val (far, j);
  if (far->len > 0
      && !assay_job_fold (products->job, sums, far->len, sizeof *sums, add_remainders,
                          &(Remainders){ products, far, sums }, error))
    return FALSE;
  for (guint i = 0; i < far->len; i++)
    means[g_array_index (far, gsize, i)] = sums[i] / (double) n;
  for (gsize i = 0; i < d; i++)
    for (gsize j = 0; means[i] != 0 && j <= i; j++)
      square[i * d + j] -= (double) n * means[i] * means[j];
  return TRUE;
}

/* The same for a Gram matrix, whose rows and columns then add up to 0. */
static void
recentre_gram (double *square, gsize n)
{
  g_autofree double *means = g_new0 (double, n);
  double mean = 0;

  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j <= i; j++)
      {
        const double share = square[i * n + j] / (double) n;

        means[i] += share;
        means[j] += j < i ? share : 0;
      }
  for (gsize i = 0; i < n; i++)
    mean += means[i] / (double) n;
  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j <= i; j++)
      square[i * n + j] -= means[i] + means[j] - mean;
}

/* Fills in the variances, and gives the eigenvectors. */
static double *
decompose (Pca *self, AssayJob *job, double *square, gsize order, gsize n, GError **error)
{
  long double trace = 0;

  for (gsize i = 0; i < order; i++)
    trace += square[i * order + i];
  if (!(trace > LEAST_TRACE && trace < GREATEST_TRACE))
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                   _ ("The values are too large or too small for their squares to be added up. "
                      "Use --scale, or another unit."));
      return NULL;
    }

  const double unit = ldexp (1, ilogb ((double) trace));

  for (gsize i = 0; i < order; i++)
    for (gsize j = 0; j <= i; j++)
      square[i * order + j] *= 1 / unit;

  self->variances = g_new0 (double, self->k);
  double *vectors = pca_eigen_solve (job, square, order, self->k, self->variances, error);

  for (gsize c = 0; c < self->k; c++)
    self->variances[c] = self->variances[c] > 0 ? self->variances[c] * unit / (double) (n - 1) : 0;
  self->total_variance = (double) trace / (double) (n - 1);
  return vectors;
}

/* The products are of rows from mining_rows_deal(). */
static gboolean
project_dealt (Pca *self, PcaProducts *products, GError **error)
{
  const MiningRows *dealt = products->down.rows;
  g_autofree double **scores = g_new (double *, self->k);

  for (gsize c = 0; c < self->k; c++)
    scores[c] = self->scores[c] + dealt->skipped;
  if (!pca_products_project (products, self->loadings, scores, error))
    return FALSE;
  for (gsize c = 0; c < self->k; c++)
    if (!mining_rows_hand_back (dealt, products->job, self->scores[c], sizeof (double), error))
      return FALSE;
  return TRUE;
}

static gboolean
project_rows (Pca *self, AssayJob *job, const MiningRows *rows, GError **error)
{
  g_autoptr (MiningRows) dealt = mining_rows_deal (rows, job, 1, error);
  if (dealt == NULL)
    return FALSE;

  g_autoptr (PcaProducts) products =
      pca_products_new (job, dealt, self->centre, PCA_OF_ROWS_UNSQUARED, self->k);

  return project_dealt (self, products, error);
}

static double *
find_eigenvectors (Pca *self, PcaProducts *products, GError **error)
{
  const gsize order = products->down.width;
  g_autofree double *square = pca_products_square (products, error);

  if (square == NULL)
    return NULL;
  if (products->down.across)
    recentre_gram (square, order);
  else if (!recentre_covariances (products, square, error))
    return NULL;

  assay_job_rename_stage (products->job, _ ("Finding the components"));
  double *vectors =
      decompose (self, products->job, square, order, products->down.rows->total, error);

  assay_job_rename_stage (products->job, _ ("Projecting the rows"));
  return vectors;
}

static gboolean
fit_tall (Pca *self, AssayJob *job, const MiningRows *rows, GError **error)
{
  g_autoptr (MiningRows) dealt = mining_rows_deal (rows, job, PCA_SLAB, error);
  if (dealt == NULL)
    return FALSE;

  g_autoptr (PcaProducts) products =
      pca_products_new (job, dealt, self->centre, PCA_OF_ROWS, self->k);
  g_autofree double *vectors = find_eigenvectors (self, products, error);

  if (vectors == NULL)
    return FALSE;
  memcpy (self->loadings, vectors, self->k * self->d * sizeof *vectors);
  pca_loadings_set_signs (self->loadings, self->k, self->d);

  /* The same rows may still be on a GPU, but so few slabs would leave ranks idle. */
  if (dealt->n_parts > 1 && rows->total < (gsize) dealt->n_parts * PCA_SLAB)
    return project_rows (self, job, rows, error);
  return project_dealt (self, products, error);
}

/* Each rank finds the loadings of its band and has 0 for the others, so a sum carries their bits.
 */
static gboolean
find_wide_loadings (Pca *self, AssayJob *job, const MiningRows *rows, GError **error)
{
  g_autoptr (PcaBand) band = pca_band_new (job, rows, error);
  if (band == NULL)
    return FALSE;

  g_autoptr (PcaProducts) products =
      pca_products_new (job, &band->rows, self->centre + band->first, PCA_OF_COLUMNS, self->k);
  g_autofree double *vectors = find_eigenvectors (self, products, error);
  g_autofree double **loadings = g_new (double *, self->k);

  for (gsize c = 0; c < self->k; c++)
    loadings[c] = self->loadings + c * self->d + band->first;
  return vectors != NULL && pca_products_project (products, vectors, loadings, error)
         && assay_job_add_up (job, (gpointer) self->loadings, self->k * self->d, error);
}

static gboolean
fit_wide (Pca *self, AssayJob *job, const MiningRows *rows, GError **error)
{
  if (!find_wide_loadings (self, job, rows, error)
      || !pca_loadings_straighten (job, self->loadings, self->variances, self->k, self->d, error))
    return FALSE;
  pca_loadings_set_signs (self->loadings, self->k, self->d);
  return project_rows (self, job, rows, error);
}

Pca *
pca_fit (AssayJob *job, const MiningRows *rows, gsize k, GError **error)
{
  if (!check_rows (rows, error))
    return NULL;
  g_return_val_if_fail (k >= 1 && k < rows->total && k <= rows->d, NULL);

  g_autoptr (Pca) self = pca_new (job, rows, k, error);
  if (self == NULL)
    return NULL;

  for (gsize j = 0; j < rows->d; j++)
    self->centre[j] = mining_rows_get_mean (rows, j);
  assay_job_set_stage (job, _ ("Summing the covariances"),
                       pca_estimate_products (rows->total, rows->d, k) / assay_job_count_ranks (job)
                           + pca_eigen_estimate (MIN (rows->total, rows->d), k));
  if (!(rows->d > rows->total ? fit_wide : fit_tall) (self, job, rows, error))
    return NULL;
  return g_steal_pointer (&self);
}

Pca *
pca_apply (AssayJob *job, const MiningRows *rows, const double *centre,
           const double *const *loadings, gsize k, GError **error)
{
  g_autoptr (Pca) self = pca_new (job, rows, k, error);
  if (self == NULL)
    return NULL;

  memcpy (self->centre, centre, rows->d * sizeof *centre);
  for (gsize c = 0; c < k; c++)
    memcpy (self->loadings + c * rows->d, loadings[c], rows->d * sizeof *centre);
  assay_job_set_stage (job, _ ("Projecting the rows"),
                       (double) rows->total * (double) (rows->d * k) / assay_job_count_ranks (job));
  return project_rows (self, job, rows, error) ? g_steal_pointer (&self) : NULL;
}
