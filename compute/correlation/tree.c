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
  CorrelationKey *keys;
} Pile;

void
correlation_box_add (CorrelationBox *self, const CorrelationBox *other)
{
  for (guint axis = 0; axis < CORRELATION_AXES; axis++)
    {
      self->low[axis] = MIN (self->low[axis], other->low[axis]);
      self->high[axis] = MAX (self->high[axis], other->high[axis]);
    }
  self->weight += other->weight;
  self->n += other->n;
  if (self->patch != other->patch)
    self->patch = CORRELATION_MANY_PATCHES;
}

static void
add_node (CorrelationNode *self, const CorrelationNode *other)
{
  self->triple_weight += other->triple_weight + self->pair_weight * other->box.weight
                         + self->box.weight * other->pair_weight;
  self->pair_weight += other->pair_weight + self->box.weight * other->box.weight;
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
  const gsize rank = ((n + part - 1) / part + 1) / 2 * part;

  correlation_split (self->points, self->keys + first, n, rank, self->sort->redshift_scale);
  return sort_rows (self, worker, first, rank, error)
         && sort_rows (self, worker, first + rank, n - rank, error);
}

static CorrelationNode
put_down_tile (const Pile *self, gsize first)
{
  const CorrelationGroups *groups = &self->sort->tree->groups;
  const guint32 n = MIN (CORRELATION_TILE, self->bucket->n - first);
  double *place = correlation_get_place (groups, self->bucket->first_group, first);
  CorrelationPoint low = self->points[(guint32) self->keys[first]], high = low;
  CorrelationNode node = { .box = { .n = n, .patch = self->bucket->patch } };

  for (guint32 i = 0; i < CORRELATION_TILE; i++)
    {
      const guint32 row = self->keys[first + (i < n ? i : 0)];
      const CorrelationPoint point = self->points[row];
      const double weight = i >= n ? 0 : groups->weighted ? self->weights[row] : 1;

      for (guint axis = 0; axis < CORRELATION_AXES; axis++)
        {
          low.at[axis] = MIN (low.at[axis], point.at[axis]);
          high.at[axis] = MAX (high.at[axis], point.at[axis]);
          if (axis < CORRELATION_REDSHIFT || axis < self->sort->n_axes)
            place[axis * CORRELATION_TILE + i] = point.at[axis];
        }
      if (groups->weighted)
        place[(groups->columns - 1) * CORRELATION_TILE + i] = weight;
      node.triple_weight += node.pair_weight * weight;
      node.pair_weight += node.box.weight * weight;
      node.box.weight += weight;
    }
  memcpy (node.box.low, low.at, sizeof low.at);
  memcpy (node.box.high, high.at, sizeof high.at);
  return node;
}

static void
put_down (const Pile *self)
{
  CorrelationTree *tree = self->sort->tree;

  for (gsize first = 0; first < self->bucket->n; first += CORRELATION_TILE)
    {
      const guint32 index = self->bucket->first_group + first / CORRELATION_GROUP;
      CorrelationGroup *group = correlation_get_group (&tree->groups, index);
      CorrelationNode *node = &tree->nodes[index];
      const CorrelationNode tile = put_down_tile (self, first);

      if (first % CORRELATION_GROUP == 0)
        *node = (CorrelationNode){ tile.box, tile.pair_weight, tile.triple_weight, index, 1 };
      else
        add_node (node, &tile);
      group->tiles[first / CORRELATION_TILE % CORRELATION_TILE] = tile.box;
      group->box = node->box;
    }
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
      MAX (n, 16 * CORRELATION_GROUP) * (sizeof *pile.points + sizeof *pile.keys + sizeof (double)),
      error);
  if (pile.points == NULL)
    return FALSE;
  pile.keys = (CorrelationKey *) (pile.points + n);
  pile.weights = (double *) (pile.keys + n);

  pick_up (&pile);
  if (!sort_rows (&pile, worker, 0, n, error))
    return FALSE;
  put_down (&pile);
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
                      const CorrelationBins *bins, GError **error)
{
  g_autoptr (CorrelationTree) self = g_new0 (CorrelationTree, 1);
  g_autoptr (GArray) buckets = g_array_new (FALSE, FALSE, sizeof (CorrelationBucket));
  CorrelationSort sort = { self, .n_patches = bins->n_patches, .buckets = buckets };

  self->catalogue = catalogue;
  if (catalogue->n == 0)
    return g_steal_pointer (&self);

  choose_columns (&sort, bins);
  if (!correlation_fill_buckets (job, &sort, error))
    return NULL;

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
