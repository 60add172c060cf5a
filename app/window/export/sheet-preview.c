#include "sheet-preview.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "figure/sheet.h"
#include "parts.h"

/* In logical pixels: about the room that the dialog has for it. */
#define LONGER_SIDE 900

/* Typing goes on for this long before the figure follows. */
#define PAUSE_MS 120

struct _AssaySheetPreview
{
  GtkBox parent_instance;

  AssayFigure *figure;
  AssayResult *timed;
  guint pause_source;
  GCancellable *drawing;

  GtkWidget *frame, *picture, *size, *problem;
};

G_DEFINE_FINAL_TYPE (AssaySheetPreview, assay_sheet_preview, GTK_TYPE_BOX)

static guint drawn_signal;

typedef struct
{
  AssayFigure *figure;
  AssayResult *timed;
  double dots;         /* Along the longer side. */
  AssaySheetSize size; /* Once it is drawn. */
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  assay_figure_unref (job->figure);
  g_clear_pointer (&job->timed, assay_result_unref);
  g_free (job);
}

static cairo_surface_t *
draw (Job *job, GCancellable *cancellable, GError **error)
{
  g_autoptr (AssaySheet) sheet =
      assay_sheet_new (job->figure, NULL, job->timed, ASSAY_FIGURE_PNG, cancellable, error);

  if (sheet == NULL)
    return NULL;
  job->size = sheet->size;

  const double dpi = job->dots * ASSAY_MM_PER_INCH / MAX (job->size.width, job->size.height);

  return assay_sheet_draw_image (sheet, MIN (dpi, job->size.dpi), cancellable, error);
}

static void
draw_thread (GTask *task, gpointer source, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;
  cairo_surface_t *image = draw (job, cancellable, &error);

  if (image != NULL)
    g_task_return_pointer (task, image, (GDestroyNotify) cairo_surface_destroy);
  else
    g_task_return_error (task, error);
}

/* Takes over `image`. */
static void
show_image (AssaySheetPreview *self, cairo_surface_t *image, AssaySheetSize size)
{
  const int height = cairo_image_surface_get_height (image);
  const gsize stride = cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (image), height * stride,
                                  (GDestroyNotify) cairo_surface_destroy, image);
  g_autoptr (GdkTexture) texture = gdk_memory_texture_new (
      cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT, pixels, stride);
  g_autofree char *words = g_strdup_printf (_ ("%s × %s mm · text of %s pt · %s dpi"),
                                            assay_format_exact (round (size.width * 10) / 10).text,
                                            assay_format_exact (round (size.height * 10) / 10).text,
                                            assay_format_exact (size.font_size).text,
                                            assay_format_exact (size.dpi).text);

  gtk_aspect_frame_set_ratio (GTK_ASPECT_FRAME (self->frame), (float) (size.width / size.height));
  gtk_picture_set_paintable (GTK_PICTURE (self->picture), GDK_PAINTABLE (texture));
  gtk_label_set_text (GTK_LABEL (self->size), words);
}

static void
drawn_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  AssaySheetPreview *self = ASSAY_SHEET_PREVIEW (source);
  const Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  cairo_surface_t *image = g_task_propagate_pointer (G_TASK (result), &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  if (image != NULL)
    show_image (self, image, job->size);
  assay_label_show (self->problem, image == NULL ? error->message : NULL);
  gtk_widget_set_visible (self->size, image != NULL);
  gtk_widget_set_opacity (self->picture, image != NULL ? 1 : 0.3);
  g_signal_emit (self, drawn_signal, 0);
}

static gboolean
pause_over_cb (gpointer data)
{
  AssaySheetPreview *self = data;
  Job *job = g_new (Job, 1);

  *job = (Job){ g_steal_pointer (&self->figure), g_steal_pointer (&self->timed),
                (double) LONGER_SIDE * gtk_widget_get_scale_factor (GTK_WIDGET (self)) };
  self->pause_source = 0;
  self->drawing = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (self, self->drawing, drawn_cb, NULL);

  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, draw_thread);
  return G_SOURCE_REMOVE;
}

static void
stop (AssaySheetPreview *self)
{
  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_cancellable_cancel (self->drawing);
  g_clear_object (&self->drawing);
  g_clear_pointer (&self->figure, assay_figure_unref);
  g_clear_pointer (&self->timed, assay_result_unref);
}

/* A job holds the widget, so it is not disposed of with its window. */
static void
assay_sheet_preview_unroot (GtkWidget *widget)
{
  stop (ASSAY_SHEET_PREVIEW (widget));
  GTK_WIDGET_CLASS (assay_sheet_preview_parent_class)->unroot (widget);
}

static void
assay_sheet_preview_class_init (AssaySheetPreviewClass *class)
{
  GTK_WIDGET_CLASS (class)->unroot = assay_sheet_preview_unroot;
  drawn_signal = g_signal_new ("drawn", ASSAY_TYPE_SHEET_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
}

static void
assay_sheet_preview_init (AssaySheetPreview *self)
{
  self->picture = g_object_new (GTK_TYPE_PICTURE, "content-fit", GTK_CONTENT_FIT_FILL,
                                "alternative-text", _ ("The figure as it will be exported"), NULL);
  self->frame = g_object_new (GTK_TYPE_ASPECT_FRAME, "child", self->picture, "obey-child", FALSE,
                              "ratio", 1.3, "hexpand", TRUE, "vexpand", TRUE, NULL);
  self->size = gtk_label_new (_ ("Drawing…"));
  self->problem =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER, "visible", FALSE,
                    "accessible-role", GTK_ACCESSIBLE_ROLE_ALERT, NULL);
  gtk_widget_add_css_class (self->picture, "sheet");
  gtk_widget_add_css_class (self->size, "dim-label");
  gtk_widget_add_css_class (self->problem, "error");

  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_set_spacing (GTK_BOX (self), 12);
  gtk_box_append (GTK_BOX (self), self->frame);
  gtk_box_append (GTK_BOX (self), self->size);
  gtk_box_append (GTK_BOX (self), self->problem);
}

void
assay_sheet_preview_show (AssaySheetPreview *self, const AssayFigure *figure,
                          const AssayResult *timed)
{
  stop (self);
  self->figure = assay_figure_ref (figure);
  self->timed = timed != NULL ? assay_result_ref (timed) : NULL;
  self->pause_source = g_timeout_add (PAUSE_MS, pause_over_cb, self);
}

gboolean
assay_sheet_preview_has_failed (AssaySheetPreview *self)
{
  return gtk_widget_get_visible (self->problem);
}
