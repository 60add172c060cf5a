/* Boxes on the CPU. A thread takes a whole box, while its points are in the cache. Only the lists
 * of a large box are cut into parts, which the threads share. Lists stay in the order of x. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/devices.h"
#include "regression/lms/cpu-lists.h"
#include "regression/lms/leaf.h"
#include "regression/lms/search.h"

/* List entries that are worth waking other threads for, and that make one piece. */
#define ENTRIES_IN_PIECE 16384
#define ENTRIES_IN_PART 65536

typedef uint32_t Counts[LMS_N_VALUES * LMS_MOST_BINS];

typedef struct
{
  LmsRun run;
  LmsList kept;
  Counts counts;
} Part;

typedef struct Cpu Cpu;
typedef gboolean (*UnitFunc) (const Cpu *self, gsize unit, GError **error);

struct Cpu
{
  LmsDevice base;
  AssayJob *job; /* NULL to stay on the calling thread. */
  gboolean avx2;
  uint32_t part_entries;

  /* Of the call in hand. */
  UnitFunc func;
  const LmsTask *tasks;
  LmsVerdict *verdicts;
  LmsLine *lines;
  Part *parts;
  gsize *first_parts; /* Of each box, and then the end. */
};

static void
count_part (const Cpu *self, Part *part)
{
  const uint32_t bins = part->run.task->rulers[part->run.edge].bins;

  memset (part->counts, 0, sizeof (uint32_t) * LMS_N_VALUES * bins);
  lms_count_run (&part->run, self->avx2, part->counts);
}

/* A box has at least one part for each edge, the lower's first. */
static void
judge_parts (const Cpu *self, Part *parts, gsize n)
{
  const LmsTask *task = parts->run.task;
  LmsVerdict *verdict = &self->verdicts[task - self->tasks];
  uint32_t *totals[2] = { parts->counts, parts[n - 1].counts };
  LmsHistogram edges[2];

  for (const Part *part = parts + 1; part < parts + n - 1; part++)
    for (uint32_t i = 0, edge = part->run.edge; i < LMS_N_VALUES * task->rulers[edge].bins; i++)
      totals[edge][i] += part->counts[i];
  for (int edge = LMS_LOWER; edge <= LMS_UPPER; edge++)
    {
      const size_t bins = task->rulers[edge].bins;

      for (uint32_t *counts = totals[edge]; counts < totals[edge] + LMS_N_VALUES * bins;
           counts += bins)
        for (size_t bin = 1; bin < bins; bin++)
          counts[bin] += counts[bin - 1];
      edges[edge] = lms_get_histogram (task, edge, totals[edge]);
    }

  *verdict = lms_begin_verdict (task);
  for (uint32_t bin = 0; bin < task->rulers[LMS_LOWER].bins; bin++)
    lms_judge_bin (task, edges, bin, verdict);
  lms_end_verdict (task, edges, verdict);
  for (int edge = LMS_LOWER; edge <= LMS_UPPER; edge++)
    verdict->lists[edge].below = task->lists[edge].below;
}

static gboolean
make_room (const Cpu *self, const LmsTask *task, GError **error)
{
  LmsVerdict *verdict = &self->verdicts[task - self->tasks];

  for (int edge = LMS_LOWER; edge <= LMS_UPPER && lms_has_windows (verdict); edge++)
    {
      verdict->lists[edge].indices =
          assay_alloc_uncleared (task->lists[edge].size, sizeof (uint32_t), _ ("the fit"), error);
      if (verdict->lists[edge].indices == NULL)
        return FALSE;
    }
  return TRUE;
}

static void
filter_part (const Cpu *self, Part *part)
{
  const LmsVerdict *verdict = &self->verdicts[part->run.task - self->tasks];

  if (!lms_has_windows (verdict))
    return;
  part->kept.indices = verdict->lists[part->run.edge].indices + part->run.first;
  lms_filter_run (&part->run, verdict, self->avx2, &part->kept);
}

static void
join_parts (const Cpu *self, const Part *parts, gsize n)
{
  LmsVerdict *verdict = &self->verdicts[parts->run.task - self->tasks];

  if (!lms_has_windows (verdict))
    return;
  for (const Part *part = parts; part < parts + n; part++)
    {
      LmsList *list = &verdict->lists[part->run.edge];

      memmove (list->indices + list->size, part->kept.indices, part->kept.size * sizeof (uint32_t));
      list->size += part->kept.size;
      list->below += part->kept.below;
    }
  for (LmsList *list = verdict->lists; list < verdict->lists + 2; list++)
    if (list->size > 0)
      {
        list->indices = g_renew (uint32_t, list->indices, list->size);
        list->leftmost = list->indices[0];
        list->rightmost = list->indices[list->size - 1];
      }
}

static gsize
count_parts (const Cpu *self, gsize box)
{
  return self->first_parts[box + 1] - self->first_parts[box];
}

static gboolean
count_unit (const Cpu *self, gsize part, GError **error)
{
  count_part (self, &self->parts[part]);
  return TRUE;
}

