/* Each step takes some boxes of every search, splits and bounds them, filters the points of those
 * that survive, and solves those that have become leaves. */
#include "regression/lms/search.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "regression/lms/bound.h"

/* List entries for each point. Taking the lowest bounds first closes the gap soonest, but can hold
 * many boxes. Past this it takes the newest, in smaller steps, which soon frees memory. */
#define MOST_HELD 24
#define STEP_BY_BOUND 12
#define STEP_BY_DEPTH 2
#define MOST_SORTED_BOXES 4096

/* Also the most entries in a step, which keeps that short. */
#define MOST_STEP 16000000

/* The first slabs widen by this factor, away from the guess. */
#define SLAB_GROWTH 3

typedef enum
{
  SPLIT_SLOPES,
  SPLIT_WINDOWS,
  SPLIT_NOTHING, /* It has not been bounded, or only with bins far coarser than it can have now. */
} Split;

typedef struct
{
  LmsBox box;
  LmsList lists[2];
  double least;
  double share; /* Of the whole search, for progress. */
  Split split;
} Node;

typedef struct
{
  LmsLine line;
  gboolean rough; /* From a box in which all is equal up to rounding: only the slope is of use. */
} Candidate;

typedef struct
{
  LmsQuest *quest;
  GArray *waiting; /* Node; the last is taken first. */
  GArray *candidates;
  double best, best_slope;
  double share_done;
} Search;

/* Whose a task is. */
typedef struct
{
  Search *search;
  Node node;
} Origin;

typedef struct
{
  LmsDevice *device;
  Search *searches;
  gsize n;
  GArray *tasks, *origins;
  GPtrArray *spent; /* The indices of the boxes that were taken. */
} Step;

static double
get_slack (const Search *self)
{
  return lms_cloud_get_slack (self->quest->cloud, self->best_slope);
}

static double
get_limit (const Search *self)
{
  return lms_get_tie (self->best, get_slack (self));
}

static void
lower_best (Search *self, double width, double slope)
{
  if (width < self->best)
    {
      self->best = width;
      self->best_slope = slope;
    }
}

static void
add_candidate (Search *self, LmsLine line, gboolean rough)
{
  const Candidate candidate = { line, rough };

  lower_best (self, line.width, line.slope);
  if (line.width <= get_limit (self))
    g_array_append_val (self->candidates, candidate);
}

static void
add_box (Search *self, double low, double high)
{
  const LmsCloud *cloud = self->quest->cloud;
  const LmsSpan slopes = { low, high }, edges = lms_cloud_get_edges (cloud, slopes);
  const Node node = {
    { slopes, 0, cloud->rows - cloud->h, { edges, edges } },
    { { NULL, cloud->size }, { NULL, cloud->size } },
    .split = SPLIT_NOTHING,
  };

  g_array_prepend_val (self->waiting, node);
}

/* The best line has the slope of a pair, so those about 0 that no pair has are left out. Where y
 * has few levels they would take nearly all the time: at 0 the points of a level are all on one
 * edge, and beside it they have hardly parted, so that boxes neither shrink nor fail. */
