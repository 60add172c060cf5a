/* Saving, and drafts. Both capture the work at once and write it on a thread. */
#include "file.h"
#include "keeper-private.h"
#include "links.h"
#include "model/runs.h"

typedef struct
{
  AssayProject *project;
  GPtrArray *inputs;
  char *path;
  guint64 revision;
  gboolean is_draft;
} Writing;

static void
writing_free (gpointer data)
{
  Writing *self = data;

  assay_project_free (self->project);
  g_ptr_array_unref (self->inputs);
  g_free (self->path);
  g_free (self);
}

static void
write_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Writing *self = data;
  GError *error = NULL;

  for (guint i = 0; i < self->inputs->len; i++)
    assay_project_take_checksum (self->project, self->inputs->pdata[i]);
  if (self->is_draft ? assay_project_save_draft (self->project, self->path, &error)
                     : assay_project_save (self->project, self->path, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
start_writing (AssayKeeper *self, const char *path, gboolean is_draft, GAsyncReadyCallback callback,
               gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, data);
  Writing *writing = g_new (Writing, 1);

  *writing =
      (Writing){ assay_keeper_capture (self), assay_keeper_list_inputs (self),
                 g_canonicalize_filename (path, NULL), assay_keeper_get_revision (self), is_draft };
  if (is_draft)
    {
      writing->project->draft_of = g_strdup (self->path);
      writing->project->draft_stamp = g_strdup (self->stamp);
    }
  g_task_set_task_data (task, writing, writing_free);
  g_task_run_in_thread (task, write_thread);
}

/* A checksum outlasts the input that it came from, which may be closed or give way. */
static gboolean
finish_writing (AssayKeeper *self, GTask *task, GError **error)
{
  const Writing *writing = g_task_get_task_data (task);

  if (writing->revision == assay_keeper_get_revision (self))
    assay_project_merge_checksums (self->stored, writing->project);
  return g_task_propagate_boolean (task, error);
}

void
assay_keeper_save_async (AssayKeeper *self, const char *path, GAsyncReadyCallback callback,
                         gpointer data)
{
  start_writing (self, path, FALSE, callback, data);
}

gboolean
assay_keeper_save_finish (AssayKeeper *self, GAsyncResult *result, GError **error)
{
  const Writing *writing = g_task_get_task_data (G_TASK (result));

  if (!finish_writing (self, G_TASK (result), error))
    return FALSE;
  assay_keeper_set_path (self, writing->path);
  self->saved_revision = writing->revision;
  assay_keeper_changed (self);
  return TRUE;
}

static void
note_draft (AssayKeeper *self, const GError *error)
{
  if (error != NULL && !self->draft_has_failed)
    g_signal_emit_by_name (self, "draft-failed", error->message);
  self->draft_has_failed = error != NULL;
}

static void
drafted_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (AssayKeeper) self = data;
  g_autoptr (GError) error = NULL;

  finish_writing (self, G_TASK (result), &error);
  self->is_drafting = FALSE;
  if (self->is_closed)
    return;
  note_draft (self, error);
  assay_keeper_update_draft (self);
}

/* After a failure it is tried again at the next change. */
static gboolean
write_draft_cb (gpointer data)
{
  AssayKeeper *self = data;
  g_autoptr (GError) error = NULL;

  self->draft_timer = 0;
  self->drafted_revision = assay_keeper_get_revision (self);
  if (self->draft == NULL)
    self->draft = assay_draft_new (&error);
  self->is_drafting = self->draft != NULL;
  if (self->is_drafting)
    start_writing (self, assay_draft_get_path (self->draft), TRUE, drafted_cb, g_object_ref (self));
  else
    note_draft (self, error);
  return G_SOURCE_REMOVE;
}

/* Opening an example makes one run by itself. */
static gboolean
has_own_runs (AssayKeeper *self)
{
  guint n = 0;
  const AssayRun *const *runs = assay_document_get_runs (self->document, &n);
  g_autoptr (GHashTable) examples = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < n; i++)
    if (runs[i]->source->origin->kind != ASSAY_ORIGIN_EXAMPLE
        || !g_hash_table_add (examples, runs[i]->source))
      return TRUE;
  return FALSE;
}

/* A single run is not worth a question on closing, but nobody chose to lose it in a crash. */
static gboolean
needs_draft (AssayKeeper *self)
{
  return assay_keeper_has_unsaved_work (self) || (self->path == NULL && has_own_runs (self));
}

void
assay_keeper_update_draft (AssayKeeper *self)
{
  if (self->is_drafting)
    return;
  if (!needs_draft (self))
    {
      g_clear_handle_id (&self->draft_timer, g_source_remove);
      g_clear_pointer (&self->draft, assay_draft_discard);
    }
  /* The timer is never put back, or work that goes on and on would get no draft. */
  else if (self->draft_timer == 0 && self->drafted_revision != assay_keeper_get_revision (self))
    self->draft_timer = g_timeout_add ((guint) (1000 * self->draft_seconds), write_draft_cb, self);
}

void
assay_keeper_leave_draft (AssayKeeper *self)
{
  if (self->is_closed)
    return;
  self->draft_seconds = 0;
  g_clear_handle_id (&self->draft_timer, g_source_remove);
  assay_keeper_update_draft (self);
  while (self->draft_timer != 0 || self->is_drafting)
    g_main_context_iteration (NULL, TRUE);
  g_clear_pointer (&self->draft, assay_draft_free);
  assay_keeper_close (self);
}
