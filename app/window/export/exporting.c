/* The Export menu. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "batch-window.h"
#include "data/image/write.h"
#include "delivery.h"
#include "figure-window.h"
#include "parts.h"
#include "window-private.h"

/* In its style, and as it is zoomed. */
static AssayExportJob *
make_figure_job (AssayWindow *self)
{
  AssayExportJob *job = assay_window_make_figure_job (self);

  assay_export_job_set_figure (job, assay_pages_get_figure (self->pages),
                               assay_window_get_figure_style (self));
  job->viewport = assay_pages_dup_viewport (self->pages);
  return job;
}

static void
prepare_figure_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_figure_window_present (window);
}

static void
export_figure_cb (GSimpleAction *action, GVariant *format, gpointer window)
{
  AssayExportJob *job = make_figure_job (window);
  const char *suffix = g_variant_get_string (format, NULL);

  assay_export_job_set_format (job, suffix);
  assay_window_export_to_file (window, job, _ ("Export Figure"),
                               assay_figure_get_name (job->figure), suffix);
}

static void
copy_figure_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayWindow *self = window;
  const AssayNamedImage *image = assay_pages_get_image (self->pages);
  AssayExportJob *job =
      image != NULL ? assay_window_make_export_job (self) : make_figure_job (self);

  job->image = image != NULL ? image->stack : NULL;
  assay_window_export_to_clipboard (self, job);
}

/* The format is named by its suffix; with none it is CSV. */
static AssayExportJob *
make_table_job (AssayWindow *self, GVariant *format)
{
  AssayExportJob *job = assay_window_make_export_job (self);

  assay_export_job_set_table (job, assay_pages_get_table (self->pages)->table);
  if (format != NULL)
    assay_export_job_set_format (job, g_variant_get_string (format, NULL));
  return job;
}

static void
export_table_cb (GSimpleAction *action, GVariant *format, gpointer window)
{
  AssayWindow *self = window;
  AssayExportJob *job = make_table_job (self, format);
  g_autoptr (GError) error = NULL;

  if (assay_table_check_format (job->table, job->table_format, &error))
    {
      assay_window_export_to_file (self, job, _ ("Export Table"),
                                   assay_pages_get_table (self->pages)->name,
                                   assay_table_format_get_suffix (job->table_format));
      return;
    }
  assay_export_job_free (job);
  assay_document_report (self->document, error->message);
}

static void
copy_table_cb (GSimpleAction *action, GVariant *format, gpointer window)
{
  assay_window_export_to_clipboard (window, make_table_job (window, format));
}

/* The format is named by its suffix, or by "" for the one that the analysis chose. */
static void
export_image_cb (GSimpleAction *action, GVariant *format, gpointer window)
{
  AssayWindow *self = window;
  AssayExportJob *job = assay_window_make_export_job (self);
  const AssayNamedImage *image = assay_pages_get_image (self->pages);
  g_autofree char *ending = g_strconcat ("image.", g_variant_get_string (format, NULL), NULL);
  g_autofree char *stem = g_strdup (assay_document_get_current (self->document)->title);
  char *dot = strrchr (stem, '.');

  if (dot != NULL && dot != stem)
    *dot = '\0';

  g_autofree char *name = g_strconcat (g_strdelimit (stem, "/", '-'), "-", image->name, NULL);

  job->image = image->stack;
  job->image_format = assay_image_format_for_path (ending, image->format);
  assay_window_export_to_file (self, job, _ ("Export Image"), name,
                               assay_image_format_get_suffix (job->image_format));
}

static void
export_all_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayExportJob *job = assay_window_make_export_job (window);

  assay_export_job_set_styles (
      job, assay_document_get_current (ASSAY_WINDOW (window)->document)->styles);
  assay_window_export_to_file (window, job, _ ("Export Everything"), NULL, NULL);
}

/* Many images at once */

static void
batch_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayDocument *document = ASSAY_WINDOW (window)->document;
  g_autoptr (AssayOrder) order = assay_source_make_order (
      assay_document_get_current (document), assay_document_get_engine_settings (document));

  /* An image that an option names, such as a clean original, goes with the current one alone. */
  for (const AssayOption *option = order->plugin->options; option->name != NULL; option++)
    if (option->type == ASSAY_OPTION_FILE && option->file_kind == ASSAY_FILE_IMAGE)
      assay_settings_set (order->settings, option->name, NULL);
  assay_batch_window_present (window, order->plugin, order->settings, NULL);
}

static void
update_actions (AssayWindow *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const gboolean has_figure = assay_pages_get_figure (self->pages) != NULL;
  const gboolean has_table = assay_pages_get_table (self->pages) != NULL;
  const gboolean has_image = assay_pages_get_image (self->pages) != NULL;

  assay_window_enable (self, "prepare-figure", has_figure);
  assay_window_enable (self, "export-figure", has_figure);
  assay_window_enable (self, "copy-figure", has_figure || has_image);
  assay_window_enable (self, "export-table", has_table);
  assay_window_enable (self, "export-table-as", has_table);
  assay_window_enable (self, "copy-table", has_table);
  assay_window_enable (self, "export-image", has_image);
  assay_window_enable (self, "batch",
                       assay_document_can_run (self->document) && assay_source_is_image (source));
  assay_window_enable (self, "export-all", assay_document_get_result (self->document) != NULL);
}

void
assay_window_init_export (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "export-figure", export_figure_cb, "s" },
    { "prepare-figure", prepare_figure_cb },
    { "copy-figure", copy_figure_cb },
    { "export-table", export_table_cb },
    { "export-table-as", export_table_cb, "s" },
    { "copy-table", copy_table_cb, "s" },
    { "export-image", export_image_cb, "s" },
    { "export-all", export_all_cb },
    { "batch", batch_cb },
  };
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (ASSAY_UI ("export-menu"));

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  gtk_menu_button_set_menu_model (self->export_button,
                                  G_MENU_MODEL (gtk_builder_get_object (builder, "export_menu")));
  g_signal_connect_object (self->pages, "shown", G_CALLBACK (update_actions), self,
                           G_CONNECT_SWAPPED);
  assay_document_watch (self->document, self, NULL, G_CALLBACK (update_actions));
  update_actions (self);
}
