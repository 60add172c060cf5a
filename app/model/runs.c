/* What the user does with runs. */
#include <glib/gi18n-lib.h>

#include "run-log.h"
#include "undo.h"

const AssayRun *const *
assay_document_get_runs (AssayDocument *self, guint *n)
{
  *n = self->log->listed->len;
  return (const AssayRun *const *) self->log->listed->pdata;
}

const AssayRun *
assay_document_find_run (AssayDocument *self, guint number)
{
  for (guint i = 0; i < self->log->listed->len; i++)
    {
      const AssayRun *run = g_ptr_array_index (self->log->listed, i);

      if (run->number == number)
        return run;
    }
  return NULL;
}

const AssayRun *
assay_document_get_shown_run (AssayDocument *self, const AssaySource *source)
{
  for (guint i = 0; i < self->log->listed->len; i++)
    {
      const AssayKeptRun *kept = g_ptr_array_index (self->log->listed, i);

      if (kept->shown && kept->run.source == source)
        return &kept->run;
    }
  return NULL;
}

const AssayRun *
assay_document_get_current_run (AssayDocument *self)
{
  return assay_document_get_shown_run (self, self->current);
}

static void
take_options (AssayDocument *self, AssayKeptRun *kept)
{
  AssaySource *source = kept->run.source;
  const AssayPlugin *plugin = kept->run.recipe->plugin;

  assay_document_fit_device (self, kept->settings);
  assay_source_set_up (source, plugin, kept->settings);
  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    assay_settings_set (source->chosen->settings, option->name,
                        assay_settings_get (kept->settings, option->name));
  for (const AssayOption *option = assay_run_get_options (); option->name != NULL; option++)
    assay_settings_set (self->engine_settings, option->name,
                        assay_settings_get (kept->settings, option->name));
  if (plugin->max_inputs > 1)
    source->second = kept->run.second;

  /* A command line may have given options that do not apply, which no order has. */
  g_autoptr (AssayOrder) order = assay_source_make_order (source, self->engine_settings);

  assay_settings_free (kept->settings);
  kept->settings = assay_settings_copy (order->settings);
}

static void
restore (AssayDocument *self, AssayKeptRun *kept)
{
  const AssayRun *run = &kept->run;
  const gboolean same_kind = assay_source_is_for (run->source, run->recipe->plugin);

  self->current = run->source;
  kept->gesture = 0;
  assay_document_clear_problem (self);
  assay_document_cancel_repeat (self);
  if (same_kind)
    take_options (self, kept);
  if (same_kind && (run->result != NULL || assay_kept_run_is_repeatable (kept)))
    assay_run_log_show (self->log, kept);
  else
    self->problem.message =
        g_strdup_printf (_ ("The result of run %u is gone, since “%s” is now read in another way. "
                            "Pin the run to compare its values."),
                         run->number, run->source->title);
}

/* Neither joins the step before it, nor does the next join it. */
static void
finish_step (AssayDocument *self)
{
  assay_undo_end_gesture (self->undo);
  assay_document_setup_changed (self);
  assay_undo_end_gesture (self->undo);
}

void
assay_document_restore_run (AssayDocument *self, const AssayRun *run)
{
  restore (self, (AssayKeptRun *) run);
  finish_step (self);
}

/* A run that the user has touched is never replaced. */
static AssayKeptRun *
touch (const AssayRun *run)
{
  AssayKeptRun *kept = (AssayKeptRun *) run;

  kept->gesture = 0;
  kept->given_up = FALSE;
  return kept;
}

void
assay_document_name_run (AssayDocument *self, const AssayRun *run, const char *name)
{
  AssayKeptRun *kept = touch (run);
  g_autofree char *text = g_strstrip (g_utf8_make_valid (name != NULL ? name : "", -1));

  g_free (kept->run.name);
  kept->run.name = *text != '\0' ? g_steal_pointer (&text) : NULL;
  assay_document_changed (self);
}

void
assay_document_pin_run (AssayDocument *self, const AssayRun *run, gboolean pinned)
{
  touch (run)->run.pinned = pinned != FALSE;
  assay_document_changed (self);
}

/* The latest run of the source that can be shown without computing. */
static AssayKeptRun *
find_stand_in (AssayDocument *self, const AssaySource *source)
{
  for (guint i = self->log->listed->len; i-- > 0;)
    {
      AssayKeptRun *kept = g_ptr_array_index (self->log->listed, i);

      if (kept->run.source == source && kept->run.result != NULL && !kept->removed)
        return kept;
    }
  return NULL;
}

void
assay_document_remove_run (AssayDocument *self, const AssayRun *run)
{
  AssayKeptRun *kept = touch (run);
  AssaySource *source = run->source;

  kept->removed = TRUE;
  if (!kept->shown)
    {
      assay_document_changed (self);
      return;
    }

  AssayKeptRun *stand_in = source == self->current ? find_stand_in (self, source) : NULL;

  assay_kept_run_hide (kept);
  if (stand_in != NULL)
    restore (self, stand_in);
  finish_step (self);
}

GHashTable *
assay_document_get_overlay_styles (AssayDocument *self)
{
  return self->overlay_styles;
}

guint64
assay_document_get_revision (AssayDocument *self)
{
  return self->revision;
}
