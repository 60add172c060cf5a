#include "engine/bench-series.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "base/memory.h"
#include "engine/background.h"
#include "engine/bench-problem.h"
#include "engine/progress-private.h"
#include "engine/registry.h"
#include "engine/subject.h"

#define FIRST_SIZE 1000
#define REPEATS 3

/* Sizes run 1, 3, 10, 30…, so each is about this many times the last. */
#define STEP 3.2

/* An input takes at most so many bytes, and such a share of the free memory. */
#define MOST_BYTES ((guint64) 1 << 30)
#define MEMORY_SHARE 8

/* A run that was expected within the limit is cut off at this many times the limit. */
#define PATIENCE 4
#define LEAST_PATIENCE_SECONDS 2.0
#define WATCH_MILLISECONDS 20

/* One device, as it goes through the sizes. */
typedef struct
{
  AssayCurve *curve;
  double seconds; /* At the last size, whichever device did the work. */
  gboolean stopped;
} Racer;

typedef struct
{
  const AssayBenchPlan *plan;
  AssayBenchProblem problem;
  const char *title;
  AssayProgress *progress;
  AssayResult *result;
  Racer racers[ASSAY_MAX_GPUS + 1];
  guint n_racers;

  /* The size in hand. */
  gsize size;
  AssayCost cost;
  AssayRequest request;
} Series;

/* One run, while it is waited for. */
typedef struct
{
  const Series *series;
  AssayProgress *progress;
  gint64 began;
  GAsyncResult *outcome;
} Wait;

static double
seconds_since (gint64 time)
{
  return (double) (g_get_monotonic_time () - time) / G_USEC_PER_SEC;
}

static gboolean
watch_cb (gpointer data)
{
  Wait *wait = data;
  const AssayProgressState state = assay_progress_get_state (wait->progress);

  /* Waiting for its turn behind another run does not count. */
  if (state.fraction == 0 && *state.stage == '\0')
    wait->began = g_get_monotonic_time ();
  if (assay_progress_should_stop (wait->series->progress)
      || seconds_since (wait->began)
             > MAX (PATIENCE * wait->series->plan->seconds, LEAST_PATIENCE_SECONDS))
    assay_progress_cancel (wait->progress);
  return G_SOURCE_CONTINUE;
}

static void
ran_cb (GObject *source, GAsyncResult *outcome, gpointer wait)
{
  ((Wait *) wait)->outcome = g_object_ref (outcome);
}

static gboolean
time_once (const Series *self, AssayTiming *timing, GError **error)
{
  GMainContext *context = g_main_context_get_thread_default ();
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (GSource) watch = g_timeout_source_new (WATCH_MILLISECONDS);
  Wait wait = { self, progress, g_get_monotonic_time () };
  guint n;

  g_source_set_callback (watch, watch_cb, &wait, NULL);
  g_source_attach (watch, context);
  assay_run_async (&self->request, progress, ran_cb, &wait);
  while (wait.outcome == NULL)
    g_main_context_iteration (context, TRUE);
  g_source_destroy (watch);

  g_autoptr (GAsyncResult) outcome = wait.outcome;
  g_autoptr (AssayResult) result = assay_run_finish (outcome, error);

  if (result != NULL)
    *timing = *assay_result_get_timings (result, &n);
  return result != NULL;
}

static gboolean
time_best (const Series *self, const AssayCurve *curve, AssayTiming *best, GError **error)
{
  g_autofree char *gpu = g_strdup_printf ("gpu:%d", curve->gpu);
  g_autofree char *stage =
      g_strdup_printf (_ ("%s of size %s on %s"), self->title, assay_format_count (self->size).text,
                       curve->gpu >= 0 ? curve->name : _ ("the CPU"));
  AssayTiming timing;

  assay_progress_set_stage (self->progress, stage, -1);
  assay_settings_set (self->problem.settings, "device", curve->gpu >= 0 ? gpu : "cpu");
  for (int i = 0; i < REPEATS; i++)
    {
      if (!time_once (self, &timing, error))
        return FALSE;
      if (i == 0 || timing.total_seconds < best->total_seconds)
        *best = timing;
    }
  return TRUE;
}

/* Running out of time or memory is how a curve is meant to end. */
static void
warn_of_failure (const Series *self, const GError *failure)
{
  if (!g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)
      && !g_error_matches (failure, ASSAY_ERROR, ASSAY_ERROR_MEMORY))
    assay_result_warn (self->result, _ ("%s failed at size %s. %s"), self->title,
                       assay_format_count (self->size).text, failure->message);
}

