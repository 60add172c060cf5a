/* The keeper's life, and whether its work is saved. */
#include <glib/gstdio.h>
#include <stdint.h>

#include "keeper-private.h"
#include "model/runs.h"

#define DRAFT_SECONDS 2

G_DEFINE_FINAL_TYPE (AssayKeeper, assay_keeper, G_TYPE_OBJECT)

guint64
assay_keeper_get_revision (AssayKeeper *self)
{
  return assay_document_get_revision (self->document) + self->edits;
}

void
assay_keeper_changed (AssayKeeper *self)
{
  if (self->is_closed)
    return;
  assay_keeper_update_draft (self);
  g_signal_emit_by_name (self, "changed");
}

gboolean
assay_keeper_is_blank (AssayKeeper *self)
{
  return self->path == NULL && self->stored->sources->len == 0
         && assay_document_get_current (self->document) == NULL
         && assay_document_get_load_progress (self->document) == NULL;
}

gboolean
assay_keeper_has_room (AssayKeeper *self, const AssayProject *project)
{
  return assay_keeper_is_blank (self)
         || (self->path != NULL && g_strcmp0 (project->draft_of, self->path) == 0
             && !assay_keeper_has_unsaved_work (self));
}

/* NULL if there is no such file. */
static char *
dup_stamp (const char *path)
{
  GStatBuf status;

  if (path == NULL || g_stat (path, &status) != 0)
    return NULL;
  return g_strdup_printf ("%jd %jd.%ld", (intmax_t) status.st_size,
                          (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

void
assay_keeper_set_path (AssayKeeper *self, const char *path)
{
  g_free (self->path);
  g_free (self->stamp);
  self->path = path != NULL ? g_canonicalize_filename (path, NULL) : NULL;
  self->stamp = dup_stamp (self->path);
}

gboolean
assay_keeper_is_overtaken (AssayKeeper *self)
{
  g_autofree char *stamp = dup_stamp (self->path);

  return stamp != NULL && g_strcmp0 (stamp, self->stamp) != 0;
}

const char *
assay_keeper_get_path (AssayKeeper *self)
{
  return self->path;
}

void
assay_keeper_note_command (AssayKeeper *self, const AssaySettings *settings)
{
  assay_settings_merge (self->command, settings);
}

void
assay_keeper_set_view (AssayKeeper *self, const char *name, const char *value)
{
  assay_settings_set (self->stored->view, name, value);
}

void
assay_keeper_set_draft_seconds (AssayKeeper *self, double seconds)
{
  self->draft_seconds = seconds;
}

static gboolean
is_shaped_by_hand (AssayKeeper *self, const AssaySource *source)
{
  g_auto (GStrv) names = assay_settings_dup_names (source->shaping);
  g_autoptr (GPtrArray) given =
      assay_definitions_parse (assay_settings_get (self->command, "define"));
  g_autofree char *given_text = assay_definitions_format (given);
  g_autofree char *text = assay_definitions_format (source->definitions);

  for (char **name = names; *name != NULL; name++)
    if (g_strcmp0 (assay_settings_get (source->shaping, *name),
                   assay_settings_get (self->command, *name))
        != 0)
      return TRUE;
  return text != NULL && g_strcmp0 (text, given_text) != 0;
}

static gboolean
has_work_in_it (AssayKeeper *self, const AssaySource *source)
{
  guint n = 0, count = 0;
  const AssayRun *const *runs = assay_document_get_runs (self->document, &n);

  for (guint i = 0; i < n; i++)
    {
      if (runs[i]->source == source && (runs[i]->name != NULL || runs[i]->pinned))
        return TRUE;
      count += runs[i]->source == source;
    }
  if (g_hash_table_size (source->styles) > 0)
    return TRUE;

  /* Examples are there to be played with. */
  return source->origin->kind != ASSAY_ORIGIN_EXAMPLE
         && (source->origin->kind != ASSAY_ORIGIN_FILE || count > 1
             || is_shaped_by_hand (self, source));
}

gboolean
assay_keeper_has_unsaved_work (AssayKeeper *self)
{
  guint n = 0;
  const AssaySource *const *sources = assay_document_get_sources (self->document, &n);
  gboolean has_work = self->path != NULL || self->is_recovered;

  if (assay_keeper_get_revision (self) == self->saved_revision)
    return FALSE;
  for (guint i = 0; i < n && !has_work; i++)
    has_work = has_work_in_it (self, sources[i]);
  return has_work;
}

void
assay_keeper_close (AssayKeeper *self)
{
  self->is_closed = TRUE;
  if (self->waking != NULL)
    assay_progress_cancel (self->waking);
  g_clear_handle_id (&self->draft_timer, g_source_remove);
  g_clear_pointer (&self->draft, assay_draft_discard);
}

static void
assay_keeper_finalize (GObject *object)
{
  AssayKeeper *self = ASSAY_KEEPER (object);

  g_clear_handle_id (&self->draft_timer, g_source_remove);
  g_clear_pointer (&self->draft, assay_draft_free);
  g_ptr_array_unref (self->troubles);
  g_hash_table_unref (self->awake);
  assay_project_free (self->stored);
  assay_settings_free (self->command);
  g_free (self->path);
  g_free (self->stamp);
  g_object_unref (self->document);
  G_OBJECT_CLASS (assay_keeper_parent_class)->finalize (object);
}

static void
assay_keeper_class_init (AssayKeeperClass *class)
{
  G_OBJECT_CLASS (class)->finalize = assay_keeper_finalize;
  g_signal_new ("changed", ASSAY_TYPE_KEEPER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
  g_signal_new ("draft-failed", ASSAY_TYPE_KEEPER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
assay_keeper_init (AssayKeeper *self)
{
  self->command = assay_settings_new ();
  self->stored = assay_project_new ();
  self->awake = g_hash_table_new (NULL, NULL);
  self->troubles = assay_troubles_new ();
  self->draft_seconds = DRAFT_SECONDS;
}

AssayKeeper *
assay_keeper_new (AssayDocument *document)
{
  AssayKeeper *self = g_object_new (ASSAY_TYPE_KEEPER, NULL);

  self->document = g_object_ref (document);
  assay_document_watch (document, self, NULL, G_CALLBACK (assay_keeper_changed));
  return self;
}
