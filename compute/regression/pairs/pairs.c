/* Cuts a batch into spans of lines, packs those into parcels of equal work, and merges what they
 * find. */
#include "regression/pairs/pairs.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>

#include "base/format.h"
#include "base/memory.h"
#include "regression/linear/team.h"
#include "regression/pairs/search.h"

/* Work is counted in residuals. A line costs this many more, and a span this many lines more. */
#define LINE_OVERHEAD 32
#define SPAN_OVERHEAD 512

#define SECONDS_TO_SELECT_A_ROW 2e-8

#define LEAST_CPU_PARCEL 1e6
#define MOST_CPU_PARCEL 3e7
#define GPU_PARCEL 4e9

typedef struct
{
  _Atomic double least; /* Shared as it falls. It only saves work, so its timing changes nothing. */
  PairsLine line;
  gsize first_span, first_value;
} Best;

/* What a rank tells the others of a span. */
typedef struct
{
  double least;
  guint64 chosen;
} Finding;

typedef struct
{
  const RegressionBatch *batch;
  Best *best; /* For each problem. */
  double *scratch;
  float *sketch_values;
  double parcel_work;

  PairsSpan *spans;
  gsize *owners; /* The problem of each span. */
  gsize n_spans;
  gsize *parcels; /* The first span of each, and then the end. */
} Search;

static void
search_clear (Search *self)
{
  g_free (self->best);
  g_free (self->scratch);
  g_free (self->sketch_values);
  g_free (self->spans);
  g_free (self->owners);
  g_free (self->parcels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, search_clear)

static gsize
count_lines (gsize n)
{
  return n * (n - 1) / 2;
}

static double
get_work (gsize n, gsize lines)
{
  return (double) (lines + SPAN_OVERHEAD) * (double) (n + LINE_OVERHEAD);
}

static gboolean
refuse_size (const RegressionBatch *batch, GError **error)
{
  const AssayText limit = assay_format_count (REGRESSION_PAIRS_MAX_ROWS);

  if (batch->n == 1)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--method lms-pairs tries every pair of rows, and takes at most %s rows, "
                          "not %s. Use lms, which is quick at any size and fits at least as well."),
                       limit.text, assay_format_count (batch->problems[0].n).text);
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("--method lms-pairs tries every pair of rows, and these %s fits are more "
                        "work than its limit, one fit of %s rows. Use lms, which is quick at any "
                        "size and fits at least as well."),
                     assay_format_count (batch->n).text, limit.text);
}

static double
get_parcel_work (const AssayJob *job, double work)
{
  if (assay_tiny_pieces ())
    return 4e4;
  /* A parcel takes less device memory than a sixteenth of a byte for each unit of its work. */
  if (assay_job_get_audience (job) == ASSAY_FOR_GPUS)
    return CLAMP (16.0 * (double) assay_job_get_gpu_budget (job), MOST_CPU_PARCEL, GPU_PARCEL);
  return CLAMP (work / (8.0 * assay_job_count_all_threads (job)), LEAST_CPU_PARCEL,
                MOST_CPU_PARCEL);
}

static gsize
get_span_lines (gsize n, double parcel_work)
{
  return (gsize) (parcel_work / (double) (n + LINE_OVERHEAD)) + 1;
}

static double
estimate (gconstpointer data, gsize index)
{
  return SECONDS_TO_SELECT_A_ROW * (double) ((const Search *) data)->batch->problems[index].n;
}

static gboolean
cut_problem (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const Search *self = data;
  const RegressionProblem *p = &self->batch->problems[index];
  const gsize lines = count_lines (p->n), step = get_span_lines (p->n, self->parcel_work);
  g_autofree double *scratch = g_new (double, p->n);
  const double noise = pairs_get_noise (p, scratch);
  const PairsSketch sketch = pairs_sketch (p, self->sketch_values + self->best[index].first_value);

  for (gsize first = 0, s = self->best[index].first_span; first < lines; first += step, s++)
    {
      self->owners[s] = index;
      self->spans[s] =
          (PairsSpan){ p->x, p->y, p->n, p->h, first, MIN (step, lines - first), noise, sketch };
    }
  return TRUE;
}

static gboolean
make_spans (Search *self, const RegressionTeam *team, GError **error)
{
  const RegressionBatch *batch = self->batch;
  const RegressionTasks cutting = { batch->n, estimate, cut_problem, self };
  const char *what = _ ("the lines through pairs of rows");
  gsize values = 0, rows = 0;

  self->best = assay_new (Best, batch->n, what, error);
  if (self->best == NULL)
    return FALSE;
  for (gsize i = 0; i < batch->n; i++)
    {
      const gsize n = batch->problems[i].n;

      self->best[i] = (Best){ INFINITY, { INFINITY, INFINITY }, self->n_spans, values };
      self->n_spans += (count_lines (n) - 1) / get_span_lines (n, self->parcel_work) + 1;
      values += 2 * pairs_pad (n);
      rows = MAX (rows, n);
    }
  self->scratch = g_new (double, rows);
  self->sketch_values = assay_new (float, values, what, error);
  self->spans = self->sketch_values ? assay_new (PairsSpan, self->n_spans, what, error) : NULL;
  self->owners = self->spans ? assay_new (gsize, self->n_spans, what, error) : NULL;
  self->parcels = self->owners ? assay_new (gsize, self->n_spans + 1, what, error) : NULL;
  return self->parcels != NULL && regression_team_share (team, &cutting, error);
}

static void
lower_least (Search *self, gsize span)
{
  _Atomic double *least = &self->best[self->owners[span]].least;
  double seen = *least;

  while (self->spans[span].least < seen
         && !atomic_compare_exchange_weak (least, &seen, self->spans[span].least))
    continue;
}

