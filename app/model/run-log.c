/* Keeping runs, and finding them again. */
#include "run-log.h"

#include <math.h>

#include "engine/result-digest.h"
#include "run-words.h"
#include "undo.h"

#define DEFAULT_BUDGET ((guint64) 1 << 30)

static void
kept_run_free (gpointer data)
{
  AssayKeptRun *self = data;

  assay_kept_run_drop_result (self);
  assay_settings_free (self->settings);
  assay_result_unref (self->run.digest);
  assay_recipe_unref (self->run.recipe);
  g_clear_pointer (&self->run.second, assay_source_unref);
  assay_source_unref (self->run.source);
  g_free (self->run.name);
  g_free (self);
}

AssayRunLog *
assay_run_log_new (AssayDocument *document)
{
  AssayRunLog *self = g_new0 (AssayRunLog, 1);

  self->all = g_ptr_array_new_with_free_func (kept_run_free);
  self->listed = g_ptr_array_new ();
  self->budget = DEFAULT_BUDGET;
  self->recomputer = assay_runner_new (assay_document_recomputed_cb, NULL, document);
  return self;
}

void
assay_run_log_free (AssayRunLog *self)
{
  assay_runner_free (self->recomputer);
  g_ptr_array_unref (self->listed);
  g_ptr_array_unref (self->all);
  g_free (self);
}

static gboolean
is_open (AssayDocument *self, const AssaySource *source)
{
  return source == NULL || g_ptr_array_find (self->sources, source, NULL);
}

