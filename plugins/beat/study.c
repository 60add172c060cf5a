#include "study.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/shared.h"

/* The default step and transform length, against the window. */
#define OVERLAP 8
#define PADDING 8

/* Beyond these, times and frequencies could overflow. */
#define SLOWEST_RATE 1e-100
#define FASTEST_RATE 1e100

static void
study_clear (Study *self)
{
  samples_clear (&self->samples);
  beat_sweeps_clear (&self->sweeps);
  g_clear_pointer (&self->plan, beat_plan_unref);
  g_clear_pointer (&self->times, assay_column_unref);
  g_clear_pointer (&self->probes, assay_column_unref);
  g_clear_pointer (&self->beats, assay_column_unref);
  g_clear_pointer (&self->powers, assay_column_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Study, study_clear)

static gint64
get_step (const Params *params)
{
  return params->step != ASSAY_UNSET ? params->step : MAX (params->window / OVERLAP, 1);
}

static BeatMethod
get_method (const Params *params)
{
  return (BeatMethod){
    .window = params->window,
    .bins = params->nfft != ASSAY_UNSET ? params->nfft : PADDING * params->window,
    .rate = params->fs,
    .hann = params->taper == TAPER_HANN,
    .detrend = params->detrend == DETREND_MEAN,
    .refine = params->refine == REFINE_PARABOLIC,
  };
}

static gboolean
check_options (const Params *params, GError **error)
{
  if (params->nfft != ASSAY_UNSET && params->nfft < params->window)
    return assay_fail (
        error, ASSAY_ERROR_USAGE, _ ("--nfft must be at least the window's length, %s, not %s."),
        assay_format_count (params->window).text, assay_format_count (params->nfft).text);
  if (params->sweep.n == 1)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--sweep needs two numbers, the first and the last probing frequency, "
                          "such as 41.6,53.6."));
  for (gsize k = 0; k < params->sweep.n; k++)
    if (fabs (params->sweep.items[k]) > BEAT_LARGEST_SAMPLE)
      return assay_fail (error, ASSAY_ERROR_USAGE,
                         _ ("--sweep must be within ±%g. Give it in a larger unit."),
                         BEAT_LARGEST_SAMPLE);
  if (params->fs < SLOWEST_RATE || params->fs > FASTEST_RATE)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--fs must be from %g to %g."), SLOWEST_RATE,
                       FASTEST_RATE);
  return TRUE;
}

AssayCost
study_estimate (const AssayCall *call)
{
  const Params *params = call->params;
  const BeatMethod method = get_method (params);
  const gsize rows = assay_table_get_rows (call->tables[0]);

  /* No GPU is started for a run that will be refused. */
  if (!check_options (params, NULL) || rows < method.window)
    return (AssayCost){ 0, INFINITY };
  return beat_peaks_estimate (&method, rows, (rows - method.window) / get_step (params) + 1);
}

static gboolean
lay_out_sweeps (Study *self, GError **error)
{
  const AssayGroups *groups = self->samples.groups;
  const gsize rows = assay_column_get_rows (self->samples.i), window = self->method.window;

  if (rows < window)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--window is %s samples, but the signal has only %s. Choose a shorter "
                          "window."),
                       assay_format_count (window).text, assay_format_count (rows).text);
  for (guint32 g = 0; groups != NULL && g < groups->n; g++)
    if (groups->sizes[g] < window)
      return assay_fail (error, ASSAY_ERROR_INPUT,
                         _ ("--window is %s samples, but the sweep “%s” has only %s. Choose a "
                            "shorter window, or check that --group names the sweeps."),
                         assay_format_count (window).text, groups->names[g],
                         assay_format_count (groups->sizes[g]).text);

  return beat_sweeps_init (&self->sweeps, groups != NULL ? groups->sizes : &rows,
                           groups != NULL ? groups->n : 1, window, get_step (self->params), error);
}

/* Makes a column with a row for each window, and gives its cells to be filled. */
static double *
add_column (const Study *self, AssayColumn **column, const char *name, const char *unit,
            GError **error)
{
  double *cells = assay_alloc_uncleared (self->sweeps.windows, sizeof (double),
                                         _ ("the windows' results"), error);

  if (cells != NULL)
    *column = assay_column_new_numbers (name, unit, cells, self->sweeps.windows);
  return cells;
}

