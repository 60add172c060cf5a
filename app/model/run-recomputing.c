/* Computing again the results that have given way, or that a project did not store. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "engine/result-digest.h"
#include "run-log.h"

void
assay_run_log_pause (AssayRunLog *self)
{
  assay_runner_cancel (self->recomputer);
  self->recomputing = NULL;
}

gboolean
assay_document_tell_of_lacking_device (AssayDocument *self, const AssaySettings *settings)
{
  const char *device = assay_settings_get (settings, "device");
  const char *words = _ ("This work was set up for a GPU, but none can be used here, so it is "
                         "computed on the CPU.");
  g_autofree char *earlier = NULL;

  if (device == NULL || assay_document_has_device (self, device))
    return FALSE;
  if (self->problem.message == NULL)
    self->problem = (AssayProblem){ g_strdup (words), .is_note = TRUE };
  else if (strstr (self->problem.message, words) == NULL)
    {
      earlier = self->problem.message;
      self->problem.message = g_strjoin ("\n", earlier, words, NULL);
    }
  return TRUE;
}

void
assay_document_fit_device (AssayDocument *self, AssaySettings *settings)
{
  if (assay_document_tell_of_lacking_device (self, settings))
    assay_settings_set (settings, "device", NULL);
}

/* The run on show comes before those that are pinned. */
static AssayKeptRun *
find_wanted (AssayDocument *self)
{
  AssayKeptRun *wanted = NULL;

  for (guint i = self->log->listed->len; i-- > 0;)
    {
      AssayKeptRun *kept = g_ptr_array_index (self->log->listed, i);

      if (kept->run.result != NULL || kept->given_up)
        continue;
      if (kept->shown && kept->run.source == self->current && assay_kept_run_is_repeatable (kept))
        return kept;
      if (kept->run.pinned && self->log->comparing && assay_kept_run_is_repeatable (kept))
        wanted = kept;
    }
  return wanted;
}

void
assay_document_recompute (AssayDocument *self)
{
  AssayRunLog *log = self->log;

  /* The devices must be known first, and "changed" comes when they are. */
  if (self->gpus == NULL || assay_runner_get_order (self->runner) != NULL)
    return;

  AssayKeptRun *kept = find_wanted (self);

  /* Leaving the comparison does not waste what has been done for it. */
  if (kept == log->recomputing
      || (kept == NULL && log->recomputing->run.pinned && log->recomputing->run.result == NULL))
    return;
  assay_run_log_pause (log);
  if (kept == NULL)
    return;

  const AssayRun *run = &kept->run;

  assay_document_fit_device (self, kept->settings);

  g_autoptr (AssayOrder) order =
      assay_order_new (run->recipe->plugin, run->source->input,
                       run->second != NULL ? run->second->input : NULL, kept->settings);

  log->recomputing = kept;
  assay_runner_submit (log->recomputer, order, run->source->result, 0);
}

void
assay_document_give_up_recomputing (AssayDocument *self)
{
  assay_run_log_pause (self->log);
  for (AssayKeptRun *kept; (kept = find_wanted (self)) != NULL;)
    kept->given_up = TRUE;
}

void
assay_document_set_comparing (AssayDocument *self, gboolean comparing)
{
  if (comparing == self->log->comparing)
    return;
  self->log->comparing = comparing;
  if (comparing)
    assay_document_changed (self);
}

static void
give_up (AssayDocument *self, AssayKeptRun *kept, char *message)
{
  kept->given_up = TRUE;
  assay_document_clear_problem (self);
  self->problem.message = message;
}

static char *
describe_change (const AssayRun *old, const AssayRun *fresh, const AssayValue *value)
{
  const AssayValue *now = assay_result_find_value (fresh->digest, value->name);
  g_autofree char *was = assay_value_format (value, TRUE);
  g_autofree char *is = assay_value_format (now, TRUE);

  return g_strdup_printf (_ ("Run %u gave other values when it was computed again: “%s” was %s and "
                             "is now %s. It keeps its values, and the new ones are run %u."),
                          old->number, now->label != NULL ? now->label : now->name, was, is,
                          fresh->number);
}

static void
take_result (AssayDocument *self, AssayKeptRun *kept, const AssayOrder *order,
             const AssayResult *result)
{
  const AssayValue *changed = assay_result_find_changed_value (kept->run.digest, result);
  AssayKeptRun *holder = kept;

  if (changed == NULL)
    {
      assay_kept_run_set_result (kept, order, result);
      kept->last_used = ++self->log->uses;
    }
  else
    {
      /* With none, the data was read again meanwhile, and the run starts afresh. */
      holder = assay_document_keep_run (self, order, result, FALSE);
      if (holder == NULL)
        return;
      give_up (self, kept, describe_change (&kept->run, &holder->run, changed));
    }
  if (kept->shown)
    assay_run_log_show (self->log, holder);
}

void
assay_document_recomputed_cb (gpointer data, const AssayOrder *order, const AssayResult *result,
                              const GError *error)
{
  AssayDocument *self = data;
  AssayKeptRun *kept = g_steal_pointer (&self->log->recomputing);

  if (result != NULL)
    take_result (self, kept, order, result);
  else
    give_up (self, kept,
             g_strdup_printf (_ ("Run %u could not be computed again: %s"), kept->run.number,
                              error->message));
  assay_document_changed (self);
}
