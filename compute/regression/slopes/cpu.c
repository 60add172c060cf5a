/* The steps of a search on the CPU. Small problems take a thread each; a large one is cut into
 * chunks for all the threads. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/devices.h"
#include "engine/round.h"
#include "regression/slopes/cpu.h"
#include "regression/slopes/devices.h"

/* Worth waking a thread for, and still within its cache. */
#define LEAST_CHUNK 4000
#define MOST_CHUNK 32768
#define TINY_CHUNK 50

/* Larger problems are shared even when there are enough for a thread each, to bound the memory. */
#define MOST_ALONE 200000

typedef struct
{
  AssayJob *job;
  SlopesMethod method;
  const RegressionBatch *batch;
  gboolean avx2, tiny;
  gsize most_alone;
} Plan;

typedef struct
{
  const Plan *plan;
  gboolean shared;
  SlopesSearch *search;
  SlopesSort sort;
  gsize n, chunk, n_chunks;

  guint32 *base, *order, *passed;
  guint8 *chosen; /* A bit for each point. */
  double *picked;
  atomic_uint_least64_t passes;

  gsize run;        /* The chunks in a sorted run, at this level of merging. */
  SlopesRuns *runs; /* What moves in each merge of that level. */
  gsize n_values;
} Work;

static gboolean
do_each (Work *self, gsize count, AssayEachFunc func, GError **error)
{
  if (self->shared)
    return assay_job_for_each (self->plan->job, count, 0, func, self, error);
  for (gsize i = 0; i < count; i++)
    if (!func (self, i, 0, error))
      return FALSE;
  return TRUE;
}

static gsize
get_chunk_start (const Work *self, gsize chunk)
{
  return MIN (chunk * self->chunk, self->n);
}

static gboolean
sort_chunk (gpointer data, gsize chunk, guint thread, GError **error)
{
  Work *self = data;
  const gsize first = get_chunk_start (self, chunk), end = get_chunk_start (self, chunk + 1);

  slopes_load_items (&self->sort, self->base, self->chosen, first, end);
  slopes_sort_range (&self->sort, first, end);
  return assay_job_check (self->plan->job, error);
}

/* The merge that covers a chunk, and the places in the chunk that it changes. */
static SlopesRuns
get_merge (const Work *self, gsize chunk, gsize *first, gsize *end)
{
  const SlopesRuns runs = self->runs[chunk / (2 * self->run)];

  *first = MAX (runs.first, get_chunk_start (self, chunk));
  *end = MIN (runs.end, get_chunk_start (self, chunk + 1));
  return runs;
}

static gboolean
merge_chunk (gpointer data, gsize chunk, guint thread, GError **error)
{
  Work *self = data;
  gsize first, end;
  const SlopesRuns runs = get_merge (self, chunk, &first, &end);

  if (first < end)
    slopes_merge_part (&self->sort, runs, first, end);
  return TRUE;
}

static gboolean
copy_chunk_back (gpointer data, gsize chunk, guint thread, GError **error)
{
  const Work *self = data;
  gsize first, end;

  get_merge (self, chunk, &first, &end);
  if (first < end)
    memcpy (self->sort.items + first, self->sort.spare + first,
            (end - first) * sizeof (SlopesItem));
  return TRUE;
}

static gboolean
sort_items (Work *self, GError **error)
{
  const gboolean shared = self->shared;
  gboolean ok = do_each (self, self->n_chunks, sort_chunk, error);

  for (self->run = 1; ok && self->run < self->n_chunks; self->run *= 2)
    {
      gsize moved = 0;

      for (gsize c = 0, m = 0; c < self->n_chunks; c += 2 * self->run, m++)
        {
          const SlopesRuns whole = { get_chunk_start (self, c),
                                     get_chunk_start (self, c + self->run),
                                     get_chunk_start (self, c + 2 * self->run) };

          self->runs[m] = slopes_trim_runs (&self->sort, whole);
          moved += self->runs[m].end - self->runs[m].first;
        }
      self->shared = shared && moved > 2 * self->chunk;
      ok = do_each (self, self->n_chunks, merge_chunk, error)
           && do_each (self, self->n_chunks, copy_chunk_back, error);
    }
  self->shared = shared;
  return ok;
}

