#include "mining/cluster/gpu-plan.h"

#include "base/shared.h"
#include "engine/gpu.h"
#include "mining/cluster/draws.h"
#include "mining/cluster/gpu-kernels.h"

/* A slab's rows are read column by column. It is small enough for the cache of a table that is
 * still in its file, and large enough for long reads. */
#define SLAB_BYTES ((gsize) 4 << 20)

/* A tile is one of the engine's stages if it can be: a short copy is mostly latency. */
#define MOST_TILE_BYTES ASSAY_STAGE_BYTES
#define LEAST_TILE_BYTES ((gsize) 4 << 20)

#define MOST_TABLE_BYTES ((gsize) 256 << 20)
#define MOST_OUTPUT_ROWS ((gsize) 1 << 24)

static gsize
get_output_row_size (const ClusterPlan *self, const ClusterPass *pass)
{
  return sizeof (guint32) + sizeof (double)
         + (self->keeps_halves ? 0 : cluster_row_halves_size (pass->frame.d));
}

static gsize
size_table (const ClusterPlan *self, const ClusterPass *pass)
{
  const ClusterRequest *request = &pass->problem->request;
  const gsize group = self->wave * cluster_fuzzy_table_size (request->k_last);

  if (request->method != CLUSTER_FUZZY)
    return 0;
  return CLAMP (self->table_room, group, group * assay_divide_up (self->share, CLUSTER_GROUP));
}

/* Sets the sizes, and gives their sum. */
static guint64
measure (ClusterPlan *self, const ClusterPass *pass)
{
  const gsize row_size = pass->frame.d * sizeof (double), k = pass->problem->request.k_last;
  guint64 total = 0;

  self->sizes[CLUSTER_BUFFER_RESIDENT] = self->resident_rows * row_size;
  self->sizes[CLUSTER_BUFFER_TILE] = self->tile_rows * row_size;
  self->sizes[CLUSTER_BUFFER_ROW_HALVES] =
      (self->keeps_halves ? self->resident_rows : self->output_rows)
      * cluster_row_halves_size (pass->frame.d);
  self->sizes[CLUSTER_BUFFER_CENTRE_HALVES] =
      self->wave * 2 * cluster_centre_halves_size (k + cluster_count_trials (k), pass->frame.d);
  self->sizes[CLUSTER_BUFFER_TABLE] = size_table (self, pass);
  self->sizes[CLUSTER_BUFFER_STATE] =
      self->tile_rows > 0 ? 0 : self->wave * self->share * pass->state_size;
  self->sizes[CLUSTER_BUFFER_INPUTS] = cluster_pass_size_inputs (pass, self->wave);
  self->sizes[CLUSTER_BUFFER_SUMS] = cluster_pass_size_sums (pass, self->wave);
  self->sizes[CLUSTER_BUFFER_LABELS] = self->output_rows * sizeof (guint32);
  self->sizes[CLUSTER_BUFFER_DISTANCES] = self->output_rows * sizeof (double);
  for (gsize i = 0; i < CLUSTER_N_BUFFERS; i++)
    total += self->sizes[i];
  return total;
}

static guint64
get_room (ClusterPlan *self, const ClusterPass *pass, guint64 budget)
{
  const guint64 used = measure (self, pass);

  return used < budget ? budget - used : 0;
}

static void
fit_wave (ClusterPlan *self, const ClusterPass *pass, guint64 budget)
{
  for (self->wave = pass->wave; measure (self, pass) > budget && self->wave > 1;)
    self->wave--;
}

/* Equal slabs, so that the last is not mostly padding. */
static void
cut_slabs (ClusterPlan *self, const ClusterPass *pass, gsize rows)
{
  const gsize most = assay_tiny_pieces () ? 0 : SLAB_BYTES / sizeof (double) / pass->frame.d;
  const gsize slabs = assay_divide_up (rows, MAX (most / CLUSTER_GROUP, 1) * CLUSTER_GROUP);

  self->slab_rows = self->output_rows =
      assay_round_up (assay_divide_up (rows, slabs), CLUSTER_GROUP);
}

static ClusterPlan
share_rows (const ClusterPass *pass, gsize lanes, gsize grain, guint64 budget)
{
  const gsize n = pass->problem->rows->n,
              share = assay_round_up (assay_divide_up (n, lanes), grain);

  return (ClusterPlan){ .lanes = assay_divide_up (n, share),
                        .share = share,
                        .table_room = MIN (budget / 16, MOST_TABLE_BYTES) };
}

static gboolean
plan_resident (ClusterPlan *self, const ClusterPass *pass, guint64 budget)
{
  cut_slabs (self, pass, self->share);
  self->resident_rows = assay_round_up (self->share, self->slab_rows);
  fit_wave (self, pass, budget);

  self->keeps_halves = TRUE;
  if (measure (self, pass) > budget)
    self->keeps_halves = FALSE;

  const gsize spare = get_room (self, pass, budget) / get_output_row_size (self, pass);
  const gsize wanted = MIN (self->resident_rows - self->slab_rows, MOST_OUTPUT_ROWS);

  if (!assay_tiny_pieces ())
    self->output_rows += MIN (spare, wanted) / self->slab_rows * self->slab_rows;
  return measure (self, pass) <= budget;
}

/* The runs come first, since each that joins a wave saves whole passes. */
static void
plan_streamed (ClusterPlan *self, const ClusterPass *pass, guint64 budget)
{
  const gsize row_size = pass->frame.d * sizeof (double);

  self->slab_rows = self->tile_rows = self->output_rows = CLUSTER_GROUP;

  fit_wave (self, pass, budget / 4 * 3);

  const guint64 room = get_room (self, pass, budget);
  const gsize bytes = MIN (CLAMP (room / 4, LEAST_TILE_BYTES, MOST_TILE_BYTES), room);
  const gsize groups = 1 + bytes / (row_size + get_output_row_size (self, pass)) / CLUSTER_GROUP;
  const gsize rows = MIN (groups * CLUSTER_GROUP, self->share);

  cut_slabs (self, pass, rows);
  self->tile_rows = self->output_rows = rows / self->slab_rows * self->slab_rows;

  const gsize spare = get_room (self, pass, budget) / row_size;

  self->resident_rows = MIN (spare, self->share) / self->slab_rows * self->slab_rows;
  measure (self, pass);
}

ClusterPlan
cluster_plan (const ClusterPass *pass, gsize gpus, gsize lanes, guint64 budget)
{
  /* A lone lane needs no thread, which keeps short passes quick. */
  ClusterPlan self = share_rows (pass, gpus, cluster_get_grain (&pass->problem->request), budget);

  if (plan_resident (&self, pass, budget))
    return self;
  self = share_rows (pass, lanes, CLUSTER_GROUP, budget);
  if (plan_resident (&self, pass, budget))
    return self;
  self = share_rows (pass, lanes, CLUSTER_GROUP, budget);
  plan_streamed (&self, pass, budget);
  return self;
}
