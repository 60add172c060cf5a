/* Boxes on the CPU. The unit of work is one edge of one box. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/simd.h"
#include "engine/devices.h"
#include "regression/lms/bound.h"
#include "regression/lms/leaf.h"
#include "regression/lms/search.h"

/* Points are gathered this many at a time, so that the arithmetic on them is vectorised. */
#define BLOCK 256

/* List entries that are worth waking other threads for, and that make one piece. */
#define ENTRIES_IN_PIECE 16384

typedef struct Cpu Cpu;
typedef gboolean (*UnitFunc) (const Cpu *self, gsize unit, GError **error);

struct Cpu
{
  LmsDevice base;
  AssayJob *job; /* NULL to stay on the calling thread. */
  gboolean avx2;

  /* Of the call in hand. */
  UnitFunc func;
  const LmsTask *tasks;
  uint32_t **counts; /* For each edge. */
  LmsVerdict *verdicts;
  LmsList *lists; /* For each edge. */
  LmsLine *lines;
};

typedef struct
{
  double x[BLOCK], y[BLOCK];
  uint32_t indices[BLOCK];
  uint32_t n;
} Block;

ASSAY_BODY void
gather (const LmsTask *task, const LmsList *list, uint32_t first, Block *block)
{
  const uint32_t n = block->n = MIN (BLOCK, list->size - first);

  for (uint32_t p = 0; p < n; p++)
    {
      const uint32_t index = block->indices[p] = lms_get_index (list, first + p);

      block->x[p] = task->points[index].x;
      block->y[p] = task->points[index].y;
    }
}

ASSAY_BODY void
count_edge (const LmsTask *task, int edge, uint32_t *counts)
{
  const LmsHistogram histogram = lms_get_histogram (task, edge, counts);
  const LmsList list = task->lists[edge];
  const LmsSpan slopes = task->box.slopes;
  uint32_t at[LMS_N_VALUES][BLOCK];
  Block block;

  for (uint32_t first = 0; first < list.size; first += BLOCK)
    {
      gather (task, &list, first, &block);
      for (uint32_t p = 0; p < block.n; p++)
        {
          uint32_t bins[LMS_N_VALUES];

          lms_find_bins (&histogram, slopes, (LmsPoint){ block.x[p], block.y[p] }, bins);
          for (int value = 0; value < LMS_N_VALUES; value++)
            at[value][p] = bins[value];
        }
      for (uint32_t p = 0; p < block.n; p++)
        {
          const uint32_t weight = task->weights[block.indices[p]];

          for (int value = 0; value < LMS_N_VALUES; value++)
            counts[at[value][p]] += weight;
        }
    }

  for (size_t value = 0; value < LMS_N_VALUES; value++)
    for (size_t bin = value * histogram.bins + 1; bin < (value + 1) * histogram.bins; bin++)
      counts[bin] += counts[bin - 1];
}

/* `out` has room for the whole of the old list. */
ASSAY_BODY void
filter_edge (const LmsTask *task, int edge, LmsList *out)
{
  const LmsList list = task->lists[edge];
  const LmsSpan slopes = task->box.slopes, span = task->box.edges[edge];
  const double slack = task->slack;
  uint32_t *indices = out->indices, size = 0, below = list.below;
  int64_t sides[BLOCK];
  Block block;

  for (uint32_t first = 0; first < list.size; first += BLOCK)
    {
      gather (task, &list, first, &block);
      for (uint32_t p = 0; p < block.n; p++)
        sides[p] =
            lms_compare_with_edge ((LmsPoint){ block.x[p], block.y[p] }, slopes, span, slack);
      for (uint32_t p = 0; p < block.n; p++)
        {
          indices[size] = block.indices[p];
          size += sides[p] == 0;
          below += task->weights[block.indices[p]] * (sides[p] < 0);
        }
    }
  *out = (LmsList){ indices, size, below };
}

ASSAY_AVX2 static void
count_edge_avx2 (const LmsTask *task, int edge, uint32_t *counts)
{
  count_edge (task, edge, counts);
}

ASSAY_AVX2 static void
filter_edge_avx2 (const LmsTask *task, int edge, LmsList *out)
{
  filter_edge (task, edge, out);
}

