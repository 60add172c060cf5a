#include "figure/figure-export.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "figure/png.h"
#include "figure/sheet.h"
#include "figure/style.h"
#include "figure/svg-text.h"

/* A larger picture is not held while the next one is drawn. */
#define MOST_DOTS_IN_WAITING 20e6

const char *
assay_figure_format_get_suffix (AssayFigureFormat format)
{
  static const char *const suffixes[] = { "png", "svg", "pdf" };

  return suffixes[format];
}

static cairo_status_t
append_bytes (void *out, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (out, (const char *) bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static gboolean
check_status (cairo_status_t status, GError **error)
{
  return status == CAIRO_STATUS_SUCCESS
         || assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("The figure could not be drawn: %s"),
                        cairo_status_to_string (status));
}

cairo_surface_t *
assay_sheet_draw_image (AssaySheet *self, double dpi, GCancellable *cancellable, GError **error)
{
  const int width = MAX ((int) lround (self->size.width * dpi / ASSAY_MM_PER_INCH), 1);
  const int height = MAX ((int) lround (self->size.height * dpi / ASSAY_MM_PER_INCH), 1);

  if (!assay_memory_check ((double) width * height * sizeof (guint32), _ ("the figure"), error))
    return NULL;

  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  cairo_t *cr = cairo_create (image);
  const gboolean painted = assay_sheet_paint (self, cr, dpi, dpi, cancellable, error)
                           && check_status (cairo_status (cr), error);

  cairo_destroy (cr);
  cairo_surface_flush (image);
  if (!painted)
    g_clear_pointer (&image, cairo_surface_destroy);
  return image;
}

static GBytes *
encode_png (AssaySheet *self, GCancellable *cancellable, GError **error)
{
  cairo_surface_t *image = assay_sheet_draw_image (self, self->size.dpi, cancellable, error);

  if (image == NULL)
    return NULL;

  GBytes *png = assay_png_encode (image, self->size.dpi, error);

  cairo_surface_destroy (image);
  return png;
}

static cairo_surface_t *
create_page (const AssaySheet *self, AssayFigureFormat format, GString *out)
{
  const double width = self->size.width * ASSAY_POINTS_PER_INCH / ASSAY_MM_PER_INCH;
  const double height = self->size.height * ASSAY_POINTS_PER_INCH / ASSAY_MM_PER_INCH;
  cairo_surface_t *page;

  if (format == ASSAY_FIGURE_SVG)
    {
      page = cairo_svg_surface_create_for_stream (append_bytes, out, width, height);
      cairo_svg_surface_set_document_unit (page, CAIRO_SVG_UNIT_PT);
      return page;
    }

  const char *own = assay_figure_get_style (self->scene->figure)->title;
  g_autofree char *title =
      g_utf8_make_valid (own != NULL ? own : assay_figure_get_title (self->scene->figure), -1);

  page = cairo_pdf_surface_create_for_stream (append_bytes, out, width, height);
  cairo_pdf_surface_set_metadata (page, CAIRO_PDF_METADATA_TITLE, title);
  cairo_pdf_surface_set_metadata (page, CAIRO_PDF_METADATA_CREATOR, "Assay " ASSAY_VERSION);
  return page;
}

static gboolean
encode_vectors (AssaySheet *self, AssayFigureFormat format, GString *out, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GString) texts = g_string_new (NULL);
  cairo_surface_t *page = create_page (self, format, out);
  cairo_t *cr = cairo_create (page);

  if (format == ASSAY_FIGURE_SVG)
    assay_svg_text_collect (cr, texts);

  gboolean ok =
      assay_sheet_paint (self, cr, ASSAY_POINTS_PER_INCH, self->size.dpi, cancellable, error)
      && check_status (cairo_status (cr), error);

  cairo_destroy (cr);
  cairo_surface_finish (page);
  ok = ok && check_status (cairo_surface_status (page), error);
  cairo_surface_destroy (page);
  if (ok && format == ASSAY_FIGURE_SVG)
    g_string_insert (out, g_strrstr (out->str, "</svg>") - out->str, texts->str);
  return ok;
}

GBytes *
assay_sheet_encode (AssaySheet *self, AssayFigureFormat format, GCancellable *cancellable,
                    GError **error)
{
  if (format == ASSAY_FIGURE_PNG)
    return encode_png (self, cancellable, error);

  g_autoptr (GString) out = g_string_new (NULL);

  if (!encode_vectors (self, format, out, cancellable, error))
    return NULL;
  return g_string_free_to_bytes (g_steal_pointer (&out));
}

static gboolean
write_bytes (FILE *stream, gconstpointer bytes, GError **error)
{
  gsize size;
  gconstpointer data = g_bytes_get_data ((GBytes *) bytes, &size);

  fwrite (data, 1, size, stream);
  return TRUE;
}

gboolean
assay_sheet_write (AssaySheet *self, const char *path, AssayFigureFormat format,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = assay_sheet_encode (self, format, cancellable, error);

  return bytes != NULL && assay_write_file (path, write_bytes, bytes, error);
}

struct AssaySheetWriting
{
  GThread *thread; /* NULL if all is done. */
  cairo_surface_t *image;
  double dpi;
  AssayPendingFile *file;
  GError *error;
};

static gpointer
write_png (gpointer data)
{
  AssaySheetWriting *self = data;
  g_autoptr (GBytes) png = assay_png_encode (self->image, self->dpi, &self->error);

  if (png != NULL)
    assay_pending_file_write (self->file, write_bytes, png, &self->error);
  return NULL;
}

AssaySheetWriting *
assay_sheet_begin_writing (AssaySheet *self, AssayPendingFile *file, AssayFigureFormat format,
                           GCancellable *cancellable, GError **error)
{
  const double dots_per_mm = self->size.dpi / ASSAY_MM_PER_INCH;

  if (format != ASSAY_FIGURE_PNG
      || self->size.width * self->size.height * dots_per_mm * dots_per_mm > MOST_DOTS_IN_WAITING)
    {
      g_autoptr (GBytes) bytes = assay_sheet_encode (self, format, cancellable, error);

      return bytes != NULL && assay_pending_file_write (file, write_bytes, bytes, error)
                 ? g_new0 (AssaySheetWriting, 1)
                 : NULL;
    }

  cairo_surface_t *image = assay_sheet_draw_image (self, self->size.dpi, cancellable, error);

  if (image == NULL)
    return NULL;

  AssaySheetWriting *writing = g_new (AssaySheetWriting, 1);

  *writing = (AssaySheetWriting){ NULL, image, self->size.dpi, file };
  writing->thread = g_thread_try_new ("png", write_png, writing, NULL);
  if (writing->thread == NULL)
    write_png (writing);
  return writing;
}

gboolean
assay_sheet_finish_writing (AssaySheetWriting *writing, GError **error)
{
  if (writing == NULL)
    return TRUE;
  if (writing->thread != NULL)
    g_thread_join (writing->thread);

  const gboolean ok = writing->error == NULL;

  if (!ok)
    g_propagate_error (error, writing->error);
  cairo_surface_destroy (writing->image);
  g_free (writing);
  return ok;
}
