/* Each step takes some boxes of every search, splits and bounds them, filters the points of those
 * that survive, and solves those that have become leaves. */
#include "regression/lms/search.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"

/* Whose a task is. */
typedef struct
{
  LmsFrontier *frontier;
  LmsNode node;
} Origin;

typedef struct
{
  LmsDevice *device;
  LmsFrontier *frontiers;
  gsize n;
  GArray *tasks, *origins;
  GPtrArray *spent; /* The indices of the boxes that were taken. */
} Step;

static void
spend (Step *self, const LmsList *lists)
{
  g_ptr_array_add (self->spent, lists[LMS_LOWER].indices);
  g_ptr_array_add (self->spent, lists[LMS_UPPER].indices);
}

static void
add_task (Step *self, LmsFrontier *frontier, const LmsNode *node)
{
  LmsTask task = lms_frontier_make_task (frontier, node);
  const Origin origin = { frontier, *node };

  lms_cloud_make_rulers (frontier->quest->cloud, &task);
  g_array_append_val (self->tasks, task);
  g_array_append_val (self->origins, origin);
}

static void
take_boxes (Step *self, LmsFrontier *frontier)
{
  const gsize room = lms_frontier_plan_step (frontier);

  for (gsize entries = 0; frontier->waiting->len > 0 && entries < room;)
    {
      LmsNode node, parts[2];
      const guint n = lms_frontier_take (frontier, &node, parts);

      spend (self, node.lists);
      for (guint i = 0; i < n; i++)
        add_task (self, frontier, &parts[i]);
      entries += n * lms_count_entries (node.lists);
    }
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
  get_tasks (self)[to] = lms_frontier_make_task (origins[to].frontier, &origins[to].node);
}

static void
keep_first_tasks (Step *self, guint n)
{
  g_array_set_size (self->tasks, n);
  g_array_set_size (self->origins, n);
}

/* Leaves only the leaves as tasks. */
static gboolean
sift_boxes (Step *self, GError **error)
{
  const guint n = self->tasks->len;
  g_autofree LmsVerdict *verdicts = g_new0 (LmsVerdict, n);
  g_autoptr (GPtrArray) lists = g_ptr_array_new ();
  Origin *origins = get_origins (self);
  guint kept = 0;

  for (const LmsFrontier *frontier = self->frontiers; frontier < self->frontiers + self->n;
       frontier++)
    for (guint i = 0; i < 2 * frontier->waiting->len; i++)
      g_ptr_array_add (lists, &g_array_index (frontier->waiting, LmsNode, i / 2).lists[i % 2]);
  if (n > 0
      && !self->device->sift (self->device, get_tasks (self), n, (LmsList *const *) lists->pdata,
                              lists->len, verdicts, error))
    {
      for (guint t = 0; t < n; t++)
        spend (self, verdicts[t].lists);
      return FALSE;
    }

  for (guint t = 0; t < n; t++)
    lms_frontier_lower_best (origins[t].frontier, verdicts[t].reached,
                             lms_get_middle (verdicts[t].box.slopes));
  for (guint t = 0; t < n; t++)
    {
      const LmsFate fate = lms_frontier_judge (origins[t].frontier, &origins[t].node, &verdicts[t]);

      if (fate != LMS_WAITING)
        spend (self, verdicts[t].lists);
      if (fate == LMS_LEAF)
        keep_task (self, t, kept++);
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
        lms_frontier_add_line (origins[t].frontier, lines[t], origins[t].node.thin);
      for (guint t = 0; t < n; t++)
        if (get_tasks (self)[t].slack > 4 * lms_frontier_get_slack (origins[t].frontier))
          keep_task (self, t, kept++);
        else
          origins[t].frontier->share_done += origins[t].node.share;
      keep_first_tasks (self, kept);
    }
  return TRUE;
}

static void
report_gap (const LmsFrontier *self, AssayJob *job)
{
  double least = self->best;

  for (guint i = 0; i < self->waiting->len; i++)
    least = MIN (least, g_array_index (self->waiting, LmsNode, i).least);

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
        take_boxes (self, &self->frontiers[s]);
      if (!assay_job_check (job, error) || !sift_boxes (self, error) || !solve_leaves (self, error))
        return FALSE;
      g_ptr_array_set_size (self->spent, 0);

      waiting = FALSE;
      for (gsize s = 0; s < self->n; s++)
        {
          waiting |= self->frontiers[s].waiting->len > 0;
          done += self->frontiers[s].share_done;
        }
      if (report != LMS_REPORT_NOTHING)
        assay_job_advance (job, done - reported);
      if (report == LMS_REPORT_GAP)
        report_gap (self->frontiers, job);
      reported = done;
    }
  return TRUE;
}

gboolean
lms_search (LmsDevice *device, LmsQuest *quests, gsize n, AssayJob *job, LmsReport report,
            GError **error)
{
  g_autofree LmsFrontier *frontiers = g_new (LmsFrontier, n);
  g_autoptr (GArray) tasks = g_array_sized_new (FALSE, FALSE, sizeof (LmsTask), 16);
  g_autoptr (GArray) origins = g_array_sized_new (FALSE, FALSE, sizeof (Origin), 16);
  g_autoptr (GPtrArray) spent = g_ptr_array_new_with_free_func (device->free_indices);
  Step step = { device, frontiers, n, tasks, origins, spent };

  for (gsize s = 0; s < n; s++)
    lms_frontier_init (&frontiers[s], &quests[s]);

  const gboolean ok = run_steps (&step, job, report, error);
  for (LmsFrontier *frontier = frontiers; frontier < frontiers + n; frontier++)
    {
      for (guint i = 0; i < frontier->waiting->len; i++)
        spend (&step, g_array_index (frontier->waiting, LmsNode, i).lists);
      lms_frontier_finish (frontier);
    }
  return ok;
}
