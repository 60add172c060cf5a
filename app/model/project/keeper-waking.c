/* From a project to the document. Sources are made on a thread, and come in all at once. */
#include <glib/gi18n-lib.h>

#include "engine/background.h"
#include "keeper-private.h"
#include "model/run-log.h"
#include "model/sources.h"

typedef struct
{
  AssayProject *project; /* All of the work, as it was at the start. */
  GArray *wanted;        /* The ids of its sources that slept. */
  AssayFetcher *fetcher;
  AssayProgress *progress;

  GPtrArray *sources, *troubles;
} Waking;

static void
waking_free (gpointer data)
{
  Waking *self = data;

  assay_project_free (self->project);
  g_array_unref (self->wanted);
  assay_fetcher_free (self->fetcher);
  assay_progress_unref (self->progress);
  g_ptr_array_unref (self->sources);
  g_clear_pointer (&self->troubles, g_ptr_array_unref);
  g_free (self);
}

static void
replace_settings (AssaySettings **place, const AssaySettings *settings)
{
  assay_settings_free (*place);
  *place = assay_settings_copy (settings);
}

/* Rows that a changed file no longer has make the selection meaningless. */
static AssayRowSet *
make_selection (const AssayStoredSource *stored, const AssayInput *input)
{
  const gsize rows = assay_table_get_rows (assay_input_get_table (input));
  g_autoptr (AssayRowSet) set = NULL;

  if (stored->selection_text != NULL)
    set = assay_row_set_parse (stored->selection_text, rows, NULL);
  else if (stored->selection != NULL && assay_row_set_next (stored->selection, rows) == 0)
    set = assay_row_set_ref (stored->selection);
  return assay_row_set_next (set, 0) != 0 ? g_steal_pointer (&set) : NULL;
}

static AssaySource *
make_source (const AssayStoredSource *stored, const AssayInput *input)
{
  AssaySource *source = assay_source_new (input, stored->origin);

  source->id = stored->id;
  for (AssayOffer *offer = source->offers; offer < source->offers + source->n_offers; offer++)
    {
      const AssaySettings *settings = g_hash_table_lookup (stored->settings, offer->plugin->name);

      if (settings != NULL)
        replace_settings (&offer->settings, settings);
      if (g_strcmp0 (offer->plugin->name, stored->analysis) == 0)
        source->chosen = offer;
    }
  replace_settings (&source->shaping, stored->shaping);
  for (guint i = 0; i < stored->definitions->len; i++)
    g_ptr_array_add (source->definitions, assay_definition_copy (stored->definitions->pdata[i]));
  source->selection = make_selection (stored, input);
  replace_settings (&source->plot, stored->plot);
  assay_settings_table_merge (source->styles, stored->styles);
  return source;
}

/* The document tells sources apart by their inputs, so two with one origin get one each. */
static AssayInput *
load_input (Waking *self, const AssayStoredSource *stored, GError **error)
{
  const AssayOrigin *origin = stored->origin;

  if (g_cancellable_set_error_if_cancelled (assay_progress_get_cancellable (self->progress), error))
    return NULL;
  for (guint i = 0; i < self->project->sources->len; i++)
    {
      const AssayStoredSource *other = self->project->sources->pdata[i];

      if (other != stored && assay_origin_equal (other->origin, origin))
        return assay_origin_load (origin, self->progress, error);
    }
  return assay_fetcher_load (self->fetcher, origin, self->progress, error);
}

static void
load_source (Waking *self, const AssayStoredSource *stored, GPtrArray *failures)
{
  const AssayOrigin *origin = stored->origin;
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = load_input (self, stored, &error);

  if (input != NULL)
    g_ptr_array_add (self->sources, make_source (stored, input));
  else if (!assay_origin_is_out_of_reach (origin))
    assay_troubles_add (
        failures, ASSAY_TROUBLE_FAILED, origin->kind == ASSAY_ORIGIN_FILE ? origin->name : NULL,
        g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
            ? g_strdup_printf (_ ("Opening “%s” was cancelled."), origin->title)
            : g_strdup_printf (_ ("“%s” could not be opened. %s"), origin->title, error->message));
}

static void
wake_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Waking *self = data;
  GPtrArray *failures = assay_troubles_new ();

  for (guint i = 0; i < self->wanted->len; i++)
    load_source (self,
                 assay_project_find_source (self->project, g_array_index (self->wanted, guint, i)),
                 failures);
  self->troubles = assay_fetcher_find_troubles (self->fetcher, self->project, self->progress);
  g_ptr_array_extend_and_steal (self->troubles, failures);
  g_task_return_boolean (task, TRUE);
}

static AssaySource *
find_open (AssayKeeper *self, guint id)
{
  const GPtrArray *sources = self->document->sources;

  for (guint i = 0; id != 0 && i < sources->len; i++)
    if (((AssaySource *) sources->pdata[i])->id == id)
      return sources->pdata[i];
  return NULL;
}

