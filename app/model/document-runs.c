/* Settings, and when they lead to a run. */
#include <math.h>

#include "run-log.h"
#include "undo.h"

gboolean
assay_document_can_run (AssayDocument *self)
{
  return self->current != NULL && self->current->chosen != NULL;
}

gboolean
assay_document_is_running (AssayDocument *self, const AssaySource *source)
{
  const AssayOrder *running = assay_runner_get_order (self->runner);

  return running != NULL && running->inputs[0] == source->input;
}

static AssayOrder *
make_order (AssayDocument *self)
{
  return assay_source_make_order (self->current, self->engine_settings);
}

/* A half typed filter, or one that keeps nothing, is marked by the bar and waits to be mended. */
static gboolean
is_well_shaped (const AssaySource *source)
{
  const AssayPreview *preview = source->preview;

  return preview == NULL
         || (assay_source_is_previewed (source) && preview->message == NULL
             && assay_table_get_rows (preview->kept) > 0);
}

static gboolean
is_asked (AssayDocument *self, const AssayOrder *order)
{
  return self->asked != NULL && assay_order_equal (order, self->asked);
}

void
assay_document_cancel_repeat (AssayDocument *self)
{
  if (assay_document_is_running (self, self->current)
      && !is_asked (self, assay_runner_get_order (self->runner)))
    assay_runner_cancel (self->runner);
}

static void
submit (AssayDocument *self, const AssayOrder *order, double patience)
{
  assay_run_log_pause (self->log);
  assay_runner_submit (self->runner, order, self->current->result, patience);
}

void
assay_document_repeat_if_quick (AssayDocument *self)
{
  /* It was about the old settings. */
  if (self->problem.of_run)
    assay_document_clear_problem (self);
  assay_document_catch_up (self);
  if (!assay_document_can_run (self) || assay_document_is_running (self, self->current))
    return;

  /* What is not quick may have been done before. */
  g_autoptr (AssayOrder) order = make_order (self);
  AssayKeptRun *kept = assay_document_match_run (self, order);

  if (kept != NULL && kept->run.result != NULL && !kept->shown)
    assay_run_log_show (self->log, kept);
}

void
assay_document_catch_up (AssayDocument *self)
{
  const AssaySource *source = self->current;

  if (source == NULL || source->result == NULL || source->seconds >= self->quick_seconds
      || !is_well_shaped (source))
    return;

  g_autoptr (AssayOrder) order = make_order (self);
  const AssayOrder *running = assay_runner_get_order (self->runner);
  const AssayOrder *latest = running != NULL ? running : source->result_order;

  /* The speed of one analysis says nothing of another's, and a run elsewhere is left alone. */
  if (order->plugin != source->result_order->plugin || order->plugin != latest->plugin
      || (running != NULL && !assay_document_is_running (self, source)))
    return;

  if (assay_order_equal (order, source->result_order))
    assay_document_cancel_repeat (self);
  /* A value that is bad, or half typed, is marked by the form and waits to be mended. */
  else if (!assay_order_equal (order, latest)
           && assay_run_check (order->plugin, order->settings, NULL))
    submit (self, order, self->quick_seconds);
}

void
assay_document_run (AssayDocument *self)
{
  g_return_if_fail (assay_document_can_run (self));

  g_autoptr (AssayOrder) order = make_order (self);
  const AssayOrder *running = assay_runner_get_order (self->runner);

  assay_document_clear_problem (self);
  if (running == NULL || !assay_order_equal (order, running))
    submit (self, order, 0);
  g_clear_pointer (&self->asked, assay_order_free);
  self->asked = g_steal_pointer (&order);
  assay_undo_end_gesture (self->undo);
  assay_document_changed (self);
}

/* Whether it shows what Run would give. */
static gboolean
is_up_to_date (AssayDocument *self, const AssaySource *source)
{
  if (source->result == NULL)
    return FALSE;

  g_autoptr (AssayOrder) order = assay_source_make_order (source, self->engine_settings);

  return assay_order_equal (order, source->result_order);
}