BeatSignal
study_get_signal (const Study *self)
{
  return (BeatSignal){ self->plan, &self->sweeps, self->samples.i, self->samples.q };
}

static gboolean
find_peaks (Study *self, GError **error)
{
  const BeatTransform outline = beat_plan_outline (&self->method);
  BeatPeaks peaks;

  assay_job_set_size (self->job, self->sweeps.windows, _ ("windows"));
  assay_job_set_stage (self->job, _ ("Finding peaks"),
                       beat_plan_get_work (&outline) * (double) self->sweeps.windows);

  peaks.beats = add_column (self, &self->beats, "beat", "Hz", error);
  if (peaks.beats == NULL)
    return FALSE;
  peaks.powers = add_column (self, &self->powers, "power", NULL, error);
  if (peaks.powers == NULL)
    return FALSE;
  self->plan = beat_plan_new (&self->method, self->job, error);
  peaks.signal = study_get_signal (self);
  return self->plan != NULL && beat_peaks_find (&peaks, self->job, error);
}

typedef struct
{
  const Study *study;
  double *times;
  double *probes; /* Of a linear sweep, or NULL. */
} Placing;

static gboolean
place_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Placing *self = data;
  const BeatSweeps *sweeps = &self->study->sweeps;
  const double *ends = self->study->params->sweep.items;
  const BeatSweep *sweep = beat_sweeps_find (sweeps, block * BLOCK_ROWS);

  for (gsize w = block * BLOCK_ROWS; w < MIN ((block + 1) * BLOCK_ROWS, sweeps->windows); w++)
    {
      if (w == sweep->first_window + sweep->windows)
        sweep++;

      const double middle =
          (double) ((w - sweep->first_window) * sweeps->step) + (double) (sweeps->window - 1) / 2;

      self->times[w] = middle / self->study->method.rate;
      if (self->probes != NULL)
        self->probes[w] = ends[0] + (ends[1] - ends[0]) * (middle / (double) (sweep->rows - 1));
    }
  return TRUE;
}

/* Gives each window its time and its probing frequency. */
static gboolean
place_windows (Study *self, GError **error)
{
  const AssayColumn *probe = self->samples.probe;
  Placing placing = { self, add_column (self, &self->times, "time", "s", error) };

  if (placing.times == NULL)
    return FALSE;
  if (probe != NULL || self->params->sweep.n > 0)
    {
      double *probes = add_column (self, &self->probes, "probe",
                                   probe != NULL ? assay_column_get_unit (probe) : NULL, error);

      if (probes == NULL
          || (probe != NULL
              && !beat_sweeps_average (&self->sweeps, probe, self->job, probes, error)))
        return FALSE;
      placing.probes = probe == NULL ? probes : NULL;
    }
  return assay_job_for_each (self->job, assay_divide_up (self->sweeps.windows, BLOCK_ROWS), 0,
                             place_block, &placing, error);
}

/* Fresh pages count as free until they are written, so the columns are asked for together. */
static gboolean
check_memory (const Study *self, GError **error)
{
  const int columns = 4 + (self->samples.probe != NULL || self->params->sweep.n > 0)
                      + 2 * (self->samples.groups != NULL)
                      + 3 * (assay_job_wants_figures (self->job) != FALSE);

  return assay_memory_check ((double) self->sweeps.windows * columns * sizeof (double),
                             _ ("so many windows (a larger --step gives fewer)"), error);
}

gboolean
study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  const Params *params = call->params;
  g_auto (Study) study = { params, job, result, get_method (params) };

  if (!check_options (params, error) || !samples_init (&study.samples, params, job, error)
      || !lay_out_sweeps (&study, error) || !check_memory (&study, error)
      || !find_peaks (&study, error) || !place_windows (&study, error))
    return FALSE;

  assay_result_set_parameter (result, "step", get_step (params));
  assay_result_set_parameter (result, "nfft", study.method.bins);
  assay_result_add_count (result, "windows", _ ("Windows"), study.sweeps.windows);
  assay_result_add_number (result, "bin_width", _ ("Bin width (Hz)"),
                           params->fs / study.method.bins);
  return report_table (&study, error) && report_remarks (&study, error)
         && (!assay_job_wants_figures (job) || figure_add_spectrogram (&study, error));
}