static void
race (const Series *self, Racer *racer)
{
  g_autoptr (GError) failure = NULL;
  const gboolean on_gpu = racer->curve->gpu >= 0;
  AssayTiming best;

  if (!time_best (self, racer->curve, &best, &failure))
    {
      warn_of_failure (self, failure);
      racer->stopped = TRUE;
      return;
    }

  const double estimate = on_gpu ? self->cost.gpu_seconds : self->cost.cpu_seconds;
  const double seconds = MAX (best.total_seconds, 1e-6);
  const double growth =
      racer->seconds > 0 ? CLAMP (seconds / racer->seconds, STEP, STEP * STEP) : STEP;
  const AssayCurvePoint point = { (double) self->size, seconds,
                                  isfinite (estimate) ? MAX (estimate, 0) : 0 };

  racer->seconds = seconds;
  racer->stopped = seconds * growth > self->plan->seconds;

  /* An analysis may leave only small problems to the CPU; one with no estimate leaves them all. */
  if (!best.on_gpu == !on_gpu)
    g_array_append_val (racer->curve->points, point);
  else if (self->problem.plugin->estimate == NULL)
    racer->stopped = TRUE;
}

static AssayCost
find_estimate (const AssayRequest *request, AssayJob *job)
{
  const AssayPlugin *plugin = request->plugin;
  AssayArguments *arguments =
      assay_arguments_new (plugin->options, plugin->params_size, request->settings, NULL, 0, NULL);
  g_autoptr (AssaySubject) subject =
      arguments != NULL ? assay_subject_new (request, arguments, job, NULL) : NULL;

  return subject != NULL && plugin->estimate != NULL ? assay_subject_estimate (subject)
                                                     : (AssayCost){ 0 };
}

/* Gives whether to go on to the next size. */
static gboolean
measure_size (Series *self, gsize size)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (AssayProgress) making =
      assay_progress_new (assay_progress_get_cancellable (self->progress));
  g_autoptr (AssayJob) job = assay_job_new (self->plan->threads, making);
  g_autoptr (AssayInput) input =
      assay_bench_problem_make_input (&self->problem, &size, job, &failure);
  gboolean goes_on = FALSE;

  self->size = size;
  if (input == NULL)
    {
      warn_of_failure (self, failure);
      return FALSE;
    }

  self->request = (AssayRequest){ self->problem.plugin, (const AssayInput *[]){ input }, 1,
                                  self->problem.settings };
  self->cost = find_estimate (&self->request, job);
  for (Racer *racer = self->racers; racer < self->racers + self->n_racers; racer++)
    {
      if (!racer->stopped && !assay_progress_should_stop (self->progress))
        race (self, racer);
      goes_on |= !racer->stopped;
    }
  self->request = (AssayRequest){ 0 };
  return goes_on && !assay_progress_should_stop (self->progress);
}

static gsize
next_size (gsize size)
{
  return size % 3 == 0 ? size / 3 * 10 : size * 3;
}

static void
measure_sizes (Series *self)
{
  const guint64 bytes = MIN (assay_memory_available () / MEMORY_SHARE, MOST_BYTES);
  const gsize most = MIN (bytes / MAX (self->problem.bytes_each, 1), self->plan->max_size);
  gsize size = FIRST_SIZE;

  while (size < self->problem.least_size)
    size = next_size (size);
  assay_progress_set_stage (self->progress, self->title,
                            MAX (log ((double) most / (double) size) / log (STEP), 0) + 1);
  for (; size <= most && measure_size (self, size); size = next_size (size))
    assay_progress_advance (self->progress, 1);
}

gboolean
assay_bench_series_measure (const AssayBenchPlan *plan, const AssayPlugin *plugin,
                            AssayProgress *progress, AssayCalibration *calibration,
                            AssayResult *result, GError **error)
{
  g_autofree char *threads = g_strdup_printf ("%u", plan->threads);
  Series self = { plan, assay_bench_problem_init (plugin),
                  assay_plugin_translate (plugin, plugin->title), progress, result };

  assay_settings_set (self.problem.settings, "threads", threads);
  if (plan->on_cpu)
    self.racers[self.n_racers++].curve =
        assay_curve_new (plugin->name, assay_devices_get_cpu ()->name, -1, plan->threads);
  for (guint i = 0; i < plan->n_gpus; i++)
    self.racers[self.n_racers++].curve =
        assay_curve_new (plugin->name, plan->gpus[i]->name, plan->gpus[i]->index, plan->threads);

  measure_sizes (&self);

  for (guint i = 0; i < self.n_racers; i++)
    {
      g_autoptr (AssayCurve) curve = self.racers[i].curve;

      if (curve->points->len > 0)
        assay_calibration_add (calibration, curve);
      else if (self.racers[i].seconds > 0)
        assay_result_note (result, _ ("%s gave the GPU no work."), self.title);
    }
  assay_bench_problem_clear (&self.problem);
  return !g_cancellable_set_error_if_cancelled (assay_progress_get_cancellable (progress), error);
}
