#include "correlation/walk.h"

#include "engine/round.h"

/* It is quicker to clear and add so many cells than to find which of them a unit can reach. */
#define FEW_CELLS 32

void
correlation_walk_init (CorrelationWalk *self, const CorrelationBins *bins,
                       const CorrelationCount *count, CorrelationRole role,
                       const CorrelationTree *first, const CorrelationTree *second)
{
  const gboolean pairs = count->shape == CORRELATION_PAIRS;
  const CorrelationTree *last = second != NULL ? second : first;
  CorrelationStep roots = { { 0 } };

  *self = (CorrelationWalk){
    .role = role,
    .trees = { first, pairs ? last : first, last },
    .longest_run = !pairs                 ? 1
                   : assay_tiny_pieces () ? 2
                                          : CORRELATION_MAX_RUN,
    .steps = g_array_new (FALSE, FALSE, sizeof (CorrelationStep)),
  };
  self->task = (CorrelationTask){
    .corners = pairs ? 2 : 3,
    .first = first->groups,
    .last = last->groups,
    .cross = second != NULL,
    .weighted = correlation_is_weighted (count),
    .separation = { bins->edges, bins->n },
    .dz = { NULL, 1 },
    .cells = pairs ? correlation_pair_cells (bins) : correlation_triangle_cells (bins->n),
  };
  if (pairs && bins->n_dz > 0)
    self->task.dz = (CorrelationRuler){ bins->dz_edges, bins->n_dz };

  if (first->n_groups == 0 || last->n_groups == 0)
    return;
  for (guint corner = 0; corner < self->task.corners; corner++)
    roots.nodes[corner] = correlation_tree_get_root (self->trees[corner]);
  g_array_append_val (self->steps, roots);
}

void
correlation_walk_clear (CorrelationWalk *self)
{
  g_clear_pointer (&self->steps, g_array_unref);
}

static const CorrelationNode *
get_node (const CorrelationWalk *self, const CorrelationStep *step, guint corner)
{
  return &self->trees[corner]->nodes[step->nodes[corner]];
}

static gboolean
is_same_as_next (const CorrelationWalk *self, const CorrelationStep *step, guint corner)
{
  return corner + 1 < self->task.corners - self->task.cross
         && step->nodes[corner] == step->nodes[corner + 1];
}

/* How many corners, from this one on, are in its node. */
static guint
count_alike (const CorrelationWalk *self, const CorrelationStep *step, guint corner)
{
  guint alike = 1;

  while (is_same_as_next (self, step, corner + alike - 1))
    alike++;
  return alike;
}

CorrelationEntry
correlation_walk_get_entry (const CorrelationWalk *self, const guint32 *nodes)
{
  const guint other = self->role == CORRELATION_WHOLE ? 1 : 0;
  CorrelationEntry entry = {
    .to_whole = self->role == CORRELATION_WHOLE || self->role == CORRELATION_OUTWARD,
    .to_patches = self->role == CORRELATION_WITHIN ? -1 : 1,
    .patches = { self->trees[0]->nodes[nodes[0]].box.patch,
                 self->trees[other]->nodes[nodes[other]].box.patch },
  };

  for (guint corner = 0; corner < self->task.corners; corner++)
    entry.exponent += self->trees[corner]->nodes[nodes[corner]].box.exponent;
  return entry;
}

void
correlation_walk_drop_loops (const CorrelationWalk *self, CorrelationAnswer *answer)
{
  const CorrelationTask *task = &self->task;
  const CorrelationBox point = { 0 };
  const CorrelationReach reach =
      correlation_get_reach (task, correlation_get_full_reach (task), &point, &point);

  for (guint32 group = 0; !correlation_is_empty (task, reach) && group < self->trees[0]->n_groups;
       group++)
    {
      const CorrelationNode *node = &self->trees[0]->nodes[group];
      const CorrelationEntry entry = {
        2 * node->box.exponent, -1, -1, { node->box.patch, node->box.patch }
      };
      CorrelationTotal squares = correlation_total_multiply (node->weights[0], node->weights[0]);

      correlation_words_add (squares.words, CORRELATION_TOTAL_WORDS, &node->weights[1], 1, -1);
      correlation_answer_add (answer, &entry,
                              correlation_pair_cell (task, reach.separation.low, reach.dz.low),
                              node->box.n, squares, NULL);
    }
}

/* Adds all the ways to choose a point at each corner. */
static gboolean
add_whole (const CorrelationWalk *self, const CorrelationStep *step, const CorrelationReach *sides,
           CorrelationAnswer *answer, GError **error)
{
  const CorrelationTask *task = &self->task;
  const CorrelationEntry entry = correlation_walk_get_entry (self, step->nodes);
  const gsize cell =
      task->corners == 2
          ? correlation_pair_cell (task, sides[0].separation.low, sides[0].dz.low)
          : correlation_triangle_cell (task->separation.n, sides[0].separation.low - 1,
                                       sides[1].separation.low - 1, sides[2].separation.low - 1);
  unsigned __int128 n = 1;
  CorrelationTotal sum = { { 1 } };

  for (guint corner = 0, alike; corner < task->corners; corner += alike)
    {
      const CorrelationNode *node = get_node (self, step, corner);

      alike = count_alike (self, step, corner);
      for (guint k = 0; k < alike; k++)
        n = n * (node->box.n - MIN (k, node->box.n)) / (k + 1);
      if (task->weighted)
        sum = correlation_total_multiply (sum, node->weights[alike - 1]);
    }
  return correlation_answer_add (answer, &entry, cell, n, sum, error);
}