static gboolean
count_unit (const Cpu *self, gsize unit, GError **error)
{
  const LmsTask *task = &self->tasks[unit / 2];
  const int edge = unit % 2;

  self->counts[unit] =
      g_new0 (uint32_t, (gsize) LMS_N_VALUES * lms_count_bins (&task->lists[edge]));
  if (self->avx2)
    count_edge_avx2 (task, edge, self->counts[unit]);
  else
    count_edge (task, edge, self->counts[unit]);
  return TRUE;
}

static gboolean
judge_unit (const Cpu *self, gsize unit, GError **error)
{
  const LmsTask *task = &self->tasks[unit];
  const LmsHistogram edges[] = { lms_get_histogram (task, LMS_LOWER, self->counts[2 * unit]),
                                 lms_get_histogram (task, LMS_UPPER, self->counts[2 * unit + 1]) };
  LmsVerdict verdict = lms_begin_verdict (task);

  for (uint32_t bin = 0; bin < edges[LMS_LOWER].bins; bin++)
    lms_judge_bin (task, edges, bin, &verdict);
  lms_end_verdict (task, edges, &verdict);
  self->verdicts[unit] = verdict;
  return TRUE;
}

static gboolean
filter_unit (const Cpu *self, gsize unit, GError **error)
{
  const LmsTask *task = &self->tasks[unit / 2];
  const int edge = unit % 2;
  LmsList *list = &self->lists[unit];

  list->indices = assay_new (uint32_t, task->lists[edge].size, _ ("the fit"), error);
  if (list->indices == NULL)
    return FALSE;

  if (self->avx2)
    filter_edge_avx2 (task, edge, list);
  else
    filter_edge (task, edge, list);
  list->indices = g_renew (uint32_t, list->indices, MAX (list->size, 1));
  return TRUE;
}

static gboolean
solve_unit (const Cpu *self, gsize unit, GError **error)
{
  self->lines[unit] = lms_solve_leaf (&self->tasks[unit]);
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
  return self->job != NULL ? assay_job_run_round (self->job, &round, error)
                           : do_piece (self, NULL, &(AssayPiece){ 0, units }, error);
}

static gsize
count_entries (const LmsTask *tasks, gsize n)
{
  gsize entries = 0;

  for (gsize t = 0; t < n; t++)
    entries += (gsize) tasks[t].lists[LMS_LOWER].size + tasks[t].lists[LMS_UPPER].size;
  return entries;
}

static gboolean
bound (LmsDevice *device, const LmsTask *tasks, gsize n, LmsVerdict *verdicts, GError **error)
{
  Cpu *self = (Cpu *) device;
  const gsize entries = count_entries (tasks, n);
  g_autofree uint32_t **counts = self->counts = g_new0 (uint32_t *, 2 * n);

  self->tasks = tasks;
  self->verdicts = verdicts;

  const gboolean ok =
      do_units (self, count_unit, 2 * n, entries, error)
      && do_units (self, judge_unit, n, MIN (entries, n * 8 * LMS_MOST_BINS), error);
  for (gsize unit = 0; unit < 2 * n; unit++)
    g_free (counts[unit]);
  return ok;
}

static gboolean
filter (LmsDevice *device, LmsTask *tasks, gsize n, LmsList *const *waiting, gsize n_waiting,
        GError **error)
{
  Cpu *self = (Cpu *) device;
  g_autofree LmsList *lists = self->lists = g_new0 (LmsList, 2 * n);

  self->tasks = tasks;

  const gboolean ok = do_units (self, filter_unit, 2 * n, count_entries (tasks, n), error);
  for (gsize unit = 0; unit < 2 * n; unit++)
    if (ok)
      tasks[unit / 2].lists[unit % 2] = lists[unit];
    else
      g_free (lists[unit].indices);
  return ok;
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
  Cpu self = { { bound, filter, solve, g_free },
               threaded ? job : NULL,
               assay_devices_get_simd () == ASSAY_SIMD_AVX2 };

  quest->points = quest->cloud->points;
  quest->weights = quest->cloud->weights;
  return lms_search (&self.base, quest, 1, job, report, error);
}
