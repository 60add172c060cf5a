#include <float.h>

#include "correlation/cpu-work.h"
#include "engine/devices.h"

#define RANGES_PER_BIN 512

/* The most room for layers that a thread may ask for. Few cubes touch much of it. */
#define LAYER_BYTES ((gsize) 24 << 20)

static void
lookup_init (Lookup *self, const CorrelationRuler *ruler)
{
  const double *edges = ruler->edges;
  double least = DBL_MAX, greatest = 0;

  for (guint k = 0; k <= ruler->n; k++)
    {
      least = edges[k] > 0 ? MIN (least, edges[k]) : least;
      greatest = isfinite (edges[k]) ? edges[k] : greatest;
    }
  do
    {
      self->shift++;
      self->first = get_leading_bits (MIN (least, greatest), self->shift);
      self->last = get_leading_bits (greatest, self->shift) - self->first;
    }
  while ((guint) self->last > RANGES_PER_BIN * ruler->n);

  self->edges = edges;
  self->slots = g_new (guint16, self->last + 1);
  for (guint32 slot = 0, range = 0; slot <= ruler->n; slot++)
    {
      const guint32 with_edge = get_range (self, edges[slot]);

      while (range <= with_edge)
        self->slots[range++] = slot;
      self->slots[with_edge] |= HOLDS_EDGE;
    }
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
  if (task->corners == 2)
    lookup_init (&self->separation, &task->separation);
  else
    self->triangle_cells = list_triangle_cells (task->separation.n);
  if (task->dz.edges != NULL)
    lookup_init (&self->dz, &task->dz);
  return self;
}

void
correlation_cpu_free (CorrelationCpu *self)
{
  g_free (self->separation.slots);
  g_free (self->dz.slots);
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
                          const CorrelationUnit *units, const CorrelationSpan *spans, gsize n,
                          gpointer partials, GError **error)
{
  const CorrelationTask *task = self->task;
  const gsize size = correlation_partial_size (task);
  Work work = { self, task, .worker = worker };

  if (task->corners == 3)
    {
      work.room = assay_worker_get_scratch (
          worker, sizeof (Cube) + get_layer_bytes (task, self->cube_side), error);
      if (work.room == NULL)
        return FALSE;
    }

  for (gsize i = 0; i < n; i++)
    {
      const gsize first = spans[i].first, cells = spans[i].end - first;

      work.unit = &units[i];
      work.counts = (guint64 *) ((char *) partials + i * size);
      work.sums = (CorrelationSum *) (work.counts + task->cells);
      memset (work.counts + first, 0, cells * sizeof (guint64));
      if (task->weighted)
        memset (work.sums + first, 0, cells * sizeof (CorrelationSum));
      if (!do_unit (&work, error))
        return FALSE;
    }
  return TRUE;
}
