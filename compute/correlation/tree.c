#include "correlation/tree.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "correlation/buckets.h"
#include "correlation/split.h"
#include "engine/round.h"

/* Only a heap of duplicates makes a bucket so large that a split takes noticeable time. */
#define ROWS_BETWEEN_CHECKS 65536

/* One bucket, while it is sorted. */
typedef struct
{
  const CorrelationSort *sort;
  const CorrelationBucket *bucket;
  CorrelationPoint *points;
  double *weights;
  CorrelationKey *keys, *spare;
} Pile;

void
correlation_box_add (CorrelationBox *self, const CorrelationBox *other)
{
  for (guint axis = 0; axis < CORRELATION_AXES; axis++)
    {
      self->low[axis] = MIN (self->low[axis], other->low[axis]);
      self->high[axis] = MAX (self->high[axis], other->high[axis]);
    }
  self->n += other->n;
  if (self->patch != other->patch)
    self->patch = CORRELATION_MANY_PATCHES;
  if (self->exponent != other->exponent)
    self->exponent = CORRELATION_MANY_GRADES;
}

static void
add_node (CorrelationNode *self, const CorrelationNode *other)
{
  for (int k = 2; k >= 0; k--)
    {
      CorrelationTotal sum = correlation_total_add (self->weights[k], other->weights[k]);

      for (int own = 0; own < k; own++)
        sum = correlation_total_add (
            sum, correlation_total_multiply (self->weights[own], other->weights[k - 1 - own]));
      self->weights[k] = sum;
    }
  self->least_patch = MIN (self->least_patch, other->least_patch);
  self->greatest_patch = MAX (self->greatest_patch, other->greatest_patch);
  self->n_groups += other->n_groups;
  correlation_box_add (&self->box, &other->box);
}

static void
pick_up (const Pile *self)
{
  const CorrelationGroups *groups = &self->sort->tree->groups;

  for (gsize row = 0; row < self->bucket->n; row++)
    {
      const double *place = correlation_get_place (groups, self->bucket->first_group, row);
      const double redshift =
          self->sort->n_axes == CORRELATION_AXES ? place[3 * CORRELATION_TILE] : 0;

      self->points[row] = (CorrelationPoint){ { place[0], place[CORRELATION_TILE],
                                                place[2 * CORRELATION_TILE], redshift } };
      if (groups->weighted)
        self->weights[row] = place[(groups->columns - 1) * CORRELATION_TILE];
      self->keys[row] = row;
    }
}

/* Cuts fall between groups, and then between tiles. */
static gboolean
sort_rows (const Pile *self, AssayWorker *worker, gsize first, gsize n, GError **error)
{
  if (n <= CORRELATION_TILE)
    return TRUE;
  if (n > ROWS_BETWEEN_CHECKS && !assay_worker_check (worker, error))
    return FALSE;

  const gsize part = n > CORRELATION_GROUP ? CORRELATION_GROUP : CORRELATION_TILE;
  const gsize slabs = correlation_split_into_slabs (self->points, self->keys + first, self->spare,
                                                    n, part, self->sort->redshift_scale);

  for (gsize slab = 0; slab < slabs; slab++)
    {
      const gsize start = correlation_get_slab_start (n, part, slabs, slab);

      if (!sort_rows (self, worker, first + start,
                      correlation_get_slab_start (n, part, slabs, slab + 1) - start, error))
        return FALSE;
    }
  return TRUE;
}

