#include "reading-window.h"

#include "option-form.h"
#include "parts.h"

static void
read_clicked_cb (GtkWindow *window)
{
  AssayWindow *parent = ASSAY_WINDOW (gtk_window_get_transient_for (window));
  AssayOptionForm *form = g_object_get_data (G_OBJECT (window), "form");

  assay_document_open (assay_window_get_document (parent),
                       g_object_get_data (G_OBJECT (window), "path"),
                       assay_option_form_get_settings (form));
  gtk_window_destroy (window);
}

void
assay_reading_window_present (AssayWindow *parent, const char *path, const AssaySettings *reading,
                              const char *error)
{
  g_type_ensure (ASSAY_TYPE_OPTION_FORM);

  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (ASSAY_UI ("reading-window"));
  g_autofree char *name = g_filename_display_basename (path);
  GObject *window = gtk_builder_get_object (builder, "window");
  AssayOptionForm *form = ASSAY_OPTION_FORM (gtk_builder_get_object (builder, "form"));

  assay_option_form_fill (form,
                          &(AssayFormContent){ assay_input_get_options (), .settings = reading });
  assay_option_form_set_explained (form, TRUE);
  assay_option_form_set_error (form, error);
  adw_window_title_set_subtitle (ADW_WINDOW_TITLE (gtk_builder_get_object (builder, "title")),
                                 name);

  g_object_set_data (window, "form", form);
  g_object_set_data_full (window, "path", g_strdup (path), g_free);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "read"), "clicked",
                            G_CALLBACK (read_clicked_cb), window);
  gtk_window_set_transient_for (GTK_WINDOW (window), GTK_WINDOW (parent));
  gtk_window_present (GTK_WINDOW (window));
}
