#include "figure/figure-export.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "data/output.h"
#include "figure/scene.h"

#define FONT_FAMILY "Cantarell, Sans"
#define FONT_SIZE 14

/* Logical pixels are 1/96 inch, so the bitmaps in SVG and PDF have 288 dpi. */
#define POINTS_PER_PIXEL 0.75
#define PNG_SCALE 2
#define VECTOR_SCALE 3

#define LARGEST_PAGE 8000

typedef struct
{
  const AssayScene *scene;
  AssayFigureFormat format;
} Export;

const char *
assay_figure_format_get_suffix (AssayFigureFormat format)
{
  static const char *const suffixes[] = { "png", "svg", "pdf" };

  return suffixes[format];
}

/* A page on which every panel has room to be read. */
static void
choose_page_size (const AssayFigure *figure, AssayPage *page)
{
  guint n_panels;
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);

  page->width = 760;
  page->height = 480;
  for (const AssayPanel *panel = panels; panel < panels + n_panels; panel++)
    {
      page->width = MAX (page->width, 100 + 300.0 * (panel->column + 1));
      page->height = MAX (page->height, 100 + 150.0 * (panel->row + 1));
      if (panel->square)
        {
          page->width = MAX (page->width, 880);
          page->height = MAX (page->height, 760);
        }
    }
  page->width = MIN (page->width, LARGEST_PAGE);
  page->height = MIN (page->height, LARGEST_PAGE);
}

static cairo_status_t
write_bytes (void *stream, const unsigned char *bytes, unsigned int length)
{
  /* assay_write_file() finds a failed write on the stream, and knows its cause. */
  fwrite (bytes, 1, length, stream);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface (const Export *export, FILE *stream, double width, double height)
{
  cairo_surface_t *surface;

  if (export->format == ASSAY_FIGURE_PNG)
    return cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) width, (int) height);
  if (export->format == ASSAY_FIGURE_SVG)
    {
      surface = cairo_svg_surface_create_for_stream (write_bytes, stream, width, height);
      cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PT);
      return surface;
    }

  g_autofree char *title = g_utf8_make_valid (assay_figure_get_title (export->scene->figure), -1);

  surface = cairo_pdf_surface_create_for_stream (write_bytes, stream, width, height);
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, title);
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, "Assay " ASSAY_VERSION);
  return surface;
}

static gboolean
write_figure (FILE *stream, gconstpointer data, GError **error)
{
  const Export *export = data;
  const AssayRect bounds = export->scene->layout->bounds;
  const double scale = export->format == ASSAY_FIGURE_PNG ? PNG_SCALE : POINTS_PER_PIXEL;
  cairo_surface_t *surface =
      create_surface (export, stream, bounds.width * scale, bounds.height * scale);
  cairo_t *cr = cairo_create (surface);

  assay_set_colour (cr, export->scene->page.theme->background, 1);
  cairo_paint (cr);
  cairo_scale (cr, scale, scale);
  cairo_translate (cr, -bounds.x, -bounds.y);
  assay_scene_paint (export->scene, cr);

  cairo_status_t status = cairo_status (cr);

  cairo_destroy (cr);
  if (status == CAIRO_STATUS_SUCCESS && export->format == ASSAY_FIGURE_PNG)
    status = cairo_surface_write_to_png_stream (surface, write_bytes, stream);
  cairo_surface_finish (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);

  if (status != CAIRO_STATUS_SUCCESS)
    return assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("The figure could not be drawn: %s"),
                       cairo_status_to_string (status));
  return TRUE;
}

gboolean
assay_figure_export (const AssayFigure *figure, const AssayViewport *viewport, const char *path,
                     AssayFigureFormat format, GCancellable *cancellable, GError **error)
{
  g_autoptr (AssayScene) scene = assay_scene_new (figure, cancellable, error);

  if (scene == NULL)
    return FALSE;

  AssayPage page = {
    .scale = format == ASSAY_FIGURE_PNG ? PNG_SCALE : VECTOR_SCALE,
    .theme = assay_theme_get (FALSE),
    .fonts = assay_fonts_new (FONT_FAMILY, FONT_SIZE),
  };

  if (viewport != NULL)
    assay_viewport_follow (scene->viewport, viewport);
  choose_page_size (figure, &page);
  assay_scene_arrange (scene, &page);
  g_object_unref (page.fonts);

  return assay_scene_complete (scene, cancellable, error)
         && assay_write_file (path, write_figure, &(Export){ scene, format }, error);
}
