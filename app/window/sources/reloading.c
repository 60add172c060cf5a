/* The bar that offers to read the current file again once it has changed on disk, and tells when it
 * is gone. */
#include <glib/gi18n-lib.h>

#include "data/input-private.h"
#include "notice.h"
#include "opening.h"
#include "window-private.h"

/* It belongs to its bar. */
typedef struct
{
  AssayDocument *document;
  AssayNotice *bar;
  GtkWidget *reload;
  AssayInput *input; /* That is watched, or NULL. */
  GFileMonitor *monitor;
  gboolean has_changed, is_gone, is_dismissed;
} Watch;

static Watch *
get_watch (GObject *bar)
{
  return g_object_get_data (bar, "watch");
}

static void
show (const Watch *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  g_autofree char *words = NULL;

  if (source != NULL && source->input == self->input && self->has_changed && !self->is_dismissed
      && assay_document_get_load_progress (self->document) == NULL)
    words = g_strdup_printf (
        self->is_gone ? _ ("“%s” has been deleted or moved. You can go on with its data, but a "
                           "saved project will need the file.")
                      : _ ("“%s” has changed on disk. Reloading keeps all settings and runs."),
        source->title);
  gtk_widget_set_visible (self->reload, !self->is_gone);
  assay_notice_show (self->bar, words);
}

static void
look_cb (GObject *bar)
{
  Watch *self = get_watch (bar);
  const gboolean was_gone = self->is_gone;

  self->has_changed = self->input != NULL && !assay_input_is_current (self->input);
  self->is_gone =
      self->has_changed && !g_file_test (assay_input_get_path (self->input), G_FILE_TEST_EXISTS);
  self->is_dismissed &= self->is_gone == was_gone;
  show (self);
}

static void
dismiss_cb (GObject *bar)
{
  get_watch (bar)->is_dismissed = TRUE;
  show (get_watch (bar));
}

static void
stop (Watch *self)
{
  if (self->monitor != NULL)
    g_file_monitor_cancel (self->monitor);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->input, assay_input_unref);
  self->is_dismissed = FALSE;
}

static void
start (Watch *self, const AssaySource *source)
{
  g_autoptr (GFile) file = g_file_new_for_path (source->origin->name);

  self->input = assay_input_ref (source->input);
  self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (look_cb), self->bar,
                             G_CONNECT_SWAPPED);
}

static void
changed_cb (GObject *bar)
{
  Watch *self = get_watch (bar);
  const AssaySource *source = assay_document_get_current (self->document);
  const gboolean has_file = source != NULL && source->origin->kind == ASSAY_ORIGIN_FILE
                            && assay_input_get_format (source->input) != NULL;

  if (self->input == (has_file ? source->input : NULL))
    {
      show (self);
      return;
    }
  stop (self);
  if (has_file)
    start (self, source);
  look_cb (bar);
}

static void
watch_free (gpointer data)
{
  stop (data);
  g_object_unref (((Watch *) data)->document);
  g_free (data);
}

void
assay_window_init_reloading (AssayWindow *self)
{
  AssayNotice *bar = assay_notice_new ("view-refresh-symbolic", "win.dismiss-reload");
  g_autoptr (GSimpleAction) dismiss = g_simple_action_new ("dismiss-reload", NULL);
  const Watch watch = { g_object_ref (self->document), bar,
                        assay_notice_add_button (bar, _ ("Re_load"), "win.read-again") };

  g_object_set_data_full (G_OBJECT (bar), "watch", g_memdup2 (&watch, sizeof watch), watch_free);
  gtk_widget_set_name (GTK_WIDGET (bar), "reload_bar");
  gtk_box_append (self->notices, GTK_WIDGET (bar));
  g_signal_connect_object (dismiss, "activate", G_CALLBACK (dismiss_cb), bar, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (dismiss));
  assay_document_watch (self->document, bar, NULL, G_CALLBACK (changed_cb));

  /* A monitor hears nothing of what another computer does to a shared folder. */
  g_signal_connect_object (self, "notify::is-active", G_CALLBACK (look_cb), bar, G_CONNECT_SWAPPED);
}
