#include "correlation/wave.h"

#include "base/random.h"
#include "correlation/cost.h"
#include "correlation/cpu.h"
#include "correlation/gpu.h"

#define WAVE_UNITS (1 << 18)
#define TINY_WAVE_UNITS 20
#define STEPS_BETWEEN_CHECKS 4096

#define PIECE_SECONDS 1.5e-3
#define PIECES_PER_THREAD 8
#define CPU_PIECE_BYTES (1 << 20) /* Of partial results. */
#define GPU_PIECE_BYTES (1 << 24)

/* So many units in a row mostly share their groups. */
#define UNITS_KEPT_TOGETHER 16

typedef struct
{
  AssayJob *job;
  CorrelationWalk *walk;
  CorrelationAnswer *answer;
  GArray *units, *spans; /* A span for each unit. */
  CorrelationCpu *cpu;
  CorrelationGpu *gpu;
} Wave;

static const CorrelationUnit *
get_unit (const Wave *self, gsize index)
{
  return &g_array_index (self->units, CorrelationUnit, index);
}

static CorrelationSpan *
get_span (const Wave *self, gsize index)
{
  return &g_array_index (self->spans, CorrelationSpan, index);
}

static gboolean
gather (Wave *self, GError **error)
{
  const guint most = assay_tiny_pieces () ? TINY_WAVE_UNITS : WAVE_UNITS;
  GArray *steps = self->walk->steps;

  g_array_set_size (self->units, 0);
  for (gsize taken = 0; steps->len > 0 && self->units->len < most; taken++)
    {
      const CorrelationStep step = g_array_index (steps, CorrelationStep, steps->len - 1);

      g_array_set_size (steps, steps->len - 1);
      if ((taken % STEPS_BETWEEN_CHECKS == 0 && !assay_job_check (self->job, error))
          || !correlation_walk_take (self->walk, step, steps, self->units, self->answer, error))
        return FALSE;
    }
  return TRUE;
}

/* Dense parts of the sky then come all through the wave, and its progress is even in time. */
static void
shuffle (GArray *units)
{
  typedef struct
  {
    CorrelationUnit units[UNITS_KEPT_TOGETHER];
  } Bundle;
  Bundle *bundles = (Bundle *) units->data;

  for (gsize n = units->len / UNITS_KEPT_TOGETHER; n > 1; n--)
    {
      Bundle *other = &bundles[assay_random (0, n) % n];
      const Bundle last = bundles[n - 1];

      bundles[n - 1] = *other;
      *other = last;
    }
}

static void
find_spans (Wave *self)
{
  g_array_set_size (self->spans, self->units->len);
  for (gsize i = 0; i < self->units->len; i++)
    *get_span (self, i) = correlation_walk_get_span (self->walk, get_unit (self, i));
}

static gboolean
do_on_cpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Wave *self = data;

  return correlation_cpu_do_units (self->cpu, worker, get_unit (self, piece->first),
                                   get_span (self, piece->first), piece->count, piece->partials,
                                   error);
}

static gboolean
merge (gpointer data, gsize index, gconstpointer partial, GError **error)
{
  const Wave *self = data;
  const CorrelationWalk *walk = self->walk;
  const CorrelationEntry entry = correlation_walk_get_entry (walk, get_unit (self, index)->groups);
  const guint64 *counts = partial;

  return correlation_answer_add_span (self->answer, &entry, *get_span (self, index), counts,
                                      (const CorrelationSum *) (counts + walk->task.cells), error);
}

/* So many units take a piece's time, at this many times a thread's speed. */
static gsize
get_piece_units (const AssayRound *round, double speed)
{
  const double share = PIECE_SECONDS * speed / MAX (round->work, PIECE_SECONDS * speed);

  return (gsize) (share * (double) round->units);
}

#ifdef ASSAY_WITH_CUDA
static gboolean
do_on_gpu (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Wave *self = data;

  return correlation_gpu_do_units (self->gpu, worker, get_unit (self, piece->first), piece->count,
                                   piece->partials, error);
}

static void
offer_to_gpu (Wave *self, AssayRound *round)
{
  const gsize wanted = get_piece_units (round, CORRELATION_GPU_THREADS);
  const gsize most = MIN (GPU_PIECE_BYTES / round->partial_size, round->units);

  if (self->gpu == NULL)
    self->gpu = correlation_gpu_new (self->job, self->walk, wanted, most);
  round->gpu_piece = correlation_gpu_get_piece (self->gpu, wanted);
  round->on_gpu = do_on_gpu;
}
#endif

static gboolean
run (Wave *self, double work, GError **error)
{
  AssayRound round = { .units = self->units->len,
                       .work = work,
                       .on_cpu = do_on_cpu,
                       .merge = merge,
                       .partial_size = correlation_partial_size (&self->walk->task),
                       .data = self,
                       .portable = TRUE,
                       .spread = TRUE };
  const gsize to_share = round.units / PIECES_PER_THREAD / assay_job_count_all_threads (self->job);

  round.cpu_piece =
      MIN (get_piece_units (&round, 1), MIN (to_share, CPU_PIECE_BYTES / round.partial_size));
#ifdef ASSAY_WITH_CUDA
  if (assay_job_uses_gpu (self->job) && round.units > 0)
    offer_to_gpu (self, &round);
#endif
  return assay_job_run_round (self->job, &round, error);
}

gboolean
correlation_run_waves (AssayJob *job, CorrelationWalk *walk, CorrelationAnswer *answer,
                       const char *stage, double later, GError **error)
{
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (CorrelationUnit));
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (CorrelationSpan));
  g_autoptr (CorrelationCpu) cpu = correlation_cpu_new (&walk->task);
  Wave wave = { job, walk, answer, units, spans, cpu };
  gboolean ok = TRUE;

  while (ok && walk->steps->len > 0 && (ok = gather (&wave, error)))
    {
      const double work = correlation_cost_of_units (walk, units);

      assay_job_set_stage (job, stage, work + correlation_cost_of_steps (walk, NULL) + later);
      shuffle (units);
      find_spans (&wave);
      ok = run (&wave, work, error);
    }
#ifdef ASSAY_WITH_CUDA
  g_clear_pointer (&wave.gpu, correlation_gpu_free);
#endif
  return ok;
}
