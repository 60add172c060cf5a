#include "figure/sheet.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/format.h"
#include "base/memory.h"
#include "figure/page-size.h"
#include "figure/paint-timings.h"
#include "figure/style.h"

/* Fontconfig and Pango cannot tell of a lack of memory: they lose fonts, or crash. */
#define BYTES_FOR_FONTS 24e6

#define FONT_FAMILY "Cantarell, Sans"
#define FONT_PIXELS 14

/* With no size given, a figure is as on a screen of 96 dpi, with two or three dots to a pixel. */
#define SCREEN_FONT_SIZE 10.5
#define SCREEN_PNG_DPI 192
#define SCREEN_VECTOR_DPI 288

/* Text shrinks from the usual size of journals to the least that they take, until panels fit. */
#define PAPER_FONT_SIZE 8
#define LEAST_PAPER_FONT_SIZE 6
#define PAPER_WIDTH_MM 180
#define PAPER_DPI 600
#define POSTER_DPI 300

#define MOST_DOTS 150e6
#define MOST_DOTS_ALONG 32000

static double
pixels_per_inch (const AssaySheet *self)
{
  return ASSAY_POINTS_PER_INCH * FONT_PIXELS / self->size.font_size;
}

static gboolean
set_range (AssayAxisView *view, const AssayFigure *figure, guint index, GError **error)
{
  guint n_axes;
  const AssayAxis *axis = &assay_figure_get_axes (figure, &n_axes)[index];
  const gboolean is_log = axis->scale == ASSAY_SCALE_LOG;
  g_autofree char *caption = assay_axis_dup_caption (axis);
  AssayInterval range;

  assay_figure_get_style_range (figure, index, &range.min, &range.max);
  if (isnan (range.min) && isnan (range.max))
    return TRUE;
  if (is_log && (range.min <= 0 || range.max <= 0))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("The axis “%s” is logarithmic, so its range must lie above 0."), caption);

  range.min = isnan (range.min) ? view->whole.min : assay_measure (range.min, is_log);
  range.max = isnan (range.max) ? view->whole.max : assay_measure (range.max, is_log);

  /* Doubles must still tell the dots apart. */
  if (!(assay_range_span (range) > MAX (MAX (fabs (range.min), fabs (range.max)) * 1e-12, 1e-301)))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("The range of the axis “%s” must end above its start."), caption);
  view->whole = view->shown = range;
  return TRUE;
}

/* Paper cannot be zoomed, so what is shown becomes the whole. */
static gboolean
set_ranges (AssayScene *scene, const AssayViewport *zoom, GError **error)
{
  for (guint i = 0; i < scene->viewport->n_axes; i++)
    {
      AssayAxisView *view = &scene->viewport->axes[i];

      if (zoom != NULL && zoom->n_axes == scene->viewport->n_axes
          && !assay_range_equal (zoom->axes[i].shown, zoom->axes[i].whole))
        view->whole = view->shown = zoom->axes[i].shown;
      else if (!set_range (view, scene->figure, i, error))
        return FALSE;
      view->least_span = assay_range_span (view->whole);
    }
  return TRUE;
}

/* At the sheet's font size. A side that the style leaves open ends where the figure does. */
static void
lay_out (AssaySheet *self, const AssayStyle *style, PangoContext *fonts)
{
  const double per_mm = pixels_per_inch (self) / ASSAY_MM_PER_INCH;
  const double strip = assay_measure_timings (&self->timings, fonts);
  const double width = style->width * per_mm, height = style->height * per_mm - strip;

  assay_scene_arrange_for_paper (self->scene, fonts, width, height);

  const AssayRect bounds = self->scene->layout->bounds;

  self->area = (AssayRect){
    isnan (width) ? bounds.x : 0,
    isnan (height) ? bounds.y : 0,
    isnan (width) ? bounds.width : width,
    (isnan (height) ? bounds.height : height) + strip,
  };
  self->size.width = isnan (width) ? self->area.width / per_mm : style->width;
  self->size.height = isnan (height) ? self->area.height / per_mm : style->height;
}

static gboolean
fits (const AssaySheet *self)
{
  const AssayRect bounds = self->scene->layout->bounds;
  const double strip = assay_measure_timings (&self->timings, self->scene->page.fonts);

  return bounds.width <= self->area.width + 1 && bounds.height + strip <= self->area.height + 1;
}

static gboolean
is_roomy (const AssaySheet *self)
{
  return fits (self) && assay_scene_is_roomy (self->scene);
}

static gboolean
is_for_screen (const AssayStyle *style)
{
  return isnan (style->width) && isnan (style->height);
}

/* Names only the sides that the user chose. */
static gboolean
refuse (const AssaySheet *self, const AssayStyle *style, GError **error)
{
  const AssayText width = assay_format_rounded (self->size.width, 4);
  const AssayText height = assay_format_rounded (self->size.height, 4);
  const AssayText points = assay_format_rounded (self->size.font_size, 3);

  if (isnan (style->height))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("The figure does not fit into a width of %s mm with text of %s pt. "
                          "Make it wider, or its text smaller."),
                       width.text, points.text);
  if (isnan (style->width))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("The figure does not fit into a height of %s mm with text of %s pt. "
                          "Make it higher, or its text smaller."),
                       height.text, points.text);
  return assay_fail (error, ASSAY_ERROR_USAGE,
                     _ ("The figure does not fit into %s × %s mm with text of %s pt. "
                        "Make it larger, or its text smaller."),
                     width.text, height.text, points.text);
}