static void
add_slab (Search *self, double low, double high)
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
static void
begin_search (Search *self, LmsQuest *quest)
{
  const LmsCloud *cloud = quest->cloud;
  const LmsSpan all = cloud->slopes;
  const double guess = CLAMP (cloud->guess.slope, all.low, all.high), range = all.high - all.low;
  double near = cloud->guess.width > 0 ? cloud->guess.width / cloud->usual.x / 4 : range;

  *self = (Search){ quest, g_array_new (FALSE, FALSE, sizeof (Node)),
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
    g_array_index (self->waiting, Node, i).share = 1.0 / self->waiting->len;
}

static gsize
count_entries (const Node *node)
{
  return (gsize) node->lists[LMS_LOWER].size + node->lists[LMS_UPPER].size;
}

static void
spend (Step *self, const Node *node)
{
  g_ptr_array_add (self->spent, node->lists[LMS_LOWER].indices);
  g_ptr_array_add (self->spent, node->lists[LMS_UPPER].indices);
}

static LmsTask
make_task (const Search *search, const Node *node)
{
  const LmsQuest *quest = search->quest;

  return (LmsTask){ node->box,         { node->lists[LMS_LOWER], node->lists[LMS_UPPER] },
                    quest->points,     quest->weights,
                    quest->cloud->h,   get_limit (search),
                    get_slack (search) };
}

static void
add_task (Step *self, Search *search, const Node *node)
{
  const LmsTask task = make_task (search, node);
  const Origin origin = { search, *node };

  g_array_append_val (self->tasks, task);
  g_array_append_val (self->origins, origin);
}

static void
add_halves (Step *self, Search *search, const Node *node)
{
  Node first = *node, second = *node;

  first.share = second.share = node->share / 2;
  if (node->split == SPLIT_SLOPES)
    {
      const LmsSpan slopes = node->box.slopes;
      const double middle = lms_get_middle (slopes);

      /* Even between two neighbouring slopes, a wild x can pass all the other points. */
      const gboolean inside = slopes.low < middle && middle < slopes.high;

      first.box.slopes.high = inside ? middle : slopes.low;
      second.box.slopes.low = inside ? middle : slopes.high;
    }
  else
    {
      first.box.last = node->box.first + (node->box.last - node->box.first) / 2;
      second.box.first = first.box.last + 1;
    }
  add_task (self, search, &first);
  add_task (self, search, &second);
}

static int
compare_bounds (gconstpointer a, gconstpointer b)
{
  const double first = ((const Node *) a)->least, second = ((const Node *) b)->least;

  return (first < second) - (first > second);
}

static void
take_boxes (Step *self, Search *search)
{
  GArray *waiting = search->waiting;
  const gsize points = search->quest->cloud->size;
  gsize held = 0;

  for (guint i = 0; i < waiting->len && waiting->len <= MOST_SORTED_BOXES; i++)
    if (g_array_index (waiting, Node, i).lists[LMS_LOWER].indices != NULL)
      held += count_entries (&g_array_index (waiting, Node, i));

  /* The sort is stable, so the order is the same everywhere. */
  const gboolean by_bound = waiting->len <= MOST_SORTED_BOXES && held <= MOST_HELD * points;
  if (by_bound)
    g_array_sort (waiting, compare_bounds);

  /* Until one box has been bounded, nothing could prune the others. */
  const gboolean first = search->best == search->quest->cloud->widest && search->share_done == 0;
  const gsize room =
      first ? 1 : MIN ((by_bound ? STEP_BY_BOUND : STEP_BY_DEPTH) * points, MOST_STEP);

  for (gsize entries = 0; waiting->len > 0 && entries < room;)
    {
      const Node node = g_array_index (waiting, Node, waiting->len - 1);

      g_array_set_size (waiting, waiting->len - 1);
      spend (self, &node);
      if (node.least > get_limit (search))
        search->share_done += node.share;
      else if (node.split == SPLIT_NOTHING)
        {
          add_task (self, search, &node);
          entries += count_entries (&node);
        }
      else
        {
          add_halves (self, search, &node);
          entries += 2 * count_entries (&node);
        }
    }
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
was_coarse (const Node *node, double play)
{
  const uint32_t bins =
      MIN (lms_count_bins (&node->lists[LMS_LOWER]), lms_count_bins (&node->lists[LMS_UPPER]));

  return play < get_play (&node->box) / MIN (bins / 4.0, 256);
}

/* Takes in a verdict, and gives FALSE if the box needs no more work. */
static gboolean
survives (Search *search, Node *node, const LmsVerdict *verdict)
{
  const LmsBox *box = &verdict->box;
  const double slope = lms_get_middle (box->slopes), play = get_play (box);

  if (verdict->least > get_limit (search))
    return FALSE;

  const double rounding =
      lms_cloud_get_slack (search->quest->cloud, slope)
      + 0x1p-47 * (fabs (box->edges[LMS_LOWER].low) + fabs (box->edges[LMS_UPPER].high));
  const gboolean more_slopes = box->slopes.low < box->slopes.high;
  const gboolean more_windows = box->first < box->last;
  const gboolean coarse = was_coarse (node, play);

  if (!coarse && (play <= rounding || (!more_slopes && !more_windows)))
    {
      const double intercept = (box->edges[LMS_LOWER].low + box->edges[LMS_UPPER].high) / 2;

      add_candidate (search, (LmsLine){ slope, intercept, verdict->reached }, TRUE);
      return FALSE;
    }

  /* Whichever accounts for most of the edges' play is split, unless that is only rounding. */
  const gboolean slopes_matter =
      more_slopes && verdict->sway > rounding && play <= 3 * verdict->sway;

  node->split = coarse                           ? SPLIT_NOTHING
                : more_windows && !slopes_matter ? SPLIT_WINDOWS
                                                 : SPLIT_SLOPES;
  node->box = *box;
  node->least = MAX (node->least, verdict->least);
  return TRUE;
}

static LmsTask *
get_tasks (const Step *self)
{
  return &g_array_index (self->tasks, LmsTask, 0);
}

static Origin *
get_origins (const Step *self)
{
  return &g_array_index (self->origins, Origin, 0);
}

static void
keep_task (Step *self, guint from, guint to)
{
  Origin *origins = get_origins (self);

  origins[to] = origins[from];
  get_tasks (self)[to] = make_task (origins[to].search, &origins[to].node);
}

static void
keep_first_tasks (Step *self, guint n)
{
  g_array_set_size (self->tasks, n);
  g_array_set_size (self->origins, n);
}

static gboolean
bound_boxes (Step *self, GError **error)
{
  const guint n = self->tasks->len;
  g_autofree LmsVerdict *verdicts = g_new (LmsVerdict, n);
  Origin *origins = get_origins (self);
  guint kept = 0;

  if (n > 0 && !self->device->bound (self->device, get_tasks (self), n, verdicts, error))
    return FALSE;

  for (guint t = 0; t < n; t++)
    lower_best (origins[t].search, verdicts[t].reached, lms_get_middle (verdicts[t].box.slopes));
  for (guint t = 0; t < n; t++)
    if (survives (origins[t].search, &origins[t].node, &verdicts[t]))
      keep_task (self, t, kept++);
    else
      origins[t].search->share_done += origins[t].node.share;
  keep_first_tasks (self, kept);
  return TRUE;
}

/* Leaves only the leaves as tasks. */
static gboolean
filter_boxes (Step *self, GError **error)
{
  g_autoptr (GPtrArray) lists = g_ptr_array_new ();
  Origin *origins = get_origins (self);
  guint kept = 0;

  if (self->tasks->len == 0)
    return TRUE;

  for (const Search *search = self->searches; search < self->searches + self->n; search++)
    for (guint i = 0; i < 2 * search->waiting->len; i++)
      g_ptr_array_add (lists, &g_array_index (search->waiting, Node, i / 2).lists[i % 2]);
  if (!self->device->filter (self->device, get_tasks (self), self->tasks->len,
                             (LmsList *const *) lists->pdata, lists->len, error))
    return FALSE;

  for (guint t = 0; t < self->tasks->len; t++)
    {
      Node *node = &origins[t].node;

      node->lists[LMS_LOWER] = get_tasks (self)[t].lists[LMS_LOWER];
      node->lists[LMS_UPPER] = get_tasks (self)[t].lists[LMS_UPPER];
      if (count_entries (node) > LMS_LEAF_POINTS)
        g_array_append_val (origins[t].search->waiting, *node);
      else
        {
          spend (self, node);
          keep_task (self, t, kept++);
        }
    }
  keep_first_tasks (self, kept);
  return TRUE;
}

/* A leaf that was given the slack of a far steeper best line may have taken a worse line for a tie.
 * It is solved again. */
static gboolean
solve_leaves (Step *self, GError **error)
{
  g_autofree LmsLine *lines = g_new (LmsLine, self->tasks->len);
  const Origin *origins = get_origins (self);

  while (self->tasks->len > 0)
    {
      const guint n = self->tasks->len;
      guint kept = 0;

      if (!self->device->solve (self->device, get_tasks (self), n, lines, error))
        return FALSE;
      for (guint t = 0; t < n; t++)
        add_candidate (origins[t].search, lines[t], FALSE);
      for (guint t = 0; t < n; t++)
        if (get_tasks (self)[t].slack > 4 * get_slack (origins[t].search))
          keep_task (self, t, kept++);
        else
          origins[t].search->share_done += origins[t].node.share;
      keep_first_tasks (self, kept);
    }
  return TRUE;
}

static gboolean
choose_answer (const Search *self, GError **error)
{
  LmsTie tie = lms_begin_tie (get_limit (self), get_slack (self));
  /* Far from the origin, rounding can make a slab's middle beat every pair. */
  Candidate best = { { self->best_slope }, TRUE };

  for (int pass = 0; pass < LMS_TIE_PASSES; pass++)
    for (guint i = 0; i < self->candidates->len; i++)
      if (lms_offer (&tie, pass, g_array_index (self->candidates, Candidate, i).line))
        best = g_array_index (self->candidates, Candidate, i);

  self->quest->answer = best.line;
  return !best.rough
         || lms_cloud_settle (self->quest->cloud, best.line.slope, &self->quest->answer, error);
}

static void
report_gap (const Search *self, AssayJob *job)
{
  double least = self->best;

  for (guint i = 0; i < self->waiting->len; i++)
    least = MIN (least, g_array_index (self->waiting, Node, i).least);

  g_autofree char *stage = g_strdup_printf (
      _ ("Objective between %s and %s"), assay_format_rounded (least * least / 4, 5).text,
      assay_format_rounded (self->best * self->best / 4, 5).text);
  assay_job_rename_stage (job, stage);
}

static gboolean
run_steps (Step *self, AssayJob *job, LmsReport report, GError **error)
{
  double reported = 0;

  for (gboolean waiting = TRUE; waiting;)
    {
      double done = 0;

      for (gsize s = 0; s < self->n; s++)
        take_boxes (self, &self->searches[s]);
      if (!assay_job_check (job, error) || !bound_boxes (self, error) || !filter_boxes (self, error)
          || !solve_leaves (self, error))
        return FALSE;
      g_ptr_array_set_size (self->spent, 0);

      waiting = FALSE;
      for (gsize s = 0; s < self->n; s++)
        {
          waiting |= self->searches[s].waiting->len > 0;
          done += self->searches[s].share_done;
        }
      if (report != LMS_REPORT_NOTHING)
        assay_job_advance (job, done - reported);
      if (report == LMS_REPORT_GAP)
        report_gap (self->searches, job);
      reported = done;
    }
  return TRUE;
}

gboolean
lms_search (LmsDevice *device, LmsQuest *quests, gsize n, AssayJob *job, LmsReport report,
            GError **error)
{
  g_autofree Search *searches = g_new (Search, n);
  g_autoptr (GArray) tasks = g_array_sized_new (FALSE, FALSE, sizeof (LmsTask), 16);
  g_autoptr (GArray) origins = g_array_sized_new (FALSE, FALSE, sizeof (Origin), 16);
  g_autoptr (GPtrArray) spent = g_ptr_array_new_with_free_func (device->free_indices);
  Step step = { device, searches, n, tasks, origins, spent };

  for (gsize s = 0; s < n; s++)
    begin_search (&searches[s], &quests[s]);

  gboolean ok = run_steps (&step, job, report, error);
  for (Search *search = searches; search < searches + n; search++)
    {
      ok = ok && choose_answer (search, error);
      for (guint i = 0; i < search->waiting->len; i++)
        spend (&step, &g_array_index (search->waiting, Node, i));
      g_array_unref (search->waiting);
      g_array_unref (search->candidates);
    }
  return ok;
}
