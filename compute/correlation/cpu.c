#include <float.h>

#include "correlation/cpu-work.h"
#include "engine/devices.h"

#define RANGES_PER_BIN 32

/* The most room for layers that a thread may ask for. Few cubes touch much of it. */
#define LAYER_BYTES ((gsize) 24 << 20)

static void
lookup_init (Lookup *self, const CorrelationRuler *ruler)
{
  double *edges = g_new (double, ruler->n + 2);
  double least = DBL_MAX, greatest = 0;

  for (guint k = 0; k <= ruler->n; k++)
    {
      edges[k] = ruler->edges[k];
      least = edges[k] > 0 ? MIN (least, edges[k]) : least;
      greatest = isfinite (edges[k]) ? edges[k] : greatest;
    }
  edges[ruler->n + 1] = INFINITY;
  self->edges = edges;

  do
    {
      self->shift++;
      self->first = get_leading_bits (MIN (least, greatest), self->shift);
      self->last = get_leading_bits (greatest, self->shift) - self->first;
    }
  while (self->last > (gint64) RANGES_PER_BIN * ruler->n);

  /* The first range also takes all smaller values. */
  self->slots = g_new (guint16, self->last + 1);
  for (gint64 range = 0, slot = edges[0] == 0; range <= self->last; range++)
    {
      while (range > 0 && get_leading_bits (edges[slot], self->shift) < self->first + range)
        slot++;
      self->slots[range] = slot;
    }
}

static void
lookup_clear (Lookup *self)
{
  g_free ((gpointer) self->edges);
  g_free (self->slots);
}

static guint16 *
list_triangle_cells (guint n)
{
  guint16 *cells = g_new (guint16, (gsize) n * n * n);

  for (guint i = 0; i < n * n * n; i++)
    cells[i] = correlation_sides_cell (n, i / n / n, i / n % n, i % n);
  return cells;
}

static gsize
get_layer_bytes (const CorrelationTask *task, gsize cube_side)
{
  return (3 * cube_side * cube_side * task->separation.n + 1) * sizeof (Layer);
}

CorrelationCpu *
correlation_cpu_new (const CorrelationTask *task)
{
  CorrelationCpu *self = g_new0 (CorrelationCpu, 1);

  self->task = task;
  self->has_avx2 = assay_devices_get_simd () >= ASSAY_SIMD_AVX2;
  self->cube_side =
      assay_tiny_pieces () || get_layer_bytes (task, TILE) > LAYER_BYTES ? TILE / 2 : TILE;
  lookup_init (&self->separation, &task->separation);
  if (task->corners == 3)
    self->triangle_cells = list_triangle_cells (task->separation.n);
  if (task->dz.edges != NULL)
    lookup_init (&self->dz, &task->dz);
  return self;
}

void
correlation_cpu_free (CorrelationCpu *self)
{
  lookup_clear (&self->separation);
  lookup_clear (&self->dz);
  g_free (self->triangle_cells);
  g_free (self);
}

static gboolean
do_unit (const Work *work, GError **error)
{
#ifdef __x86_64__
  if (work->cpu->has_avx2)
    return correlation_do_unit_avx2 (work, error);
#endif
  return correlation_do_unit_portable (work, error);
}

gboolean
correlation_cpu_do_units (const CorrelationCpu *self, AssayWorker *worker,
                          const CorrelationUnit *units, gsize n, gpointer partials, GError **error)
{
  const CorrelationTask *task = self->task;
  const gsize size = correlation_partial_size (task);
  const gsize room =
      task->corners == 3 ? sizeof (Cube) + get_layer_bytes (task, self->cube_side) : 0;
  Work work = { self, task, .worker = worker };

  work.room = assay_worker_get_scratch (worker, room + task->cells * sizeof (double), error);
  if (work.room == NULL)
    return FALSE;
  work.lost = (double *) ((char *) work.room + room);

  memset (partials, 0, n * size);
  for (gsize i = 0; i < n; i++)
    {
      work.unit = &units[i];
      work.counts = (guint64 *) ((char *) partials + i * size);
      work.sums = (double *) (work.counts + task->cells);
      if (task->weighted)
        memset (work.lost, 0, task->cells * sizeof (double));
      if (!do_unit (&work, error))
        return FALSE;
      for (gsize cell = 0; task->weighted && cell < task->cells; cell++)
        work.sums[cell] += work.lost[cell];
    }
  return TRUE;
}
