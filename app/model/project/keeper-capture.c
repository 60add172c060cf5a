/* From the document, and what sleeps beside it, to a project. */
#include "keeper-private.h"
#include "model/runs.h"

gboolean
assay_keeper_is_asleep (AssayKeeper *self, const AssayStoredSource *source)
{
  return !g_hash_table_contains (self->awake, GUINT_TO_POINTER (source->id));
}

static guint
identify (AssayKeeper *self, const AssaySource *source)
{
  if (source != NULL && source->id == 0)
    ((AssaySource *) source)->id = ++self->last_id;
  return source != NULL ? source->id : 0;
}

/* An open source may have had settings that nothing here can show. */
static void
keep_what_sleeps (AssayKeeper *self, AssayStoredSource *source, const AssayStoredSource *stored)
{
  const AssayStoredSource *second = assay_project_find_source (self->stored, stored->second);

  assay_settings_table_merge (source->settings, stored->settings);
  if (source->second == 0 && second != NULL && assay_keeper_is_asleep (self, second))
    source->second = second->id;
  if (source->run != 0)
    return;
  if (assay_project_find_run (self->stored, stored->run) != NULL)
    source->run = stored->run;
  if (stored->analysis != NULL
      && !assay_plugin_is_installed (assay_project_find_plugin (stored->analysis)))
    {
      g_free (source->analysis);
      source->analysis = g_strdup (stored->analysis);
    }
}

static void
capture_source (AssayKeeper *self, const AssaySource *source, AssayProject *project)
{
  const AssayRun *shown = assay_document_get_shown_run (self->document, source);
  const AssayStoredSource *stored = assay_project_find_source (self->stored, source->id);
  const AssayStoredSource fields = {
    .id = identify (self, source),
    .second = identify (self, source->second),
    .run = shown != NULL ? shown->number : 0,
    .origin = source->origin,
    .analysis = source->chosen != NULL ? (char *) source->chosen->plugin->name : NULL,
    .shaping = source->shaping,
    .definitions = source->definitions,
    .selection = source->selection,
    .plot = source->plot,
    .styles = source->styles,
  };
  AssayStoredSource *captured = assay_project_add_source (project, &fields);

  if (stored != NULL)
    keep_what_sleeps (self, captured, stored);
  for (guint i = 0; i < source->n_offers; i++)
    g_hash_table_replace (captured->settings, g_strdup (source->offers[i].plugin->name),
                          assay_settings_copy (source->offers[i].settings));
}

static void
capture_runs (AssayKeeper *self, AssayProject *project)
{
  guint n = 0;
  const AssayRun *const *runs = assay_document_get_runs (self->document, &n);

  for (guint i = 0; i < n; i++)
    assay_project_add_run (project,
                           &(AssayStoredRun){ runs[i]->number, runs[i]->name, runs[i]->pinned,
                                              identify (self, runs[i]->source),
                                              identify (self, runs[i]->second), runs[i]->recipe,
                                              runs[i]->digest });

  /* Closing data takes its runs with it, asleep or not. */
  for (guint i = 0; i < self->stored->runs->len; i++)
    {
      const AssayStoredRun *run = self->stored->runs->pdata[i];

      if (assay_project_find_source (project, run->source) != NULL
          && (run->second == 0 || assay_project_find_source (project, run->second) != NULL))
        assay_project_add_run (project, run);
    }
}

AssayProject *
assay_keeper_capture (AssayKeeper *self)
{
  guint n = 0;
  const AssaySource *const *sources = assay_document_get_sources (self->document, &n);
  const AssayStoredSource *current =
      assay_project_find_source (self->stored, self->stored->current);
  AssayProject *project = assay_project_new ();

  for (guint i = 0; i < n; i++)
    capture_source (self, sources[i], project);
  for (guint i = 0; i < self->stored->sources->len; i++)
    if (assay_keeper_is_asleep (self, self->stored->sources->pdata[i]))
      assay_project_add_source (project, self->stored->sources->pdata[i]);
  capture_runs (self, project);
  for (guint i = 0; i < project->sources->len; i++)
    {
      AssayStoredSource *source = project->sources->pdata[i];

      if (assay_project_find_source (project, source->second) == NULL)
        source->second = 0;
      if (assay_project_find_run (project, source->run) == NULL)
        source->run = 0;
    }

  project->current = current != NULL && assay_keeper_is_asleep (self, current)
                         ? current->id
                         : identify (self, assay_document_get_current (self->document));
  assay_settings_merge (project->engine, assay_document_get_engine_settings (self->document));
  assay_settings_table_merge (project->overlay_styles,
                              assay_document_get_overlay_styles (self->document));
  assay_settings_merge (project->view, self->stored->view);
  assay_project_merge_checksums (project, self->stored);
  return project;
}

static void
list_input (AssayKeeper *self, const AssayInput *input, GPtrArray *list)
{
  g_autofree char *path = g_canonicalize_filename (assay_input_get_path (input), NULL);

  if (assay_keeper_find_trouble (self, ASSAY_TROUBLE_CHANGED, path) == NULL)
    g_ptr_array_add (list, assay_input_ref (input));
}

/* Later readings come later, so that theirs is the checksum that stays. */
GPtrArray *
assay_keeper_list_inputs (AssayKeeper *self)
{
  guint n_runs = 0, n_sources = 0;
  const AssayRun *const *runs = assay_document_get_runs (self->document, &n_runs);
  const AssaySource *const *sources = assay_document_get_sources (self->document, &n_sources);
  GPtrArray *list = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_input_unref);

  for (guint i = 0; i < n_runs; i++)
    {
      guint n = 0;
      const AssayInput *const *inputs =
          runs[i]->result != NULL ? assay_result_get_inputs (runs[i]->result, &n) : NULL;

      /* After its own come the files that its options name. */
      for (guint k = runs[i]->recipe->n_inputs; k < n; k++)
        list_input (self, inputs[k], list);
    }
  for (guint i = 0; i < n_sources; i++)
    if (sources[i]->origin->kind == ASSAY_ORIGIN_FILE)
      list_input (self, sources[i]->input, list);
  return list;
}