/* Gives whether it woke. */
static gboolean
wake_run (AssayKeeper *self, const AssayStoredRun *stored)
{
  AssaySource *source = find_open (self, stored->source);
  AssaySource *second = find_open (self, stored->second);

  if (source == NULL || (second == NULL && stored->second != 0)
      || !assay_plugin_is_installed (stored->recipe->plugin))
    return FALSE;

  const AssayRun *run = assay_document_add_stored_run (
      self->document, &(AssayRun){ stored->number, stored->name, stored->pinned, source, second,
                                   stored->recipe, stored->digest });

  if (assay_project_find_source (self->stored, source->id)->run == run->number
      && assay_document_get_shown_run (self->document, source) == NULL)
    assay_document_show_stored_run (self->document, run);
  return TRUE;
}

static int
compare_runs (gconstpointer a, gconstpointer b)
{
  return (int) (*(AssayRun *const *) a)->number - (int) (*(AssayRun *const *) b)->number;
}

static void
wake_runs (AssayKeeper *self)
{
  GPtrArray *runs = self->stored->runs;

  for (guint i = 0; i < runs->len;)
    if (wake_run (self, runs->pdata[i]))
      g_ptr_array_remove_index (runs, i);
    else
      i++;
  g_ptr_array_sort (self->document->log->all, compare_runs);
}

static void
take_sources (AssayKeeper *self, const GPtrArray *sources)
{
  for (guint i = 0; i < sources->len; i++)
    {
      AssaySource *source = assay_source_ref (sources->pdata[i]);

      g_hash_table_add (self->awake, GUINT_TO_POINTER (source->id));
      assay_document_add_source (self->document, source);
      if (source->id == self->stored->current)
        self->document->current = source;
    }
  for (guint i = 0; i < self->stored->sources->len; i++)
    {
      const AssayStoredSource *stored = self->stored->sources->pdata[i];
      AssaySource *source = find_open (self, stored->id);
      AssaySource *second = find_open (self, stored->second);

      if (source != NULL && source->second == NULL
          && (g_ptr_array_find ((GPtrArray *) sources, source, NULL)
              || g_ptr_array_find ((GPtrArray *) sources, second, NULL)))
        source->second = second;
    }
}

static void
tell_of_devices_in_chain (AssayDocument *document, const AssayOrigin *origin)
{
  if (origin->kind != ASSAY_ORIGIN_RESULT)
    return;
  assay_document_tell_of_lacking_device (document, origin->recipe->settings);
  for (guint i = 0; i < origin->recipe->n_inputs; i++)
    tell_of_devices_in_chain (document, origin->recipe->inputs[i]);
}

static void
woken_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (AssayKeeper) self = data;
  Waking *waking = g_task_get_task_data (G_TASK (result));

  if (self->waking != waking->progress)
    return;
  self->waking = NULL;
  if (self->is_closed)
    return;

  g_ptr_array_unref (self->troubles);
  self->troubles = g_steal_pointer (&waking->troubles);
  if (waking->sources->len == 0)
    {
      assay_keeper_changed (self);
      return;
    }
  take_sources (self, waking->sources);
  wake_runs (self);
  for (guint i = 0; i < waking->sources->len; i++)
    tell_of_devices_in_chain (self->document, ((AssaySource *) waking->sources->pdata[i])->origin);
  assay_document_fit_device (self->document, self->document->engine_settings);
  assay_document_forget_undo (self->document);
  assay_document_setup_changed (self->document);
}

/* The project may come from a machine with a GPU, and its chains have to be computed on this. */
static void
warmed_up_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  const Waking *waking = g_task_get_task_data (task);

  if (assay_devices_get_gpus ()->n == 0)
    assay_fetcher_override (waking->fetcher, "device", "cpu");
  g_task_run_in_thread (task, wake_thread);
}

void
assay_keeper_wake_with (AssayKeeper *self, AssayFetcher *fetcher)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, woken_cb, g_object_ref (self));
  Waking *waking = g_new (Waking, 1);

  *waking = (Waking){ assay_keeper_capture (self), g_array_new (FALSE, FALSE, sizeof (guint)),
                      fetcher, assay_progress_new (NULL),
                      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_source_unref) };
  for (guint i = 0; i < self->stored->sources->len; i++)
    {
      const AssayStoredSource *source = self->stored->sources->pdata[i];

      if (assay_keeper_is_asleep (self, source))
        g_array_append_val (waking->wanted, source->id);
    }
  if (self->waking != NULL)
    assay_progress_cancel (self->waking);
  self->waking = waking->progress;
  g_task_set_task_data (task, waking, waking_free);
  if (assay_document_get_gpus (self->document) != NULL)
    warmed_up_cb (NULL, NULL, g_steal_pointer (&task));
  else
    assay_warm_up_async (warmed_up_cb, g_steal_pointer (&task));
  assay_keeper_changed (self);
}
