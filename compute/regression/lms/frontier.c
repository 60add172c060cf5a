#include "regression/lms/frontier.h"

/* List entries for each point. Taking the lowest bounds first closes the gap soonest, but can hold
 * many boxes. Past this it takes the newest, in smaller steps, which soon frees memory. */
#define MOST_HELD 24
#define STEP_BY_BOUND 12
#define STEP_BY_DEPTH 4
#define MOST_SORTED_BOXES 4096

/* Also the most entries in a step, which keeps that short. */
#define MOST_STEP 16000000

/* Only a split of the slopes tightens the bounds, so the windows are split only where they give the
 * edges far more play than the slopes do. */
#define MOST_PLAY_PER_SWAY 10

/* The first slabs widen by this factor, away from the guess. */
#define SLAB_GROWTH 3

/* A thin box sways by less than this share of the width. It is as wide as the slopes that tie, for
 * edges whose x are this share of the usual apart. */
#define THIN_SWAY 1e-8
#define CLEARLY_APART (1.0 / 64)

/* A box gets a new pivot if its points lie this many times their extent from the old one, and its
 * sway is this many times its rounding. */
#define FAR_FROM_PIVOT 4
#define SWAY_FOR_PIVOT 1024

typedef struct
{
  LmsLine line;
  gboolean rough;
} Candidate;

double
lms_frontier_get_slack (const LmsFrontier *self)
{
  return lms_cloud_get_slack (self->quest->cloud, self->best_slope);
}

static double
get_limit (const LmsFrontier *self)
{
  return lms_get_tie (self->best, lms_frontier_get_slack (self));
}

void
lms_frontier_lower_best (LmsFrontier *self, double width, double slope)
{
  if (width < self->best)
    {
      self->best = width;
      self->best_slope = slope;
    }
}

void
lms_frontier_add_line (LmsFrontier *self, LmsLine line, gboolean rough)
{
  const Candidate candidate = { line, rough };

  lms_frontier_lower_best (self, line.width, line.slope);
  if (line.width <= get_limit (self))
    g_array_append_val (self->candidates, candidate);
}

static void
add_box (LmsFrontier *self, double low, double high)
{
  const LmsCloud *cloud = self->quest->cloud;
  const LmsSpan slopes = { low, high }, edges = lms_cloud_get_edges (cloud, slopes);
  const LmsList all = { .size = cloud->size, .rightmost = cloud->size - 1 };
  const LmsNode node = {
    { slopes, 0, cloud->rows - cloud->h, { edges, edges } },
    { all, all },
    .split = LMS_SPLIT_NOTHING,
  };

  g_array_prepend_val (self->waiting, node);
}

/* The best line has the slope of a pair, so those about 0 that no pair has are left out. Where y
 * has few levels they would take nearly all the time: at 0 the points of a level are all on one
 * edge, and beside it they have hardly parted, so that boxes neither shrink nor fail. */
static void
add_slab (LmsFrontier *self, double low, double high)
{
  const double gentlest = self->quest->cloud->gentlest;

  if (gentlest == 0)
    {
      add_box (self, low, high);
      return;
    }
  if (low <= 0 && high >= 0)
    add_box (self, 0, 0);
  if (low <= -gentlest)
    add_box (self, low, MIN (high, -gentlest));
  if (high >= gentlest)
    add_box (self, MAX (low, gentlest), high);
}

/* The slab of the guess is taken first, since its bound prunes the others. */
void
lms_frontier_init (LmsFrontier *self, LmsQuest *quest)
{
  const LmsCloud *cloud = quest->cloud;
  const LmsSpan all = cloud->slopes;
  const double guess = CLAMP (cloud->guess.slope, all.low, all.high), range = all.high - all.low;
  double near = cloud->guess.width > 0 ? cloud->guess.width / cloud->usual.x / 4 : range;

  *self = (LmsFrontier){ quest, g_array_new (FALSE, FALSE, sizeof (LmsNode)),
                         g_array_new (FALSE, FALSE, sizeof (Candidate)), cloud->widest };
  add_slab (self, MAX (guess - near, all.low), MIN (guess + near, all.high));
  while (near > 0 && near < range)
    {
      if (guess - near > all.low)
        add_slab (self, MAX (guess - near * SLAB_GROWTH, all.low), guess - near);
      if (guess + near < all.high)
        add_slab (self, guess + near, MIN (guess + near * SLAB_GROWTH, all.high));
      near *= SLAB_GROWTH;
    }

  for (guint i = 0; i < self->waiting->len; i++)
    g_array_index (self->waiting, LmsNode, i).share = 1.0 / self->waiting->len;
}