static gboolean
search_parcel (Search *self, AssayWorker *worker, gsize parcel,
               gboolean (*search) (AssayWorker *, PairsSpan *, gsize, GError **), GError **error)
{
  const gsize first = self->parcels[parcel], end = self->parcels[parcel + 1];

  for (gsize s = first; s < end; s++)
    {
      self->spans[s].least = self->best[self->owners[s]].least;
      self->spans[s].chosen = PAIRS_NO_LINE;
    }
  if (!search (worker, self->spans + first, end - first, error))
    return FALSE;

  for (gsize s = first; s < end; s++)
    lower_least (self, s);
  return TRUE;
}

static gboolean
do_on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  return search_parcel (data, worker, piece->first, pairs_search_on_cpu, error);
}

#ifdef ASSAY_WITH_CUDA
static gboolean
do_on_gpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  return search_parcel (data, worker, piece->first, pairs_search_on_gpu, error);
}
#endif

/* Ranks share a round only if each parcel is one span, as it is for a single problem. */
static void
pack (gpointer data, gsize first, gsize count, gpointer bytes)
{
  const PairsSpan *spans = ((const Search *) data)->spans + first;

  for (gsize i = 0; i < count; i++)
    ((Finding *) bytes)[i] = (Finding){ spans[i].least, spans[i].chosen };
}

static void
unpack (gpointer data, gsize first, gsize count, gconstpointer bytes)
{
  Search *self = data;
  const Finding *finding = bytes;

  for (gsize s = first; s < first + count; s++, finding++)
    {
      self->spans[s].least = finding->least;
      self->spans[s].chosen = finding->chosen;
      lower_least (self, s);
    }
}

static gboolean
search_spans (Search *self, AssayJob *job, double progress, GError **error)
{
  AssayRound round = { .work = progress,
                       .on_cpu = do_on_cpu,
                       .data = self,
                       .portable = TRUE,
                       .pack = pack,
                       .unpack = unpack,
                       .output_size = sizeof (Finding) };
  double packed = INFINITY;

#ifdef ASSAY_WITH_CUDA
  round.on_gpu = do_on_gpu;
#endif
  for (gsize s = 0; s < self->n_spans; s++)
    {
      const double work = get_work (self->spans[s].n, self->spans[s].count);

      packed += work;
      if (packed > self->parcel_work)
        {
          self->parcels[round.units++] = s;
          packed = work;
        }
    }
  self->parcels[round.units] = self->n_spans;
  round.spread = round.units == self->n_spans;
  return assay_job_run_round (job, &round, error);
}

/* A span that knew a radius just above the final one may have chosen a line that does not tie
 * after all, over one that does. Only those spans are kept, to be searched again. */
static void
merge_spans (Search *self)
{
  gsize kept = 0;

  for (gsize s = 0; s < self->n_spans; s++)
    {
      const PairsSpan *span = &self->spans[s];
      Best *best = &self->best[self->owners[s]];
      const double least = best->least, limit = pairs_tie_limit (least);

      if (span->chosen == PAIRS_NO_LINE || span->least > limit)
        continue;

      const PairsLine line = pairs_get_line (span, span->chosen);
      if (!pairs_precedes (line, best->line))
        continue;
      if (span->least == least || pairs_get_radius (span, line, self->scratch) <= limit)
        best->line = line;
      else
        {
          self->owners[kept] = self->owners[s];
          self->spans[kept++] = *span;
        }
    }
  self->n_spans = kept;
}

static gboolean
report (gpointer data, gsize index, const RegressionTeam *team, GError **error)
{
  const Search *self = data;
  const RegressionProblem *p = &self->batch->problems[index];
  const PairsLine line = self->best[index].line;
  RegressionFit *fit = &self->batch->fits[index];

  if (!pairs_is_line (line))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Every line through two rows is too steep to compute. "
                          "Give --x or --y in other units."));

  g_autofree double *scratch = g_new (double, p->n);
  const double radius = pairs_get_radius (&(PairsSpan){ p->x, p->y, p->n, p->h }, line, scratch);

  fit->slopes[0] = line.slope;
  fit->intercept = line.intercept;
  fit->objective = radius * radius;
  fit->exact = TRUE;
  return TRUE;
}

gboolean
regression_lms_pairs (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  g_auto (Search) self = { batch };
  const RegressionTeam team = { job, TRUE };
  double work = 0;

  for (const RegressionProblem *p = batch->problems; p < batch->problems + batch->n; p++)
    work += get_work (p->n, count_lines (p->n));
  if (work > get_work (REGRESSION_PAIRS_MAX_ROWS, count_lines (REGRESSION_PAIRS_MAX_ROWS)))
    return refuse_size (batch, error);

  self.parcel_work = get_parcel_work (job, work);
  if (!make_spans (&self, &team, error))
    return FALSE;

  for (int pass = 0; self.n_spans > 0; pass++)
    {
      if (!search_spans (&self, job, pass == 0 ? (double) batch->n : 0, error))
        return FALSE;
      merge_spans (&self);
    }
  return regression_team_share (&team, &(RegressionTasks){ batch->n, estimate, report, &self },
                                error);
}

AssayCost
regression_lms_pairs_estimate (gsize n, guint predictors, gsize problems, gsize starts)
{
  const double work = (double) problems * get_work (n, count_lines (n));

  /* A refusal should not wait for a GPU to start. */
  if (work > get_work (REGRESSION_PAIRS_MAX_ROWS, count_lines (REGRESSION_PAIRS_MAX_ROWS)))
    return (AssayCost){ 0, INFINITY };
  return (AssayCost){ work * 1e-10 + (double) problems * (double) count_lines (n) * 2.5e-8,
                      9e-5 + work * 2.9e-13 + (double) problems * (7e-7 + (double) n * 2.5e-8) };
}
