#include "run-bar.h"

#include <glib/gi18n-lib.h>

#include "parts.h"
#include "progress-strip.h"

struct _AssayRunBar
{
  GtkBox parent_instance;

  AssayDocument *document;
  GtkWidget *devices; /* Toggle buttons, each named after its value of --device. */
  GtkWidget *note;
  AssayProgressStrip *progress;
};

G_DEFINE_FINAL_TYPE (AssayRunBar, assay_run_bar, GTK_TYPE_BOX)

static void
changed_cb (AssayRunBar *self)
{
  const AssayGpus *gpus = assay_document_get_gpus (self->document);
  const char *why_none = gpus != NULL && gpus->n == 0 ? gpus->why_none : NULL;
  const char *given =
      assay_settings_get (assay_document_get_engine_settings (self->document), "device");
  g_autofree char *device = g_ascii_strdown (given != NULL ? given : "auto", -1);

  for (GtkWidget *button = gtk_widget_get_first_child (self->devices); button != NULL;
       button = gtk_widget_get_next_sibling (button))
    {
      const char *name = gtk_widget_get_name (button);

      /* By prefix, since a command line may have said gpu:1. */
      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button), g_str_has_prefix (device, name));
      gtk_widget_set_sensitive (button, assay_document_has_device (self->document, name));
    }
  assay_label_show (self->note, why_none);
  assay_progress_strip_follow (self->progress, assay_document_get_run_progress (self->document),
                               _ ("Running…"));
}

static void
device_clicked_cb (AssayRunBar *self, GtkWidget *button)
{
  assay_document_set_device (self->document, gtk_widget_get_name (button));

  /* A click on the chosen button changes nothing, but has released it. */
  changed_cb (self);
}

static void
cancel_cb (AssayRunBar *self)
{
  assay_document_cancel_run (self->document);
}

static void
assay_run_bar_class_init (AssayRunBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (ASSAY_TYPE_PROGRESS_STRIP);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("run-bar"));
  gtk_widget_class_bind_template_child (widget_class, AssayRunBar, devices);
  gtk_widget_class_bind_template_child (widget_class, AssayRunBar, note);
  gtk_widget_class_bind_template_child (widget_class, AssayRunBar, progress);
  gtk_widget_class_bind_template_callback (widget_class, device_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, cancel_cb);
}

static void
assay_run_bar_init (AssayRunBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
assay_run_bar_bind (AssayRunBar *self, AssayDocument *document)
{
  self->document = document;
  assay_document_watch (document, self, NULL, G_CALLBACK (changed_cb));
}
