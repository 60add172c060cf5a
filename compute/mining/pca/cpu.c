/* A step of each operand is centred and packed into strips, which stay in the cache while a block
 * of sums at a time runs over them in registers. A BLAS promises no order of the sums, and so could
 * not match the GPU. */
#include "mining/pca/cpu.h"

#include <math.h>
#include <string.h>

#include "base/shared.h"
#include "mining/pca/cpu-kernels.h"
#include "mining/pca/sums.h"

/* A step should fill part of the second-level cache, and read each column a page at a time. */
#define PANEL_CELLS 32768

/* Cell (t, i) is at cells[i / PCA_STRIP * strip_size + t * PCA_STRIP + i % PCA_STRIP]. */
typedef struct
{
  double *cells;
  gsize strip_size;
} Panel;

typedef struct
{
  const PcaTile *tile;
  gboolean diagonal;
  PcaKernels kernels;
  Panel a, b;
  double *sums;
  gsize stride;
  double *room; /* For lines that must be read first. */
} Work;

/* Zeros stand for the lines beyond `wanted`. */
static gboolean
fetch_lines (const Work *self, const PcaOperand *operand, PcaRange wanted, PcaRange cells,
             PcaLines *lines, GError **error)
{
  static const double zeros[PCA_WIDEST_SIDE];

  for (gsize i = 0; i < PCA_STRIP; i++)
    {
      double *room = self->room + i * cells.count;
      const gboolean exists = i < wanted.count;

      lines->centres[i] = exists ? pca_operand_get_centre (operand, wanted.first + i) : 0;
      lines->cells[i] =
          exists ? pca_operand_fetch (operand, wanted.first + i, cells, room, error) : zeros;
      if (lines->cells[i] == NULL)
        return FALSE;
    }
  return TRUE;
}

static gboolean
pack_along (const Work *self, const PcaOperand *operand, PcaRange depth, PcaRange width,
            Panel panel, GError **error)
{
  for (gsize i = 0; i < width.count; i += PCA_STRIP, panel.cells += panel.strip_size)
    {
      PcaLines lines;

      if (!fetch_lines (self, operand, (PcaRange){ width.first + i, width.count - i }, depth,
                        &lines, error))
        return FALSE;
      self->kernels.interleave (lines.cells, lines.centres, depth.count, panel.cells);
    }
  return TRUE;
}

/* Several lines at once, since one alone is read at a fraction of the memory's speed. */
static gboolean
pack_across (const Work *self, const PcaOperand *operand, PcaRange depth, PcaRange width,
             Panel panel, GError **error)
{
  for (gsize t = 0; t < depth.count; t += PCA_STRIP)
    {
      PcaLines lines;

      if (!fetch_lines (self, operand, (PcaRange){ depth.first + t, depth.count - t }, width,
                        &lines, error))
        return FALSE;
      self->kernels.deal (&lines, width.count, panel.cells + t * PCA_STRIP, panel.strip_size);
    }
  return TRUE;
}

static gboolean
pack (const Work *self, const PcaOperand *operand, PcaRange depth, PcaRange width, Panel panel,
      GError **error)
{
  return (operand->across ? pack_across : pack_along) (self, operand, depth, width, panel, error);
}

static const double *
locate (Panel panel, gsize t, gsize i)
{
  return panel.cells + i / PCA_STRIP * panel.strip_size + t * PCA_STRIP + i % PCA_STRIP;
}

/* The next step of a tile on the diagonal, which its chains fetch while they do this one. Memory
 * and arithmetic would otherwise take turns. */
typedef struct
{
  const PcaOperand *operand;
  PcaRange lines, cells;
  gsize pace, done; /* Of the first line. */
} Forecast;

static Forecast
forecast_step (const Work *self, PcaRange next)
{
  const PcaTile *tile = self->tile;
  const gsize strips = assay_divide_up (tile->of_a.count, PCA_STRIP);
  const gsize chains = strips * (strips + 1) / 2 * (PCA_STRIP / self->kernels.height);
  Forecast forecast = { tile->a, tile->of_a, next, 1 };

  if (!self->diagonal || tile->a->across || next.count == 0)
    forecast.lines.count = 0;
  while (forecast.pace * chains < tile->of_a.count && forecast.pace * PCA_CHAIN < next.count)
    forecast.pace *= 2;
  return forecast;
}

static PcaAhead
take_ahead (Forecast *self, const double *otherwise)
{
  const double *line =
      self->lines.count > 0
          ? mining_rows_locate (self->operand->rows, self->lines.first, self->cells.first)
          : NULL;

  if (line == NULL)
    return (PcaAhead){ otherwise };

  const PcaAhead ahead = { line + self->done, self->pace };

  self->done += self->pace * PCA_CHAIN;
  if (self->done >= self->cells.count)
    {
      self->lines = (PcaRange){ self->lines.first + 1, self->lines.count - 1 };
      self->done = 0;
    }
  return ahead;
}

static void
add_step (const Work *self, gsize depth, Forecast forecast)
{
  for (gsize t = 0; t < depth; t += PCA_CHAIN)
    for (gsize j = 0; j < self->tile->of_b.count; j += PCA_STRIP)
      for (gsize i = self->diagonal ? j : 0; i < self->tile->of_a.count; i += self->kernels.height)
        self->kernels.add_chain (locate (self->a, t, i), locate (self->b, t, j),
                                 MIN (PCA_CHAIN, depth - t), self->sums + i * self->stride + j,
                                 self->stride, take_ahead (&forecast, self->sums));
}

