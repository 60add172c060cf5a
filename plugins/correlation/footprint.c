/* Whether one catalogue stays within another's footprint, judged from samples. A sample of the
 * other makes a net, and its widest mesh sets what "far" means, so no scale is assumed. */
#include "base/random.h"
#include "base/shared.h"
#include "catalogue.h"

#define NET_POINTS 4096
#define MESHES_MEASURED 256
#define TESTED_POINTS 8192
#define TESTED_IN_A_PIECE 256

/* In widest meshes. */
#define REACH 2.5

/* So few strays could be on an island that the net missed, so they are held against every row. */
#define FEW_STRAYS 32

#define SAMPLE_SEED 0x5a3b1e

typedef struct
{
  double x[NET_POINTS], y[NET_POINTS], z[NET_POINTS];
  CorrelationCatalogue net;
  double meshes[MESHES_MEASURED]; /* These and `reach` are squared chords. */
  double reach;

  const CorrelationCatalogue *tested, *other;
  gsize n_tested;
  guint8 is_far[TESTED_POINTS];
} Footprint;

/* The k-th row of a sample of `n`: one from each equal stretch, so that none comes twice. */
static gsize
pick (gsize k, gsize n, gsize rows)
{
  const gsize first = k * rows / n, end = (k + 1) * rows / n;

  return first + assay_random (SAMPLE_SEED, k) % MAX (end - first, 1);
}

static inline double
measure (const CorrelationCatalogue *a, gsize i, const CorrelationCatalogue *b, gsize j)
{
  const double dx = a->x[i] - b->x[j], dy = a->y[i] - b->y[j], dz = a->z[i] - b->z[j];

  return dx * dx + dy * dy + dz * dz;
}

static gboolean
measure_mesh (gpointer data, gsize k, guint thread, GError **error)
{
  Footprint *self = data;
  const gsize i = pick (k, MIN (MESHES_MEASURED, self->net.n), self->net.n);
  double nearest = INFINITY;

  for (gsize j = 0; j < self->net.n; j++)
    {
      const double distance = measure (&self->net, i, &self->net, j);

      if (distance < nearest && distance > 0)
        nearest = distance;
    }
  self->meshes[k] = isfinite (nearest) ? nearest : 0;
  return TRUE;
}

static gboolean
is_far (const Footprint *self, gsize k, const CorrelationCatalogue *from, gsize first, gsize end)
{
  const gsize i = pick (k, self->n_tested, self->tested->n);

  for (gsize j = first; j < end; j++)
    if (measure (self->tested, i, from, j) <= self->reach)
      return FALSE;
  return TRUE;
}

static gboolean
test_piece (gpointer data, gsize piece, guint thread, GError **error)
{
  Footprint *self = data;
  const gsize end = MIN ((piece + 1) * TESTED_IN_A_PIECE, self->n_tested);

  for (gsize k = piece * TESTED_IN_A_PIECE; k < end; k++)
    self->is_far[k] = is_far (self, k, &self->net, 0, self->net.n);
  return TRUE;
}

static gboolean
cast_net (Footprint *self, AssayJob *job, GError **error)
{
  const CorrelationCatalogue *other = self->other;
  const gsize n = MIN (other->n, NET_POINTS);

  /* The points are shuffled, so that a near one comes early even if the file is sorted. */
  self->net = (CorrelationCatalogue){ n, self->x, self->y, self->z };
  for (gsize k = 0; k < n; k++)
    {
      const gsize row = pick (k, n, other->n), place = assay_random (SAMPLE_SEED + 1, k) % (k + 1);

      self->x[k] = self->x[place], self->y[k] = self->y[place], self->z[k] = self->z[place];
      self->x[place] = other->x[row], self->y[place] = other->y[row];
      self->z[place] = other->z[row];
    }
  if (!assay_job_for_each (job, MIN (MESHES_MEASURED, n), 0, measure_mesh, self, error))
    return FALSE;
  for (gsize k = 0; k < MESHES_MEASURED; k++)
    self->reach = MAX (self->reach, REACH * REACH * self->meshes[k]);
  return TRUE;
}

static gboolean
confirm_strays (Footprint *self, const AssayJob *job, GError **error)
{
  for (gsize k = 0; k < self->n_tested; k++)
    for (gsize block = 0; self->is_far[k] && block < count_blocks (self->other->n); block++)
      {
        if (!assay_job_check (job, error))
          return FALSE;
        self->is_far[k] = is_far (self, k, self->other, block * BLOCK_ROWS,
                                  get_block_end (block, self->other->n));
      }
  return TRUE;
}

static gsize
count_far (const Footprint *self)
{
  gsize n = 0;

  for (gsize k = 0; k < self->n_tested; k++)
    n += self->is_far[k];
  return n;
}

gboolean
footprint_find_share_outside (const Catalogue *self, const Catalogue *other, AssayJob *job,
                              double *share, GError **error)
{
  g_autofree Footprint *footprint = g_new0 (Footprint, 1);

  footprint->tested = &self->points;
  footprint->other = &other->points;
  footprint->n_tested = MIN (self->n, TESTED_POINTS);
  if (!cast_net (footprint, job, error)
      || !assay_job_for_each (job, assay_divide_up (footprint->n_tested, TESTED_IN_A_PIECE), 0,
                              test_piece, footprint, error)
      || (count_far (footprint) <= FEW_STRAYS && !confirm_strays (footprint, job, error)))
    return FALSE;
  *share = (double) count_far (footprint) / (double) footprint->n_tested;
  return TRUE;
}