static CorrelationBox
put_down_tile (const Pile *self, gsize first)
{
  const CorrelationGroups *groups = &self->sort->tree->groups;
  const guint32 n = MIN (CORRELATION_TILE, self->bucket->n - first);
  double *place = correlation_get_place (groups, self->bucket->first_group, first);
  CorrelationWeight *weights =
      (CorrelationWeight *) place + (groups->columns - 1) * CORRELATION_TILE;
  CorrelationPoint low = self->points[(guint32) self->keys[first]], high = low;
  CorrelationBox box = { .weight = groups->weighted ? 0 : n,
                         .n = n,
                         .patch = self->bucket->patch,
                         .exponent = self->bucket->exponent };

  for (guint32 i = 0; i < CORRELATION_TILE; i++)
    {
      const guint32 row = self->keys[first + (i < n ? i : 0)];
      const CorrelationPoint point = self->points[row];

      for (guint axis = 0; axis < CORRELATION_AXES; axis++)
        {
          low.at[axis] = MIN (low.at[axis], point.at[axis]);
          high.at[axis] = MAX (high.at[axis], point.at[axis]);
          if (axis < CORRELATION_REDSHIFT || axis < self->sort->n_axes)
            place[axis * CORRELATION_TILE + i] = point.at[axis];
        }
      if (groups->weighted)
        {
          weights[i] = i < n ? correlation_scale_weight (self->weights[row], box.exponent) : 0;
          box.weight += weights[i];
        }
    }
  memcpy (box.low, low.at, sizeof low.at);
  memcpy (box.high, high.at, sizeof high.at);
  return box;
}

static void
weigh_group (const CorrelationGroups *groups, const CorrelationGroup *group, CorrelationNode *node)
{
  const gint64 n = group->box.n;
  CorrelationProduct pairs = groups->weighted ? 0 : n * (n - 1) / 2;
  CorrelationSum triples = correlation_widen (pairs * (n - 2) / 3);
  CorrelationWeight before = 0;

  for (guint32 row = 0; groups->weighted && row < n; row++)
    {
      const CorrelationWeight weight = correlation_get_tile (groups, group, row / CORRELATION_TILE)
                                           .weights[row % CORRELATION_TILE];

      triples = correlation_add (triples, correlation_multiply_again (pairs, weight));
      pairs += correlation_multiply (before, weight);
      before += weight;
    }
  node->weights[0] = correlation_total_of (correlation_widen (group->box.weight));
  node->weights[1] = correlation_total_of (correlation_widen (pairs));
  node->weights[2] = correlation_total_of (triples);
}

static void
put_down_group (const Pile *self, gsize first)
{
  CorrelationTree *tree = self->sort->tree;
  const guint32 index = self->bucket->first_group + first / CORRELATION_GROUP;
  const gsize n = MIN (CORRELATION_GROUP, self->bucket->n - first);
  CorrelationGroup *group = correlation_get_group (&tree->groups, index);

  group->box = group->tiles[0] = put_down_tile (self, first);
  for (gsize i = 1; i * CORRELATION_TILE < n; i++)
    {
      group->tiles[i] = put_down_tile (self, first + i * CORRELATION_TILE);
      correlation_box_add (&group->box, &group->tiles[i]);
      group->box.weight += group->tiles[i].weight;
    }
  tree->nodes[index] = (CorrelationNode){ .box = group->box,
                                          .least_patch = group->box.patch,
                                          .greatest_patch = group->box.patch,
                                          .first_group = index,
                                          .n_groups = 1 };
  weigh_group (&tree->groups, group, &tree->nodes[index]);
}

static gboolean
sort_buckets (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const CorrelationSort *sort = data;
  Pile pile = { sort, &g_array_index (sort->buckets, CorrelationBucket, piece->first) };
  const gsize n = pile.bucket->n;

  /* Asking for the usual most spares growing the scratch bucket by bucket. */
  pile.points = assay_worker_get_scratch (
      worker,
      MAX (n, 16 * CORRELATION_GROUP)
          * (sizeof *pile.points + 3 * sizeof *pile.keys + sizeof (double)),
      error);
  if (pile.points == NULL)
    return FALSE;
  pile.keys = (CorrelationKey *) (pile.points + n);
  pile.spare = pile.keys + n;
  pile.weights = (double *) (pile.spare + 2 * n);

  pick_up (&pile);
  if (!sort_rows (&pile, worker, 0, n, error))
    return FALSE;
  for (gsize first = 0; first < n; first += CORRELATION_GROUP)
    put_down_group (&pile, first);
  return TRUE;
}