/* The corners that share the node are shared out between its children in every way. */
static void
split (const CorrelationWalk *self, const CorrelationStep *step, guint corner, GArray *steps)
{
  const CorrelationNode *node = get_node (self, step, corner);
  const guint alike = count_alike (self, step, corner);

  for (guint in_lower = 0; in_lower <= alike; in_lower++)
    {
      CorrelationStep next = *step;

      for (guint k = 0; k < alike; k++)
        next.nodes[corner + k] = node->children[k >= in_lower];
      g_array_append_val (steps, next);
    }
}

static void
add_pair_units (const CorrelationWalk *self, const CorrelationStep *step, CorrelationReach within,
                GArray *units)
{
  const CorrelationNode *a = get_node (self, step, 0), *b = get_node (self, step, 1);
  const gboolean same = is_same_as_next (self, step, 0);

  for (guint32 group = a->first_group; group < a->first_group + a->n_groups; group++)
    {
      const CorrelationBox *box = &self->trees[0]->nodes[group].box;
      const guint32 first = same ? group : b->first_group;
      const CorrelationUnit unit = { { group, first },
                                     b->first_group + b->n_groups - first,
                                     { same } };

      if (a->n_groups == 1
          || !correlation_is_empty (&self->task,
                                    correlation_get_reach (&self->task, within, box, &b->box)))
        g_array_append_val (units, unit);
    }
}

/* Whether what it adds must go to several entries. */
static gboolean
is_divided (const CorrelationWalk *self, const CorrelationBox *box)
{
  return box->exponent == CORRELATION_MANY_GRADES
         || (self->task.corners == 2 && box->patch == CORRELATION_MANY_PATCHES);
}

static gboolean
share_a_patch (const CorrelationNode *a, const CorrelationNode *b)
{
  return a->least_patch <= b->greatest_patch && b->least_patch <= a->greatest_patch;
}

/* The first corner with the largest of the nodes that are too much for a unit, or -1. */
static int
choose_split (const CorrelationWalk *self, const CorrelationStep *step)
{
  guint32 largest = 0;
  int chosen = -1;

  for (guint corner = 0; corner < self->task.corners; corner++)
    {
      const CorrelationNode *node = get_node (self, step, corner);

      if ((node->n_groups > self->longest_run || is_divided (self, &node->box))
          && node->n_groups > largest)
        {
          largest = node->n_groups;
          chosen = (int) corner;
        }
    }
  return chosen;
}

gboolean
correlation_walk_take (const CorrelationWalk *self, CorrelationStep step, GArray *steps,
                       GArray *units, CorrelationAnswer *answer, GError **error)
{
  const CorrelationTask *task = &self->task;
  CorrelationReach sides[3] = { 0 };
  gboolean whole = TRUE;

  if (self->role == CORRELATION_WITHIN
      && !share_a_patch (get_node (self, &step, 0), get_node (self, &step, 1)))
    return TRUE;
  for (guint side = 0; side < (task->corners == 2 ? 1 : 3); side++)
    {
      const CorrelationBox *a = &get_node (self, &step, correlation_side_start (side))->box;
      const CorrelationBox *b = &get_node (self, &step, correlation_side_end (side))->box;

      sides[side] = correlation_get_reach (task, correlation_get_full_reach (task), a, b);
      if (correlation_is_empty (task, sides[side]))
        return TRUE;
      whole = whole && correlation_is_uniform (sides[side]) && !is_divided (self, a)
              && !is_divided (self, b);
    }
  if (whole)
    return answer == NULL || add_whole (self, &step, sides, answer, error);

  const int corner = choose_split (self, &step);
  if (corner >= 0)
    split (self, &step, corner, steps);
  else if (task->corners == 2)
    add_pair_units (self, &step, sides[0], units);
  else
    {
      const CorrelationUnit unit = { { step.nodes[0], step.nodes[1], step.nodes[2] },
                                     1,
                                     { is_same_as_next (self, &step, 0),
                                       is_same_as_next (self, &step, 1) } };

      g_array_append_val (units, unit);
    }
  return TRUE;
}

CorrelationSpan
correlation_walk_get_span (const CorrelationWalk *self, const CorrelationUnit *unit)
{
  const CorrelationTask *task = &self->task;

  if (task->corners == 3 || task->cells <= FEW_CELLS)
    return (CorrelationSpan){ 0, task->cells };

  const CorrelationNode *run = &self->trees[1]->nodes[unit->groups[1]];
  CorrelationBox around = run->box;

  for (guint32 along = 1; along < unit->run; along++)
    correlation_box_add (&around, &run[along].box);

  const CorrelationSlots slots =
      correlation_get_reach (task, correlation_get_full_reach (task),
                             &self->trees[0]->nodes[unit->groups[0]].box, &around)
          .separation;

  return (CorrelationSpan){ (MAX (slots.low, 1) - 1) * task->dz.n,
                            MIN (slots.high, task->separation.n) * task->dz.n };
}