void
assay_document_ran_cb (gpointer data, const AssayOrder *order, const AssayResult *result,
                       const GError *error)
{
  AssayDocument *self = data;
  AssaySource *source = assay_document_find_source (self, order->inputs[0]);
  const gboolean asked = is_asked (self, order);

  if (asked)
    g_clear_pointer (&self->asked, assay_order_free);
  if (result != NULL && source != NULL)
    {
      /* The user may have turned to an earlier run meanwhile. */
      const gboolean show =
          !is_up_to_date (self, source) || assay_order_equal (order, source->result_order);
      AssayKeptRun *kept = assay_document_keep_run (self, order, result, !asked);

      if (kept != NULL && show)
        assay_run_log_show (self->log, kept);
    }
  else if (result == NULL && assay_runner_get_order (self->runner) == NULL)
    {
      assay_document_clear_problem (self);
      self->problem =
          (AssayProblem){ g_strdup (error->message), .of_run = source == self->current };
    }
  assay_document_changed (self);
}

AssayProgress *
assay_document_get_run_progress (AssayDocument *self)
{
  AssayProgress *progress = assay_runner_get_progress (self->runner);

  return progress != NULL ? progress : assay_runner_get_progress (self->log->recomputer);
}

void
assay_document_cancel_run (AssayDocument *self)
{
  const AssayOrder *running = assay_runner_get_order (self->runner);
  AssaySource *source =
      running != NULL ? assay_document_find_source (self, running->inputs[0]) : NULL;

  /* What was worth cancelling must not start again by itself. */
  if (source != NULL)
    source->seconds = INFINITY;
  assay_runner_cancel (self->runner);
  g_clear_pointer (&self->asked, assay_order_free);
  assay_document_give_up_recomputing (self);
  assay_document_changed (self);
}

void
assay_document_set_quick_seconds (AssayDocument *self, double seconds)
{
  self->quick_seconds = seconds;
}

const AssayResult *
assay_document_get_result (AssayDocument *self)
{
  return self->current != NULL ? self->current->result : NULL;
}

gboolean
assay_document_is_stale (AssayDocument *self)
{
  if (assay_document_get_result (self) == NULL)
    return FALSE;

  const AssayOrder *running = assay_runner_get_order (self->runner);

  return !is_up_to_date (self, self->current)
         || (running != NULL && assay_order_equal (running, self->current->result_order));
}

void
assay_document_choose_plugin (AssayDocument *self, const AssayPlugin *plugin)
{
  g_return_if_fail (assay_document_can_run (self));

  if (plugin == self->current->chosen->plugin)
    return;
  assay_source_choose (self->current, plugin);
  assay_document_repeat_if_quick (self);
  assay_document_setup_changed (self);
}

void
assay_document_set_second (AssayDocument *self, const AssaySource *second)
{
  g_return_if_fail (self->current != NULL);

  if (second == self->current->second)
    return;
  self->current->second = (AssaySource *) second;
  assay_document_repeat_if_quick (self);
  assay_document_setup_changed (self);
}

static void
replace_settings (AssayDocument *self, AssaySettings **place, const AssaySettings *settings)
{
  g_autoptr (AssaySettings) old = *place;

  *place = assay_settings_copy (settings);
  if (assay_settings_equal (old, *place))
    return;
  assay_document_repeat_if_quick (self);
  assay_document_changed (self);
}

void
assay_document_set_settings (AssayDocument *self, const AssaySettings *settings)
{
  g_return_if_fail (assay_document_can_run (self));

  replace_settings (self, &self->current->chosen->settings, settings);
}

const AssaySettings *
assay_document_get_engine_settings (AssayDocument *self)
{
  return self->engine_settings;
}

void
assay_document_set_engine_settings (AssayDocument *self, const AssaySettings *settings)
{
  replace_settings (self, &self->engine_settings, settings);
}

void
assay_document_set_device (AssayDocument *self, const char *device)
{
  g_autoptr (AssaySettings) settings = assay_settings_copy (self->engine_settings);

  assay_settings_set (settings, "device", g_str_equal (device, "auto") ? NULL : device);
  assay_document_set_engine_settings (self, settings);
}
