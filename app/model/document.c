/* The document's life, its signals and its problem. */
#include "engine/background.h"
#include "run-log.h"
#include "undo.h"

G_DEFINE_FINAL_TYPE (AssayDocument, assay_document, G_TYPE_OBJECT)

static guint changed_signal, setup_changed_signal;

static void
take_stock (AssayDocument *self)
{
  assay_document_list_runs (self);
  assay_document_record_step (self);
  assay_document_keep_to_budget (self);
  assay_document_recompute (self);
}

void
assay_document_changed (AssayDocument *self)
{
  take_stock (self);
  assay_document_request_preview (self);
  g_signal_emit (self, changed_signal, 0);
}

void
assay_document_setup_changed (AssayDocument *self)
{
  take_stock (self);
  g_signal_emit (self, setup_changed_signal, 0);
  assay_document_changed (self);
}

void
assay_document_watch (AssayDocument *self, gpointer widget, GCallback setup_changed,
                      GCallback changed)
{
  if (setup_changed != NULL)
    g_signal_connect_object (self, "setup-changed", setup_changed, widget, G_CONNECT_SWAPPED);
  if (changed != NULL)
    g_signal_connect_object (self, "changed", changed, widget, G_CONNECT_SWAPPED);
}

void
assay_document_clear_problem (AssayDocument *self)
{
  g_clear_pointer (&self->problem.origin, assay_origin_unref);
  g_free (self->problem.message);
  self->problem = (AssayProblem){ 0 };
}

const AssayProblem *
assay_document_get_problem (AssayDocument *self)
{
  return self->problem.message != NULL ? &self->problem : NULL;
}

void
assay_document_report (AssayDocument *self, const char *message)
{
  assay_document_clear_problem (self);
  self->problem.message = g_strdup (message);
  assay_document_changed (self);
}

void
assay_document_note (AssayDocument *self, const char *message)
{
  assay_document_clear_problem (self);
  self->problem = (AssayProblem){ g_strdup (message), .is_note = TRUE };
  assay_document_changed (self);
}

const AssayGpus *
assay_document_get_gpus (AssayDocument *self)
{
  return self->gpus;
}

gboolean
assay_document_has_device (AssayDocument *self, const char *device)
{
  return self->gpus == NULL || self->gpus->n > 0 || g_ascii_strcasecmp (device, "auto") == 0
         || g_ascii_strcasecmp (device, "cpu") == 0;
}

static void
warmed_up_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (AssayDocument) self = data;

  self->gpus = assay_warm_up_finish (result);
  assay_document_changed (self);
}

static void
superseded_cb (gpointer self)
{
  assay_document_changed (self);
}

static void
assay_document_finalize (GObject *object)
{
  AssayDocument *self = ASSAY_DOCUMENT (object);

  assay_opener_free (self->opener);
  g_queue_clear_full (&self->doubts, (GDestroyNotify) assay_origin_unref);
  assay_previewer_free (self->previewer);
  assay_runner_free (self->runner);
  g_clear_pointer (&self->asked, assay_order_free);
  assay_undo_free (self->undo);
  assay_run_log_free (self->log);
  g_hash_table_unref (self->overlay_styles);
  assay_document_clear_launch (self);
  assay_document_clear_problem (self);
  assay_settings_free (self->engine_settings);
  g_ptr_array_unref (self->sources);
  G_OBJECT_CLASS (assay_document_parent_class)->finalize (object);
}

static void
assay_document_class_init (AssayDocumentClass *class)
{
  G_OBJECT_CLASS (class)->finalize = assay_document_finalize;
  changed_signal = g_signal_new ("changed", ASSAY_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  setup_changed_signal = g_signal_new ("setup-changed", ASSAY_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
assay_document_init (AssayDocument *self)
{
  self->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_source_unref);
  self->opener = assay_opener_new (assay_document_loaded_cb, self);
  self->previewer = assay_previewer_new (assay_document_previewed_cb, self);
  self->runner = assay_runner_new (assay_document_ran_cb, superseded_cb, self);
  self->engine_settings = assay_settings_new ();
  self->quick_seconds = ASSAY_QUICK_SECONDS;
  self->log = assay_run_log_new (self);
  self->overlay_styles =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) assay_settings_free);
  self->undo = assay_undo_new (self);
  assay_warm_up_async (warmed_up_cb, g_object_ref (self));
}

AssayDocument *
assay_document_new (void)
{
  return g_object_new (ASSAY_TYPE_DOCUMENT, NULL);
}