static gboolean
store_chunk (gpointer data, gsize chunk, guint thread, GError **error)
{
  Work *self = data;
  const SlopesItem *items = self->sort.items;
  const gsize first = get_chunk_start (self, chunk), end = get_chunk_start (self, chunk + 1);
  guint64 passes = 0;

  for (gsize k = first; k < end; k++)
    {
      self->order[k] = items[k].point;
      passes += items[k].passed;
    }
  for (gsize k = first; self->plan->method == SLOPES_REPEATED_MEDIAN && k < end; k++)
    self->passed[items[k].point] = items[k].passed;
  self->passes += passes;
  return TRUE;
}

static void
tally_runs (const SlopesItem *items, gsize n, SlopesTally *tally)
{
  unsigned __int128 ties = 0;

  for (gsize first = 0, end = 1; first < n; end++)
    if (end == n || items[end].key != items[first].key)
      {
        tally->tied += (end - first) * (end - first - 1) / 2;
        ties += slopes_weigh_run (end - first);
        first = end;
      }
  tally->ties[0] = (guint64) ties;
  tally->ties[1] = (guint64) (ties >> 64);
}

static gboolean
make_chunk_of_values (gpointer data, gsize chunk, guint thread, GError **error)
{
  const Work *self = data;
  const gsize first = chunk * self->chunk, end = MIN (first + self->chunk, self->n_values);

  slopes_make_values (&self->sort, first, end);
  return TRUE;
}

static gboolean
pick_for_chunk_of_streams (gpointer data, gsize chunk, guint thread, GError **error)
{
  const Work *self = data;
  const gsize n = self->sort.step->n_streams;

  for (gsize s = chunk * n / self->n_chunks; s < (chunk + 1) * n / self->n_chunks; s++)
    slopes_pick (self->sort.values, self->sort.streams[s].count, self->search->picks + 2 * s, 2,
                 self->picked + 2 * s);
  return TRUE;
}

static gboolean
pick_values (Work *self, GError **error)
{
  const SlopesStep *step = self->sort.step;

  self->n_values = step->kind == SLOPES_DRAW_PAIRS ? MIN (self->sort.drawn, self->sort.capacity)
                                                   : step->n_values;
  if (!do_each (self, assay_divide_up (self->n_values, self->chunk), make_chunk_of_values, error))
    return FALSE;
  if (step->kind == SLOPES_DRAW_POINTS)
    return do_each (self, self->n_chunks, pick_for_chunk_of_streams, error);
  slopes_pick (self->sort.values, self->n_values, self->search->picks, step->n_picks, self->picked);
  return TRUE;
}

static void
mark_chosen (Work *self)
{
  memset (self->chosen, 0, self->n / 8 + 1);
  for (guint32 s = 0; s < self->sort.step->n_streams; s++)
    self->chosen[self->sort.streams[s].point / 8] |= 1 << self->sort.streams[s].point % 8;
}

static gboolean
do_step (Work *self, SlopesReply *reply, GError **error)
{
  const SlopesStep *step = self->sort.step;

  if (step->rebase)
    {
      guint32 *unused = self->base;

      self->base = self->order;
      self->order = unused;
    }
  *reply = (SlopesReply){ .picked = self->picked, .order = self->order, .passed = self->passed };
  self->sort.drawn = 0;
  self->passes = 0;

  if (step->kind == SLOPES_DRAW_POINTS)
    mark_chosen (self);
  if (step->kind != SLOPES_SORT && step->kind != SLOPES_COUNT)
    return step->n_picks == 0
           || ((step->kind == SLOPES_RESIDUALS || sort_items (self, error))
               && pick_values (self, error));

  if (!sort_items (self, error) || !do_each (self, self->n_chunks, store_chunk, error))
    return FALSE;
  reply->tally.passes = self->passes;
  if (step->kind == SLOPES_SORT)
    tally_runs (self->sort.items, self->n, &reply->tally);
  return TRUE;
}