static void
halve (const LmsNode *node, LmsNode *first, LmsNode *second)
{
  first->share = second->share = node->share / 2;
  if (node->split == LMS_SPLIT_SLOPES)
    {
      const LmsSpan slopes = node->box.slopes;
      const double middle = lms_get_middle (slopes);

      /* Even between two neighbouring slopes, a wild x can pass all the other points. */
      const gboolean inside = slopes.low < middle && middle < slopes.high;

      first->box.slopes.high = inside ? middle : slopes.low;
      second->box.slopes.low = inside ? middle : slopes.high;
    }
  else
    {
      first->box.last = node->box.first + (node->box.last - node->box.first) / 2;
      second->box.first = first->box.last + 1;
    }
}

static int
compare_bounds (gconstpointer a, gconstpointer b)
{
  const double first = ((const LmsNode *) a)->least, second = ((const LmsNode *) b)->least;

  return (first < second) - (first > second);
}

gsize
lms_frontier_plan_step (LmsFrontier *self)
{
  GArray *waiting = self->waiting;
  const gsize points = self->quest->cloud->size;
  gsize held = 0;

  for (guint i = 0; i < waiting->len && waiting->len <= MOST_SORTED_BOXES; i++)
    if (g_array_index (waiting, LmsNode, i).lists[LMS_LOWER].indices != NULL)
      held += lms_count_entries (g_array_index (waiting, LmsNode, i).lists);

  /* The sort is stable, so the order is the same everywhere. */
  const gboolean by_bound = waiting->len <= MOST_SORTED_BOXES && held <= MOST_HELD * points;
  if (by_bound)
    g_array_sort (waiting, compare_bounds);

  /* Until one box has been bounded, nothing could prune the others. */
  const gboolean first = self->best == self->quest->cloud->widest && self->share_done == 0;
  return first ? 1 : MIN ((by_bound ? STEP_BY_BOUND : STEP_BY_DEPTH) * points, MOST_STEP);
}

guint
lms_frontier_take (LmsFrontier *self, LmsNode *node, LmsNode parts[2])
{
  *node = parts[0] = parts[1] = g_array_index (self->waiting, LmsNode, self->waiting->len - 1);
  g_array_set_size (self->waiting, self->waiting->len - 1);
  if (node->least > get_limit (self))
    {
      self->share_done += node->share;
      return 0;
    }
  if (node->split == LMS_SPLIT_NOTHING)
    return 1;
  halve (node, &parts[0], &parts[1]);
  return 2;
}

LmsTask
lms_frontier_make_task (const LmsFrontier *self, const LmsNode *node)
{
  return (LmsTask){ .box = node->box,
                    .lists = { node->lists[LMS_LOWER], node->lists[LMS_UPPER] },
                    .arrays = self->quest->arrays,
                    .h = self->quest->cloud->h,
                    .limit = get_limit (self),
                    .slack = lms_frontier_get_slack (self) };
}

static double
get_play (const LmsBox *box)
{
  return (box->edges[LMS_LOWER].high - box->edges[LMS_LOWER].low)
         + (box->edges[LMS_UPPER].high - box->edges[LMS_UPPER].low);
}

/* Whether the bins, and not the box, set the play. Splitting such a box would double the work for
 * every few digits between a wild value and the rest. */
static gboolean
was_coarse (const LmsNode *node, double play)
{
  const uint32_t bins =
      MIN (lms_count_bins (&node->lists[LMS_LOWER]), lms_count_bins (&node->lists[LMS_UPPER]));

  return play < get_play (&node->box) / MIN (bins / 4.0, 256);
}

/* A width changes with the slope as fast as its two edges differ in x. So if one edge's points all
 * lie to the left of the other's, every window in the box is narrower just outside it. That is for
 * thin boxes, which bounds cannot rule out, and which only rows that share a line come to. A box of
 * only a few slopes is spared, since a wild x can leap an edge between two of them. */
static gboolean
is_downhill (const LmsCloud *cloud, const LmsVerdict *verdict)
{
  const LmsList *lower = &verdict->lists[LMS_LOWER], *upper = &verdict->lists[LMS_UPPER];
  const LmsSpan slopes = verdict->box.slopes;
  const uint32_t left = MIN (lower->rightmost, upper->rightmost);
  const uint32_t right = MAX (lower->leftmost, upper->leftmost);

  return lower->size > 0 && upper->size > 0 && left < right
         && slopes.high - slopes.low > 0x1p-48 * fabs (slopes.low)
         && cloud->points[right].x - cloud->points[left].x > CLEARLY_APART * cloud->usual.x;
}

