/* Opening a project, and mending its links to files. */
#include "keeper-private.h"
#include "links.h"
#include "model/run-log.h"

/* Empties the document, and lets all of `project` sleep. Takes it over. */
static void
put_to_sleep (AssayKeeper *self, AssayProject *project)
{
  AssayDocument *document = self->document;
  const GPtrArray *runs = project->runs;

  /* They live until the widgets have let go of them. */
  g_autoptr (GPtrArray) closed = document->sources;

  assay_project_free (self->stored);
  self->stored = project;
  g_hash_table_remove_all (self->awake);
  for (guint i = 0; i < project->sources->len; i++)
    self->last_id = MAX (self->last_id, ((AssayStoredSource *) project->sources->pdata[i])->id);

  document->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_source_unref);
  document->current = NULL;
  assay_settings_free (document->engine_settings);
  document->engine_settings = assay_settings_copy (project->engine);
  g_hash_table_remove_all (document->overlay_styles);
  assay_settings_table_merge (document->overlay_styles, project->overlay_styles);
  assay_document_clear_runs (
      document, runs->len > 0 ? ((AssayStoredRun *) runs->pdata[runs->len - 1])->number : 0);
  assay_document_clear_problem (document);
  assay_document_setup_changed (document);
}

void
assay_keeper_open (AssayKeeper *self, AssayProject *project, const char *path)
{
  g_return_if_fail (assay_keeper_has_room (self, project));

  assay_keeper_set_path (self, path);
  self->saved_revision = assay_keeper_get_revision (self);
  put_to_sleep (self, project);
  assay_keeper_wake (self);
}

void
assay_keeper_recover (AssayKeeper *self, AssayProject *project, AssayDraft *draft)
{
  assay_keeper_open (self, project, project->draft_of);

  /* The file may have been saved since, and then has work that the draft lacks. */
  g_free (self->stamp);
  self->stamp = g_strdup (project->draft_stamp);
  self->is_recovered = TRUE;
  self->edits++;
  g_clear_pointer (&self->draft, assay_draft_discard);
  self->draft = draft;
  assay_keeper_changed (self);
}

AssayProgress *
assay_keeper_get_progress (AssayKeeper *self)
{
  return self->waking;
}

/* One that has the document's inputs. */
static AssayFetcher *
make_fetcher (AssayKeeper *self)
{
  AssayFetcher *fetcher = assay_fetcher_new ();

  for (guint i = 0; i < self->document->sources->len; i++)
    {
      const AssaySource *source = self->document->sources->pdata[i];

      assay_fetcher_offer (fetcher, source->origin, source->input);
    }
  return fetcher;
}

void
assay_keeper_wake (AssayKeeper *self)
{
  assay_keeper_wake_with (self, make_fetcher (self));
}

const AssayTrouble *const *
assay_keeper_get_troubles (AssayKeeper *self, guint *n)
{
  *n = self->troubles->len;
  return (const AssayTrouble *const *) self->troubles->pdata;
}

AssayTrouble *
assay_keeper_find_trouble (AssayKeeper *self, AssayTroubleKind kind, const char *path)
{
  for (guint i = 0; i < self->troubles->len; i++)
    {
      AssayTrouble *trouble = self->troubles->pdata[i];

      if (trouble->kind == kind && g_strcmp0 (trouble->path, path) == 0)
        return trouble;
    }
  return NULL;
}

/* Files that were together have usually moved together. */
static void
relink_neighbours (AssayKeeper *self, AssayProject *project, const char *path, const char *new_path)
{
  g_autofree char *old_folder = g_path_get_dirname (path);
  g_autofree char *new_folder = g_path_get_dirname (new_path);

  for (guint i = 0; i < self->troubles->len; i++)
    {
      const AssayTrouble *trouble = self->troubles->pdata[i];

      if (trouble->kind != ASSAY_TROUBLE_MISSING || g_str_equal (trouble->path, path))
        continue;

      g_autofree char *folder = g_path_get_dirname (trouble->path);
      g_autofree char *name = g_path_get_basename (trouble->path);
      g_autofree char *candidate = g_build_filename (new_folder, name, NULL);

      if (g_str_equal (folder, old_folder) && g_file_test (candidate, G_FILE_TEST_IS_REGULAR))
        assay_project_relink (project, trouble->path, candidate);
    }
}

/* Origins and recipes never change, so the document is filled anew. Inputs that are loaded already
 * are not read again. */
void
assay_keeper_relink (AssayKeeper *self, const char *path, const char *new_path)
{
  g_autofree char *full_path = g_canonicalize_filename (new_path, NULL);
  AssayProject *project = assay_keeper_capture (self);
  AssayFetcher *fetcher = make_fetcher (self);

  assay_project_relink (project, path, full_path);
  relink_neighbours (self, project, path, full_path);
  assay_fetcher_forget (fetcher, full_path);
  self->edits++;
  put_to_sleep (self, project);
  assay_keeper_wake_with (self, fetcher);
}

void
assay_keeper_accept (AssayKeeper *self, const char *path)
{
  AssayTrouble *trouble = assay_keeper_find_trouble (self, ASSAY_TROUBLE_CHANGED, path);

  g_return_if_fail (trouble != NULL);

  g_hash_table_replace (self->stored->checksums, g_strdup (path), NULL);
  g_ptr_array_remove (self->troubles, trouble);
  self->edits++;
  assay_keeper_changed (self);
}

gboolean
assay_keeper_has_sleepers (AssayKeeper *self)
{
  return self->stored->runs->len > 0
         || g_hash_table_size (self->awake) < self->stored->sources->len;
}

void
assay_keeper_drop_sleepers (AssayKeeper *self)
{
  GPtrArray *sources = self->stored->sources;

  for (guint i = sources->len; i-- > 0;)
    if (assay_keeper_is_asleep (self, sources->pdata[i]))
      g_ptr_array_remove_index (sources, i);
  g_ptr_array_set_size (self->stored->runs, 0);
  self->edits++;

  /* With nothing left to load, this finds the troubles that remain. */
  assay_keeper_wake (self);
}