/* A power of two of chunks, so that the merges are even. */
static gsize
choose_chunk (const Plan *plan, gsize n, gboolean shared)
{
  const gsize wanted = shared ? 2 * (gsize) assay_job_get_threads (plan->job) : 1;
  gsize chunks = 1;

  if (plan->tiny)
    return TINY_CHUNK;
  while (n / chunks > MOST_CHUNK || (chunks < wanted && n / chunks / 2 >= LEAST_CHUNK))
    chunks *= 2;
  return n / chunks + 1;
}

/* Without a worker, this is the thread that drives the job, and all the threads share the work. */
static gboolean
fit_problem (const Plan *plan, gsize index, AssayWorker *worker, GError **error)
{
  const RegressionProblem *problem = &plan->batch->problems[index];
  const gsize n = problem->n, chunk = choose_chunk (plan, n, worker == NULL);
  g_auto (SlopesSearch) search = { 0 };
  Work self = { plan, worker == NULL, &search, .n = n, chunk, assay_divide_up (n, chunk) };

  if (!slopes_search_init (&search, plan->job, plan->method, problem, &plan->batch->fits[index],
                           error))
    return FALSE;

  const gsize bytes = n * (2 * sizeof (SlopesItem) + 3 * sizeof (guint32)) + n / 8 + 1
                      + (search.limits.values + search.limits.picks) * sizeof (double)
                      + self.n_chunks * sizeof (SlopesRuns);
  g_autofree gpointer owned = worker ? NULL : assay_alloc (bytes, 1, _ ("working space"), error);
  SlopesItem *items = worker ? assay_worker_get_scratch (worker, bytes, error) : owned;
  if (items == NULL)
    return FALSE;

  self.sort = (SlopesSort){ &search.step,
                            search.streams,
                            { problem->x, problem->y },
                            items,
                            items + n,
                            (SlopesValue *) (items + 2 * n),
                            search.limits.values,
                            .avx2 = plan->avx2 };
  self.picked = (double *) (self.sort.values + search.limits.values);
  self.runs = (SlopesRuns *) (self.picked + search.limits.picks);
  self.base = (guint32 *) (self.runs + self.n_chunks);
  self.order = self.base + n;
  self.passed = self.order + n;
  self.chosen = (guint8 *) (self.passed + n);

  for (SlopesReply reply; search.step.kind != SLOPES_DONE;)
    if (!do_step (&self, &reply, error) || !slopes_search_advance (&search, &reply, error))
      return FALSE;
  return TRUE;
}

static gboolean
fit_small_problems (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Plan *plan = data;

  for (gsize p = piece->first; p < piece->first + piece->count; p++)
    if (plan->batch->problems[p].n <= plan->most_alone && !fit_problem (plan, p, worker, error))
      return FALSE;
  return TRUE;
}

gboolean
slopes_fit_batch (AssayJob *job, SlopesMethod method, const RegressionBatch *batch, GError **error)
{
  const gsize threads = assay_job_get_threads (job);
  Plan plan = { job, method, batch, assay_devices_get_simd () == ASSAY_SIMD_AVX2,
                assay_tiny_pieces () };
  gsize points = 0;

  for (gsize p = 0; p < batch->n; p++)
    points += batch->problems[p].n;
  /* A problem is shared if it is more than a thread's part of the whole. */
  plan.most_alone = plan.tiny ? TINY_CHUNK : CLAMP (points / threads, LEAST_CHUNK, MOST_ALONE);
  if (assay_job_uses_gpu (job))
    plan.most_alone = G_MAXSIZE;

  for (gsize p = 0; p < batch->n; p++)
    if (batch->problems[p].n > plan.most_alone && !fit_problem (&plan, p, NULL, error))
      return FALSE;

  const AssayRound round = { .units = batch->n,
                             .cpu_piece = batch->n * 500 / MAX (points, 1),
                             .on_cpu = fit_small_problems,
                             .data = &plan,
                             .portable = TRUE };
#ifdef ASSAY_WITH_CUDA
  if (assay_job_uses_gpu (job))
    return slopes_gpu_run_round (job, method, batch, round, error);
#endif
  return assay_job_run_round (job, &round, error);
}