/* A cluster's node may have none. */
static gboolean
check_fonts (GError **error)
{
  PangoContext *fonts = assay_fonts_new (FONT_FAMILY, FONT_PIXELS);
  PangoFont *font = pango_context_load_font (fonts, pango_context_get_font_description (fonts));

  g_object_unref (fonts);
  if (font == NULL)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("No font is installed. Install one, such as Cantarell or DejaVu."));
  g_object_unref (font);
  return TRUE;
}

static gboolean
choose_layout (AssaySheet *self, const AssayStyle *style, GError **error)
{
  PangoContext *fonts = assay_fonts_new (FONT_FAMILY, FONT_PIXELS);
  const gboolean may_shrink = isnan (style->font_size) && !is_for_screen (style);

  if (may_shrink)
    self->size.font_size = round (PAPER_FONT_SIZE * fmax (style->width / PAPER_WIDTH_MM, 1));
  else
    self->size.font_size = isnan (style->font_size) ? SCREEN_FONT_SIZE : style->font_size;

  lay_out (self, style, fonts);
  while (may_shrink && self->size.font_size > LEAST_PAPER_FONT_SIZE && !is_roomy (self))
    {
      self->size.font_size--;
      lay_out (self, style, fonts);
    }
  g_object_unref (fonts);
  return fits (self) || refuse (self, style, error);
}

static gboolean
choose_dpi (AssaySheetSize *size, const AssayStyle *style, AssayFigureFormat format, GError **error)
{
  const double most = floor (ASSAY_MM_PER_INCH
                             * MIN (sqrt (MOST_DOTS / (size->width * size->height)),
                                    MOST_DOTS_ALONG / MAX (size->width, size->height)));

  if (style->dpi != ASSAY_UNSET)
    size->dpi = (double) style->dpi;
  else if (is_for_screen (style))
    size->dpi = MIN (format == ASSAY_FIGURE_PNG ? SCREEN_PNG_DPI : SCREEN_VECTOR_DPI, most);
  else
    size->dpi = MIN (size->width <= PAPER_WIDTH_MM ? PAPER_DPI : POSTER_DPI, most);

  return size->dpi <= most
         || assay_fail (
             error, ASSAY_ERROR_USAGE, _ ("A figure of %s × %s mm can have at most %s dpi."),
             assay_format_rounded (size->width, 4).text,
             assay_format_rounded (size->height, 4).text, assay_format_exact (most).text);
}

AssaySheet *
assay_sheet_new (const AssayFigure *figure, const AssayViewport *viewport, const AssayResult *timed,
                 AssayFigureFormat format, GCancellable *cancellable, GError **error)
{
  const AssayStyle *style = assay_figure_get_style (figure);
  g_autoptr (AssaySheet) self = g_new0 (AssaySheet, 1);

  if (style->timings && timed != NULL)
    {
      guint n;
      const AssayTiming *timings = assay_result_get_timings (timed, &n);

      self->timings = assay_timing_summarise (timings, n, assay_result_get_agreement (timed));
    }

  self->scene = assay_scene_new (figure, cancellable, error);
  if (self->scene == NULL || !set_ranges (self->scene, viewport, error)
      || !assay_memory_check (BYTES_FOR_FONTS, _ ("the figure"), error) || !check_fonts (error)
      || !choose_layout (self, style, error) || !choose_dpi (&self->size, style, format, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
assay_sheet_free (AssaySheet *self)
{
  g_clear_pointer (&self->scene, assay_scene_free);
  g_free (self);
}

gboolean
assay_sheet_paint (AssaySheet *self, cairo_t *cr, double inch, double dpi,
                   GCancellable *cancellable, GError **error)
{
  AssayPage *page = &self->scene->page;
  const AssayRect bounds = self->scene->layout->bounds;

  page->scale = dpi / pixels_per_inch (self);
  if (!assay_scene_complete (self->scene, cancellable, error))
    return FALSE;

  const AssayPainter painter = { cr, assay_theme_get (FALSE), page->fonts, page->scale };

  cairo_save (cr);
  assay_set_colour (cr, page->theme->background, 1);
  cairo_paint (cr);
  cairo_scale (cr, inch / pixels_per_inch (self), inch / pixels_per_inch (self));
  cairo_translate (cr, -assay_painter_snap (&painter, self->area.x),
                   -assay_painter_snap (&painter, self->area.y));
  assay_scene_paint (self->scene, cr);
  assay_paint_timings (&painter, &self->timings, (AssayPoint){ bounds.x, bounds.y + bounds.height },
                       bounds.width);
  cairo_restore (cr);
  return TRUE;
}
