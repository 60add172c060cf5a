/* The table of windows, and what should be said about it. */
#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/shared.h"
#include "study.h"
#include "units.h"

/* What is left of a drifting offset peaks within this many fs/W of 0 Hz. */
#define OFFSET_REACH 1.25

typedef struct
{
  const Study *study;
  guint64 *starts;
  const char **groups; /* Or NULL. */
} Naming;

static gboolean
name_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Naming *self = data;
  const BeatSweeps *sweeps = &self->study->sweeps;
  const BeatSweep *sweep = beat_sweeps_find (sweeps, block * BLOCK_ROWS);

  for (gsize w = block * BLOCK_ROWS; w < MIN ((block + 1) * BLOCK_ROWS, sweeps->windows); w++)
    {
      if (w == sweep->first_window + sweep->windows)
        sweep++;
      self->starts[w] = (w - sweep->first_window) * sweeps->step;
      if (self->groups != NULL)
        self->groups[w] = self->study->samples.groups->names[sweep - sweeps->items];
    }
  return TRUE;
}

gboolean
report_table (const Study *study, GError **error)
{
  const gsize windows = study->sweeps.windows;
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autofree guint64 *starts =
      assay_alloc_uncleared (windows, sizeof *starts, _ ("the windows' results"), error);
  g_autofree const char **groups = NULL;

  if (starts == NULL)
    return FALSE;
  if (study->samples.groups != NULL)
    {
      groups = assay_alloc_uncleared (windows, sizeof *groups, _ ("the windows' results"), error);
      if (groups == NULL)
        return FALSE;
    }
  if (!assay_job_for_each (study->job, assay_divide_up (windows, BLOCK_ROWS), 0, name_block,
                           &(Naming){ study, starts, groups }, error))
    return FALSE;

  if (groups != NULL)
    assay_table_add (table, assay_column_new_texts ("group", groups, windows));
  assay_table_add (table, assay_column_new_counts ("start", g_steal_pointer (&starts), windows));
  assay_table_add (table, assay_column_ref (study->times));
  if (study->probes != NULL)
    assay_table_add (table, assay_column_ref (study->probes));
  assay_table_add (table, assay_column_ref (study->beats));
  assay_table_add (table, assay_column_ref (study->powers));
  assay_result_add_table (study->result, "beat", _ ("Beat"), table);
  return TRUE;
}

/* Counts of windows. */
typedef struct
{
  gsize silent, near_zero;
  gsize rising, falling; /* In the probe, from the window before. */
} Tally;

typedef struct
{
  const Study *study;
  Tally *tallies; /* For each thread. */
} Tallying;

static gboolean
tally_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Tallying *self = data;
  const Study *study = self->study;
  const double *beats = assay_column_peek (study->beats);
  const double *probes = study->probes != NULL ? assay_column_peek (study->probes) : NULL;
  const double near = OFFSET_REACH * study->method.rate / study->method.window;
  Tally tally = self->tallies[thread];

  for (gsize w = block * BLOCK_ROWS; w < MIN ((block + 1) * BLOCK_ROWS, study->sweeps.windows); w++)
    {
      tally.silent += isnan (beats[w]) != 0;
      tally.near_zero += fabs (beats[w]) < near;
      tally.rising += probes != NULL && w > 0 && probes[w] > probes[w - 1];
      tally.falling += probes != NULL && w > 0 && probes[w] < probes[w - 1];
    }
  self->tallies[thread] = tally;
  return TRUE;
}

static void
add_warnings (const Study *study, const Tally *tally)
{
  AssayResult *result = study->result;
  const gsize windows = study->sweeps.windows;

  /* In a very short window every frequency is near zero. */
  const gboolean at_zero = study->method.window >= 8 && tally->near_zero > windows / 2;

  if (tally->silent > 0)
    assay_result_warn (result,
                       _ ("The signal is flat in %s of %s windows, so they have no beat. Check for "
                          "a dead or saturated stretch."),
                       assay_format_count (tally->silent).text, assay_format_count (windows).text);
  if (study->samples.is_real && tally->silent < windows)
    assay_result_warn (result,
                       _ ("I and Q are the same, or one is constant, so each peak has a mirror "
                          "image and the sign of the beat means nothing. Check --i and --q."));
  if (at_zero && !study->method.detrend)
    assay_result_warn (result, _ ("Most peaks are at or near 0 Hz, as a mixer's offset makes them. "
                                  "Set --detrend to mean to remove it."));
  if (at_zero && study->method.detrend)
    assay_result_warn (result,
                       _ ("Most peaks are near 0 Hz, where subtracting the mean distorts them: the "
                          "offset drifts, or the beat is slow. A slow beat needs a longer "
                          "--window."));
  if (study->samples.groups == NULL && tally->rising > 0 && tally->falling > 0)
    assay_result_warn (result,
                       _ ("The probing frequency both rises and falls. If the file holds several "
                          "sweeps, name their column with --group, so that no window spans two."));
}

gboolean
report_remarks (const Study *study, GError **error)
{
  const guint threads = assay_job_get_threads (study->job);
  g_autofree Tally *tallies = g_new0 (Tally, threads);
  Tally sum = { 0 };

  if (!assay_job_for_each (study->job, assay_divide_up (study->sweeps.windows, BLOCK_ROWS), 0,
                           tally_block, &(Tallying){ study, tallies }, error))
    return FALSE;
  for (const Tally *tally = tallies; tally < tallies + threads; tally++)
    sum = (Tally){ sum.silent + tally->silent, sum.near_zero + tally->near_zero,
                   sum.rising + tally->rising, sum.falling + tally->falling };

  const Unit unit = units_choose_frequency (study->method.rate);

  assay_result_note (study->result,
                     _ ("Beats are in Hz, for a sampling rate (--fs) of %s %s. If their sign is "
                        "the opposite of what you expect, swap --i and --q."),
                     assay_format_rounded (study->method.rate / unit.size, 6).text, unit.name);
  add_warnings (study, &sum);
  return TRUE;
}