/* Judges a large box, and does all the work of a small one. */
static gboolean
judge_unit (const Cpu *self, gsize box, GError **error)
{
  const LmsTask *task = &self->tasks[box];
  Part whole[2];

  if (count_parts (self, box) > 0)
    {
      judge_parts (self, self->parts + self->first_parts[box], count_parts (self, box));
      return make_room (self, task, error);
    }

  for (int edge = LMS_LOWER; edge <= LMS_UPPER; edge++)
    {
      whole[edge].run = (LmsRun){ task, edge, 0, task->lists[edge].size };
      count_part (self, &whole[edge]);
    }
  judge_parts (self, whole, 2);
  if (!make_room (self, task, error))
    return FALSE;
  filter_part (self, &whole[LMS_LOWER]);
  filter_part (self, &whole[LMS_UPPER]);
  join_parts (self, whole, 2);
  return TRUE;
}

static gboolean
filter_unit (const Cpu *self, gsize part, GError **error)
{
  filter_part (self, &self->parts[part]);
  return TRUE;
}

static gboolean
join_unit (const Cpu *self, gsize box, GError **error)
{
  if (count_parts (self, box) > 0)
    join_parts (self, self->parts + self->first_parts[box], count_parts (self, box));
  return TRUE;
}

static gboolean
solve_unit (const Cpu *self, gsize box, GError **error)
{
  const LmsTask *task = &self->tasks[box];
  LmsTie tie = lms_begin_tie (task->limit, task->slack);
  LmsLeaf leaf = { 0 };
  bool any = true;

  lms_load_leaf (task, &leaf, 0, 1);
  for (int pass = 0; pass < LMS_TIE_PASSES && any; pass++)
    {
      any = false;
      for (int edge = LMS_LOWER; edge <= LMS_UPPER; edge++)
        for (uint32_t i = leaf.starts[edge]; i < leaf.starts[edge + 1]; i++)
          for (uint32_t j = i + 1; j < leaf.starts[edge + 1]; j++)
            {
              const LmsLine line = lms_try_pair (task, &leaf, edge, i, j, tie.widest);

              any |= line.width <= tie.widest;
              lms_offer (&tie, pass, line);
            }
    }
  self->lines[box] = tie.best;
  return TRUE;
}

static gboolean
do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Cpu *self = data;

  for (gsize unit = piece->first; unit < piece->first + piece->count; unit++)
    if (!self->func (self, unit, error))
      return FALSE;
  return TRUE;
}

/* `cost` is that of all units, in list entries. */
static gboolean
do_units (Cpu *self, UnitFunc func, gsize units, gsize cost, GError **error)
{
  const AssayRound round = { .units = units,
                             .cpu_piece = units * ENTRIES_IN_PIECE / (cost + 1),
                             .on_cpu = do_piece,
                             .data = self };

  self->func = func;
  return self->job != NULL && units > 0 ? assay_job_run_round (self->job, &round, error)
                                        : do_piece (self, NULL, &(AssayPiece){ 0, units }, error);
}

/* Gives the number of a box's parts, which is 0 for a small one, and makes them unless `parts` is
 * NULL. */
static gsize
cut_box (const Cpu *self, const LmsTask *task, Part *parts)
{
  gsize n = 0;

  if (lms_count_entries (task->lists) / 2 <= self->part_entries)
    return 0;
  for (int edge = LMS_LOWER; edge <= LMS_UPPER; edge++)
    {
      const gsize size = task->lists[edge].size, count = size / self->part_entries + 1;

      for (gsize i = 0; parts != NULL && i < count; i++)
        parts[n + i].run = (LmsRun){ task, edge, size * i / count, size * (i + 1) / count };
      n += count;
    }
  return n;
}

static gboolean
sift (LmsDevice *device, const LmsTask *tasks, gsize n, LmsList *const *waiting, gsize n_waiting,
      LmsVerdict *verdicts, GError **error)
{
  Cpu *self = (Cpu *) device;
  g_autofree gsize *first_parts = self->first_parts = g_new0 (gsize, n + 1);
  gsize entries = 0;

  for (gsize t = 0; t < n; t++)
    {
      first_parts[t + 1] = first_parts[t] + cut_box (self, &tasks[t], NULL);
      entries += lms_count_entries (tasks[t].lists);
    }

  const gsize n_parts = first_parts[n], shared = n_parts * self->part_entries;
  g_autofree Part *parts = self->parts = g_new (Part, n_parts);

  for (gsize t = 0; t < n && n_parts > 0; t++)
    cut_box (self, &tasks[t], parts + first_parts[t]);
  self->tasks = tasks;
  self->verdicts = verdicts;
  return do_units (self, count_unit, n_parts, shared, error)
         && do_units (self, judge_unit, n, entries, error)
         && do_units (self, filter_unit, n_parts, shared, error)
         && do_units (self, join_unit, n_parts > 0 ? n : 0, shared, error);
}

static gboolean
solve (LmsDevice *device, const LmsTask *tasks, gsize n, LmsLine *lines, GError **error)
{
  Cpu *self = (Cpu *) device;

  self->tasks = tasks;
  self->lines = lines;
  return do_units (self, solve_unit, n, n * LMS_LEAF_POINTS * LMS_LEAF_POINTS, error);
}

gboolean
lms_search_on_cpu (LmsQuest *quest, AssayJob *job, gboolean threaded, LmsReport report,
                   GError **error)
{
  const LmsCloud *cloud = quest->cloud;
  Cpu self = { { sift, solve, g_free },
               threaded ? job : NULL,
               assay_devices_get_simd () == ASSAY_SIMD_AVX2,
               assay_tiny_pieces () ? cloud->size / 8 + 1 : ENTRIES_IN_PART };

  quest->arrays = (LmsArrays){ cloud->points, cloud->sketches, cloud->weights };
  return lms_search (&self.base, quest, 1, job, report, error);
}