/* Gives the node above some buckets, or above `n_groups` groups of one. It halves them as the cuts
 * did. `n_nodes` counts the nodes in use. */
static guint32
join (CorrelationTree *self, const CorrelationBucket *buckets, guint n_buckets, guint32 first_group,
      guint32 n_groups, guint32 *n_nodes)
{
  if (n_groups == 1)
    return first_group;

  const guint lower_buckets = (n_buckets + 1) / 2;
  const guint32 lower_groups =
      n_buckets > 1 ? buckets[lower_buckets].first_group - first_group : (n_groups + 1) / 2;
  const guint32 lower = join (self, buckets, lower_buckets, first_group, lower_groups, n_nodes);
  const guint32 upper = join (self, buckets + lower_buckets, n_buckets - lower_buckets,
                              first_group + lower_groups, n_groups - lower_groups, n_nodes);
  CorrelationNode *node = &self->nodes[*n_nodes];

  *node = self->nodes[lower];
  add_node (node, &self->nodes[upper]);
  node->children[0] = lower;
  node->children[1] = upper;
  return (*n_nodes)++;
}

static void
choose_columns (CorrelationSort *sort, const CorrelationBins *bins)
{
  const CorrelationCatalogue *catalogue = sort->tree->catalogue;
  CorrelationGroups *groups = &sort->tree->groups;

  sort->columns[groups->columns++] = catalogue->x;
  sort->columns[groups->columns++] = catalogue->y;
  sort->columns[groups->columns++] = catalogue->z;
  if (bins->n_dz > 0)
    {
      /* Tiles waste least when they are shaped like the range of the bins. */
      sort->redshift_scale = sqrt (MIN (bins->edges[bins->n], 4)) / bins->dz_edges[bins->n_dz];
      sort->columns[groups->columns++] = catalogue->redshifts;
    }
  sort->n_axes = groups->columns;
  groups->weighted = catalogue->weights != NULL;
  if (groups->weighted)
    sort->columns[groups->columns++] = catalogue->weights;
}

CorrelationTree *
correlation_tree_new (AssayJob *job, const CorrelationCatalogue *catalogue,
                      const CorrelationBins *bins, guint n_patches, GError **error)
{
  g_autoptr (CorrelationTree) self = g_new0 (CorrelationTree, 1);
  g_autoptr (GArray) buckets = g_array_new (FALSE, FALSE, sizeof (CorrelationBucket));
  CorrelationSort sort = { self, .buckets = buckets };

  self->catalogue = catalogue;
  self->n_patches = n_patches;
  if (catalogue->n == 0)
    return g_steal_pointer (&self);

  choose_columns (&sort, bins);
  if (!correlation_grades_init (&sort.grades, job, catalogue, error)
      || !correlation_fill_buckets (job, &sort, error))
    return NULL;

  self->least_exponent = self->greatest_exponent = sort.grades.exponents[0];
  for (guint grade = 1; grade < sort.grades.n; grade++)
    {
      self->least_exponent = MIN (self->least_exponent, sort.grades.exponents[grade]);
      self->greatest_exponent = MAX (self->greatest_exponent, sort.grades.exponents[grade]);
    }

  const AssayRound round = { .units = buckets->len, .on_cpu = sort_buckets, .data = &sort };
  guint32 n_nodes = self->n_groups;

  self->nodes =
      assay_new (CorrelationNode, 2 * (gsize) n_nodes - 1, _ ("the sorted catalogue"), error);
  if (self->nodes == NULL || !assay_job_run_round (job, &round, error))
    return NULL;
  join (self, &g_array_index (buckets, CorrelationBucket, 0), buckets->len, 0, self->n_groups,
        &n_nodes);
  return g_steal_pointer (&self);
}

void
correlation_tree_free (CorrelationTree *self)
{
  g_free (self->nodes);
  g_free (self->memory);
  g_free (self);
}