void
assay_document_list_runs (AssayDocument *self)
{
  AssayRunLog *log = self->log;

  g_ptr_array_set_size (log->listed, 0);
  for (guint i = 0; i < log->all->len; i++)
    {
      AssayKeptRun *kept = g_ptr_array_index (log->all, i);

      if (!kept->removed && is_open (self, kept->run.source) && is_open (self, kept->run.second))
        g_ptr_array_add (log->listed, kept);
      else if (kept == log->recomputing)
        assay_run_log_pause (log);
    }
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
assay_run_log_show (AssayRunLog *self, AssayKeptRun *kept)
{
  AssaySource *source = kept->run.source;

  for (guint i = 0; i < self->all->len; i++)
    {
      AssayKeptRun *other = g_ptr_array_index (self->all, i);

      if (other->run.source == source)
        other->shown = other == kept;
    }
  kept->last_used = ++self->uses;
  kept->given_up = FALSE;
  source->seconds = INFINITY;
  if (kept->run.result == NULL)
    return;

  g_clear_pointer (&source->result, assay_result_unref);
  g_clear_pointer (&source->result_order, assay_order_free);
  source->result = assay_result_ref (kept->run.result);
  source->result_order = assay_order_new (kept->order->plugin, kept->order->inputs[0],
                                          kept->order->inputs[1], kept->settings);

  /* A run of data that has since been read again is there to be looked at, not to be repeated. */
  if (kept->order->inputs[0] == source->input)
    source->seconds = count_seconds (source->result);
}

void
assay_kept_run_hide (AssayKeptRun *self)
{
  if (!self->shown)
    return;
  self->shown = FALSE;
  g_clear_pointer (&self->run.source->result, assay_result_unref);
  g_clear_pointer (&self->run.source->result_order, assay_order_free);
  self->run.source->seconds = INFINITY;
}

gboolean
assay_kept_run_is_repeatable (const AssayKeptRun *self)
{
  const AssayRun *run = &self->run;

  return assay_origin_equal (run->recipe->inputs[0], run->source->origin)
         && (run->second == NULL
             || assay_origin_equal (run->recipe->inputs[1], run->second->origin));
}

static gboolean
did (const AssayKeptRun *kept, const AssayOrder *order)
{
  const AssayRun *run = &kept->run;
  const AssayInput *first = run->source->input;
  const AssayInput *second = run->second != NULL ? run->second->input : NULL;

  if (run->recipe->plugin != order->plugin || first != order->inputs[0]
      || second != order->inputs[1] || !assay_settings_equal (kept->settings, order->settings))
    return FALSE;
  return kept->order != NULL ? kept->order->inputs[0] == first && kept->order->inputs[1] == second
                             : assay_kept_run_is_repeatable (kept);
}

AssayKeptRun *
assay_document_match_run (AssayDocument *self, const AssayOrder *order)
{
  for (guint i = self->log->listed->len; i-- > 0;)
    if (did (g_ptr_array_index (self->log->listed, i), order))
      return g_ptr_array_index (self->log->listed, i);
  return NULL;
}

static AssayKeptRun *
add (AssayDocument *self, const AssayRun *fields)
{
  AssayKeptRun *kept = g_new0 (AssayKeptRun, 1);

  kept->run = (AssayRun){
    .number = fields->number,
    .name = g_strdup (fields->name),
    .pinned = fields->pinned,
    .source = assay_source_ref (fields->source),
    .second = fields->second != NULL ? assay_source_ref (fields->second) : NULL,
    .recipe = assay_recipe_ref (fields->recipe),
    .digest = assay_result_ref (fields->digest),
  };
  kept->settings = assay_settings_copy (fields->recipe->settings);
  g_ptr_array_add (self->log->all, kept);
  self->log->number_floor = MAX (self->log->number_floor, fields->number);
  assay_document_list_runs (self);
  return kept;
}

static AssayKeptRun *
add_new (AssayDocument *self, const AssayOrder *order, const AssayResult *result)
{
  AssaySource *source = assay_document_find_source (self, order->inputs[0]);
  AssaySource *second = assay_document_find_source (self, order->inputs[1]);
  g_autoptr (AssayResult) digest = assay_run_make_digest (order->plugin, result);
  g_autoptr (AssayRecipe) recipe = assay_recipe_new (&(AssayRecipe){
      order->plugin,
      { source->origin, second != NULL ? second->origin : NULL },
      order->n_inputs,
      order->settings,
  });

  return add (self, &(AssayRun){ self->log->number_floor + 1, .source = source, .second = second,
                                 .recipe = recipe, .digest = digest });
}

/* Of all that a slider passes through, only where it comes to rest is worth a run. */
static void
drop_passing_run (AssayDocument *self, const AssayKeptRun *successor, guint gesture)
{
  AssayRunLog *log = self->log;
  const AssayKeptRun *last = log->all->len > 0 ? log->all->pdata[log->all->len - 1] : NULL;

  if (last == NULL || last == successor || last == log->recomputing || last->gesture != gesture)
    return;
  log->number_floor = last->run.number - 1;
  g_ptr_array_remove_index (log->all, log->all->len - 1);
  assay_document_list_runs (self);
}

AssayKeptRun *
assay_document_keep_run (AssayDocument *self, const AssayOrder *order, const AssayResult *result,
                         gboolean automatic)
{
  for (guint i = 0; i < order->n_inputs; i++)
    if (assay_document_find_source (self, order->inputs[i]) == NULL)
      return NULL;

  const guint gesture = assay_undo_get_gesture (self->undo);
  AssayKeptRun *kept = assay_document_match_run (self, order);

  if (automatic)
    drop_passing_run (self, kept, gesture);
  if (kept == NULL || assay_result_find_changed_value (kept->run.digest, result) != NULL)
    {
      kept = add_new (self, order, result);
      kept->gesture = automatic ? gesture : 0;
    }
  else if (!automatic)
    {
      /* It was run again for its timings. */
      assay_result_unref (kept->run.digest);
      kept->run.digest = assay_run_make_digest (order->plugin, result);
      kept->gesture = 0;
    }
  assay_kept_run_set_result (kept, order, result);
  kept->last_used = ++self->log->uses;
  if (kept->shown)
    assay_run_log_show (self->log, kept);
  self->revision++;
  return kept;
}

void
assay_document_clear_runs (AssayDocument *self, guint last_number)
{
  assay_runner_cancel (self->runner);
  g_clear_pointer (&self->asked, assay_order_free);
  assay_run_log_pause (self->log);
  g_ptr_array_set_size (self->log->listed, 0);
  g_ptr_array_set_size (self->log->all, 0);
  self->log->number_floor = last_number;
  assay_document_forget_undo (self);
}

const AssayRun *
assay_document_add_stored_run (AssayDocument *self, const AssayRun *fields)
{
  return &add (self, fields)->run;
}

void
assay_document_show_stored_run (AssayDocument *self, const AssayRun *run)
{
  assay_run_log_show (self->log, (AssayKeptRun *) run);
}