/* A bound loses as much as the points sway, and they sway about the pivot. So windows within a far
 * clump of x could otherwise be ruled out only in very thin slabs. */
static void
follow_points (const LmsCloud *cloud, LmsNode *node)
{
  const LmsList *lower = &node->lists[LMS_LOWER], *upper = &node->lists[LMS_UPPER];
  LmsBox *box = &node->box;

  if (lower->size == 0 || upper->size == 0)
    return;

  const LmsSpan x = { cloud->points[MIN (lower->leftmost, upper->leftmost)].x,
                      cloud->points[MAX (lower->rightmost, upper->rightmost)].x };
  const double pivot = lms_get_middle (x), shift = pivot - box->pivot;
  const double a = box->slopes.low * shift, b = box->slopes.high * shift;

  if (fabs (shift) <= FAR_FROM_PIVOT * (x.high - x.low))
    return;
  for (LmsSpan *edge = box->edges; edge < box->edges + 2; edge++)
    {
      const double doubt = 0x1p-49 * (fabs (edge->low) + fabs (edge->high) + fabs (a) + fabs (b));

      *edge = (LmsSpan){ edge->low + MIN (a, b) - doubt, edge->high + MAX (a, b) + doubt };
    }
  box->pivot = pivot;
  node->split = LMS_SPLIT_NOTHING;
}

/* Gives FALSE if the box needs no more work. */
static gboolean
survives (LmsFrontier *self, LmsNode *node, const LmsVerdict *verdict)
{
  const LmsBox *box = &verdict->box;
  const double slope = lms_get_middle (box->slopes), play = get_play (box);
  const gboolean is_leaf = lms_count_entries (verdict->lists) <= LMS_LEAF_POINTS;

  node->thin = verdict->sway < THIN_SWAY * self->best;
  if (verdict->least > get_limit (self)
      || (node->thin && !is_leaf && is_downhill (self->quest->cloud, verdict)))
    return FALSE;

  const double rounding = lms_cloud_get_slack (self->quest->cloud, slope)
                          + 0x1p-47
                                * (fabs (box->edges[LMS_LOWER].low)
                                   + fabs (box->edges[LMS_UPPER].high) + fabs (slope * box->pivot));
  const gboolean more_slopes = box->slopes.low < box->slopes.high;
  const gboolean more_windows = box->first < box->last;
  const gboolean coarse = was_coarse (node, play);

  if (!coarse && (play <= rounding || (!more_slopes && !more_windows)))
    {
      const double intercept =
          (box->edges[LMS_LOWER].low + box->edges[LMS_UPPER].high) / 2 - slope * box->pivot;

      lms_frontier_add_line (self, (LmsLine){ slope, intercept, verdict->reached }, TRUE);
      return FALSE;
    }

  const gboolean slopes_matter =
      more_slopes && verdict->sway > rounding && play <= MOST_PLAY_PER_SWAY * verdict->sway;

  node->split = coarse                           ? LMS_SPLIT_NOTHING
                : more_windows && !slopes_matter ? LMS_SPLIT_WINDOWS
                                                 : LMS_SPLIT_SLOPES;
  node->box = *box;
  node->lists[LMS_LOWER] = verdict->lists[LMS_LOWER];
  node->lists[LMS_UPPER] = verdict->lists[LMS_UPPER];
  node->least = MAX (node->least, verdict->least);
  if (verdict->sway > SWAY_FOR_PIVOT * rounding && !is_leaf)
    follow_points (self->quest->cloud, node);
  return TRUE;
}

LmsFate
lms_frontier_judge (LmsFrontier *self, LmsNode *node, const LmsVerdict *verdict)
{
  if (!survives (self, node, verdict))
    {
      self->share_done += node->share;
      return LMS_CLOSED;
    }
  if (lms_count_entries (node->lists) <= LMS_LEAF_POINTS)
    return LMS_LEAF;
  g_array_append_val (self->waiting, *node);
  return LMS_WAITING;
}

void
lms_frontier_finish (LmsFrontier *self)
{
  LmsTie tie = lms_begin_tie (get_limit (self), lms_frontier_get_slack (self));
  /* Far from the origin, rounding can make a slab's middle beat every pair. */
  Candidate best = { { self->best_slope }, TRUE };

  for (int pass = 0; pass < LMS_TIE_PASSES; pass++)
    for (guint i = 0; i < self->candidates->len; i++)
      if (lms_offer (&tie, pass, g_array_index (self->candidates, Candidate, i).line))
        best = g_array_index (self->candidates, Candidate, i);

  self->quest->answer = best.line;
  self->quest->rough = best.rough;
  g_array_unref (self->waiting);
  g_array_unref (self->candidates);
}