static gboolean
prepare_blend (const Work *self, gsize first, PcaBlend *blend, GError **error)
{
  const PcaTile *tile = self->tile;
  const gsize end = tile->depth.first + tile->depth.count;

  blend->depth = MIN (PCA_STRIP, end - first);
  if (!fetch_lines (self, tile->b, (PcaRange){ first, blend->depth }, tile->of_b, &blend->lines,
                    error))
    return FALSE;
  for (gsize t = 0; t < blend->depth; t++)
    {
      /* After the last lines come the first of the next tile. */
      const gsize next = first + t + PCA_STRIP, following = tile->of_b.first + tile->of_b.count;
      const double *ahead = next < end ? mining_rows_locate (tile->b->rows, next, tile->of_b.first)
                                       : mining_rows_locate (tile->b->rows, t, following);

      blend->ahead[t] = ahead != NULL ? ahead : blend->lines.cells[t];
      for (gsize s = 0; s < blend->n_sums; s++)
        blend->weights[t][s] =
            tile->a->vectors[(tile->of_a.first + s) * tile->a->depth + first + t];
    }
  return TRUE;
}

/* For so few vectors, packing the rows would take longer than projecting them. */
static gboolean
project_unpacked (const Work *self, AssayWorker *worker, GError **error)
{
  const PcaRange depth = self->tile->depth;
  const gsize width = self->tile->of_b.count, stride = self->stride;
  double *const chains = self->sums + PCA_FEW * stride;
  PcaBlend blend = { .n_sums = self->tile->of_a.count };

  for (gsize done = 0; done < depth.count;)
    {
      if (!prepare_blend (self, depth.first + done, &blend, error))
        return FALSE;
      self->kernels.blend (&blend, width, chains, stride);
      done += blend.depth;
      if (done % PCA_CHAIN != 0 && done < depth.count)
        continue;
      for (gsize i = 0; i < blend.n_sums * stride; i++)
        {
          self->sums[i] += chains[i];
          chains[i] = 0;
        }
      if (!assay_worker_check (worker, error))
        return FALSE;
    }
  return TRUE;
}

G_STATIC_ASSERT (2 * PCA_FEW <= PCA_STRIP);

static gboolean
needs_no_packing (const Work *self)
{
  const PcaTile *tile = self->tile;

  return self->kernels.blend != NULL && tile->a->vectors != NULL && tile->b->across
         && tile->of_a.count <= PCA_FEW && tile->of_b.count % PCA_STRIP == 0;
}

static gboolean
lay_out (Work *self, AssayWorker *worker, gsize step, GError **error)
{
  const gsize a_strips = assay_divide_up (self->tile->of_a.count, PCA_STRIP);
  const gsize b_strips = assay_divide_up (self->tile->of_b.count, PCA_STRIP);
  const gsize depth = assay_round_up (MIN (step, self->tile->depth.count), PCA_STRIP);

  /* One line more, or the same row of every strip would fall into one set of the cache. */
  const gsize strip_size = (depth + 1) * PCA_STRIP;
  const gsize sums = a_strips * PCA_STRIP * self->stride;
  const gsize panels = (a_strips + b_strips) * strip_size;
  const gsize room = (gsize) PCA_STRIP * PCA_WIDEST_SIDE;

  self->sums = assay_worker_get_scratch (worker, (sums + panels + room) * sizeof (double), error);
  if (self->sums == NULL)
    return FALSE;

  memset (self->sums, 0, sums * sizeof (double));
  self->a = (Panel){ self->sums + sums, strip_size };
  self->b = (Panel){ self->a.cells + (self->diagonal ? 0 : a_strips * strip_size), strip_size };
  self->room = self->a.cells + panels;
  return TRUE;
}

const double *
pca_cpu_multiply (AssayWorker *worker, const PcaTile *tile, gsize stride, GError **error)
{
  const gsize fitting = PANEL_CELLS / MAX (tile->of_a.count, tile->of_b.count);
  const gsize step = CLAMP (fitting / PCA_CHAIN * PCA_CHAIN, PCA_CHAIN, PCA_WIDEST_SIDE);
  Work self = { tile, tile->a == tile->b && tile->of_a.first == tile->of_b.first,
                pca_kernels_choose (), .stride = stride };

  if (!lay_out (&self, worker, step, error))
    return NULL;
  if (needs_no_packing (&self))
    return project_unpacked (&self, worker, error) ? self.sums : NULL;

  for (gsize done = 0; done < tile->depth.count; done += step)
    {
      const PcaRange depth = { tile->depth.first + done, MIN (step, tile->depth.count - done) };
      const PcaRange next = { depth.first + depth.count,
                              MIN (step, tile->depth.count - done - depth.count) };

      if (!assay_worker_check (worker, error)
          || !pack (&self, tile->a, depth, tile->of_a, self.a, error)
          || (!self.diagonal && !pack (&self, tile->b, depth, tile->of_b, self.b, error)))
        return NULL;
      add_step (&self, depth.count, forecast_step (&self, next));
    }
  return self.sums;
}
