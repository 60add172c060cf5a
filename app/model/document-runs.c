/* Settings, and when they lead to a run. */
#include <math.h>

#include "document-private.h"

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

void
assay_document_repeat_if_quick (AssayDocument *self)
{
  /* It was about the old settings. */
  if (self->problem.of_run)
    assay_document_clear_problem (self);
  assay_document_catch_up (self);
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

  /* A value that is bad, or half typed, is marked by the form and waits to be mended. */
  if (!assay_order_equal (order, latest) && assay_run_check (order->plugin, order->settings, NULL))
    assay_runner_submit (self->runner, order, source->result, self->quick_seconds);
}

void
assay_document_run (AssayDocument *self)
{
  g_return_if_fail (assay_document_can_run (self));

  g_autoptr (AssayOrder) order = make_order (self);
  const AssayOrder *running = assay_runner_get_order (self->runner);

  assay_document_clear_problem (self);
  if (running == NULL || !assay_order_equal (order, running))
    assay_runner_submit (self->runner, order, self->current->result, 0);
  assay_document_changed (self);
}

/* Not the time since it was asked for, which would include waiting for the GPU to start. */
static double
count_seconds (const AssayResult *result)
{
  guint n = 0;
  const AssayTiming *timings = assay_result_get_timings (result, &n);
  double seconds = 0;

  for (guint i = 0; i < n; i++)
    seconds += timings[i].total_seconds;
  return seconds;
}

void
assay_document_ran_cb (gpointer data, const AssayOrder *order, const AssayResult *result,
                       const GError *error)
{
  AssayDocument *self = data;
  AssaySource *source = assay_document_find_source (self, order->inputs[0]);

  if (result != NULL && source != NULL)
    {
      g_clear_pointer (&source->result, assay_result_unref);
      g_clear_pointer (&source->result_order, assay_order_free);
      source->result = assay_result_ref (result);
      source->result_order = assay_order_copy (order);
      source->seconds = count_seconds (result);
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
  return assay_runner_get_progress (self->runner);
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

  g_autoptr (AssayOrder) order = make_order (self);

  return !assay_order_equal (order, self->current->result_order)
         || assay_document_is_running (self, self->current);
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
