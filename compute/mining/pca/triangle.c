#include "mining/pca/triangle.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/fold.h"

typedef struct
{
  double value, lost; /* What rounding took from it. */
} Sum;

struct PcaTriangle
{
  AssayJob *job;
  gsize order, cells;
  Sum *sums; /* With room for order² doubles, since they become the square. */

  /* Each slab's terms, which wait for the sums of the ranks before this one. */
  double *waiting;
  gsize n_waiting;
};

PcaTriangle *
pca_triangle_new (AssayJob *job, gsize order, gsize slabs, GError **error)
{
  const char *what = _ ("the covariances");
  g_autoptr (PcaTriangle) self = g_new (PcaTriangle, 1);

  *self = (PcaTriangle){ job, order, pca_triangle_count_cells (order),
                         .n_waiting = assay_job_get_rank (job) > 0 ? slabs : 0 };
  if ((self->sums = assay_new (Sum, self->cells, what, error)) == NULL
      || (self->waiting = assay_new (double, self->n_waiting * self->cells, what, error)) == NULL)
    return NULL;
  return g_steal_pointer (&self);
}

void
pca_triangle_free (PcaTriangle *self)
{
  g_free (self->waiting);
  g_free (self->sums);
  g_free (self);
}

static void
add_compensated (const double *restrict terms, gsize n, Sum *restrict sums)
{
  for (gsize j = 0; j < n; j++)
    {
      const double sum = sums[j].value + terms[j], taken = sum - sums[j].value;

      sums[j].lost += (sums[j].value - (sum - taken)) + (terms[j] - taken);
      sums[j].value = sum;
    }
}

void
pca_triangle_add (PcaTriangle *self, gsize slab, gsize row, gsize first, const double *terms,
                  gsize n)
{
  const gsize at = pca_triangle_count_cells (row) + first;

  if (self->n_waiting > 0)
    memcpy (self->waiting + slab * self->cells + at, terms, n * sizeof *terms);
  else
    add_compensated (terms, n, self->sums + at);
}

static gboolean
add_waiting (gpointer data, gsize first, gsize count, GError **error)
{
  const PcaTriangle *self = data;

  for (gsize slab = 0; slab < self->n_waiting; slab++)
    {
      if (!assay_job_check (self->job, error))
        return FALSE;
      add_compensated (self->waiting + slab * self->cells + first, count, self->sums + first);
    }
  return TRUE;
}

/* In place: the sums are rounded towards the front, and then the rows are moved apart. */
double *
pca_triangle_finish (PcaTriangle *self, GError **error)
{
  if (!assay_job_fold (self->job, self->sums, self->cells, sizeof (Sum), add_waiting, self, error))
    return NULL;

  double *square = (double *) g_steal_pointer (&self->sums);

  for (gsize i = 0; i < self->cells; i++)
    square[i] = square[2 * i] + square[2 * i + 1];
  for (gsize row = self->order; row-- > 0;)
    {
      double *cells = square + row * self->order;

      memmove (cells, square + pca_triangle_count_cells (row), (row + 1) * sizeof *cells);
      memset (cells + row + 1, 0, (self->order - row - 1) * sizeof *cells);
    }
  return square;
}
