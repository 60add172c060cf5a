/* The normalisers of a catalogue, whole and without each patch. They are the coefficients of the
 * product of (1 + w·t) over its rows. Multiplying that out subtracts nothing, where (S1² − S2)/2
 * would lose every digit to one large weight. Long doubles cover weights of both signs. */
#include <math.h>

#include "engine/round.h"
#include "study.h"

typedef struct
{
  long double first, second, third;
  double absolute;
  guint64 rows;
} Product;

typedef struct
{
  const CorrelationCatalogue *points;
  guint n_groups;
  Product *groups; /* One for each patch, or one for all. */
} Scales;

static Product
multiply (Product a, Product b)
{
  return (Product){ a.first + b.first, a.second + a.first * b.first + b.second,
                    a.third + a.second * b.first + a.first * b.second + b.third,
                    a.absolute + b.absolute, a.rows + b.rows };
}

static Product
of_unit_weights (guint64 rows)
{
  const long double n = rows;

  return (Product){ n, n * (n - 1) / 2, n * (n - 1) * (n - 2) / 6, (double) rows, rows };
}

static Product
of_weights (const double *weights, gsize n)
{
  Product product = { .rows = n };

  for (gsize i = 0; i < n; i++)
    {
      product.third += product.second * weights[i];
      product.second += product.first * weights[i];
      product.first += weights[i];
      product.absolute += fabs (weights[i]);
    }
  return product;
}

static gboolean
weigh_block (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Scales *self = data;
  const guint32 *patches = self->points->patches;
  const double *weights = self->points->weights;
  const gsize first = piece->first * BLOCK_ROWS;
  const gsize end = get_block_end (piece->first, self->points->n);
  Product *groups = piece->partials;

  for (guint g = 0; g < self->n_groups; g++)
    groups[g] = (Product){ 0 };
  if (patches == NULL)
    groups[0] = of_weights (weights + first, end - first);
  else if (weights != NULL)
    for (gsize i = first; i < end; i++)
      groups[patches[i]] = multiply (groups[patches[i]], of_weights (weights + i, 1));
  else
    {
      for (gsize i = first; i < end; i++)
        groups[patches[i]].rows++;
      for (guint g = 0; g < self->n_groups; g++)
        groups[g] = of_unit_weights (groups[g].rows);
    }
  return TRUE;
}

static gboolean
merge_block (gpointer data, gsize block, gconstpointer partial, GError **error)
{
  const Scales *self = data;

  for (guint g = 0; g < self->n_groups; g++)
    self->groups[g] = multiply (self->groups[g], ((const Product *) partial)[g]);
  return TRUE;
}

static Norms
make_norms (Product product, Normalization normalization)
{
  const long double sum = product.first;

  if (normalization == NORMALIZATION_RATIO)
    return (Norms){ { 1, (double) sum, (double) (sum * sum / 2), (double) (sum * sum * sum / 6) } };
  return (Norms){ { 1, (double) sum, (double) product.second, (double) product.third } };
}

gboolean
weighing_init (Weighing *self, const Catalogue *catalogue, const Study *study, GError **error)
{
  const guint n = MAX (study->n_patches, 1);
  g_autofree Product *groups = g_new0 (Product, n), *after = g_new0 (Product, n + 1);
  Product before = { 0 };
  const AssayRound round = { .units = count_blocks (catalogue->n),
                             .on_cpu = weigh_block,
                             .merge = merge_block,
                             .partial_size = n * sizeof (Product),
                             .data = &(Scales){ &catalogue->points, n, groups } };

  if (catalogue->points.weights == NULL && study->n_patches == 0)
    groups[0] = of_unit_weights (catalogue->n);
  else if (!assay_job_run_round (study->job, &round, error))
    return FALSE;

  for (guint g = n; g-- > 0;)
    after[g] = multiply (groups[g], after[g + 1]);
  self->whole = make_norms (after[0], study->params->normalization);
  self->absolute = after[0].absolute;
  self->without = g_new (Norms, n);
  self->sizes = g_new (guint64, n);
  for (guint g = 0; g < n; g++)
    {
      self->without[g] = make_norms (multiply (before, after[g + 1]), study->params->normalization);
      self->sizes[g] = groups[g].rows;
      before = multiply (before, groups[g]);
    }
  return TRUE;
}

void
weighing_clear (Weighing *self)
{
  g_clear_pointer (&self->without, g_free);
  g_clear_pointer (&self->sizes, g_free);
}
