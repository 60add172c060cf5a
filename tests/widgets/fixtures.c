#include "fixtures.h"

AssayColumn *
fixture_column (gsize rows, FixtureFunc func)
{
  double *values = g_new (double, MAX (rows, 1));

  for (gsize i = 0; i < rows; i++)
    values[i] = func (i);
  return assay_column_new_numbers ("values", NULL, values, rows);
}

double
fixture_row_number (gsize row)
{
  return row + 1.0;
}

double
fixture_wave (gsize row)
{
  return sin (row / 7.0);
}

static void
add_layer (AssayFigure *figure, guint panel, AssayLayer layer, gsize rows, FixtureFunc x,
           FixtureFunc y)
{
  g_autoptr (AssayColumn) x_column = fixture_column (rows, x);
  g_autoptr (AssayColumn) y_column = fixture_column (rows, y);

  layer.x = x_column;
  layer.y = y_column;
  assay_figure_add_layer (figure, panel, &layer);
}

AssayFigure *
fixture_plot (const AssayLayer *style, gsize rows, FixtureFunc x, FixtureFunc y)
{
  AssayFigure *figure = assay_figure_new ("plot", "Plot");

  assay_figure_add_plot (figure, &(AssayAxis){ "Time", "s" }, &(AssayAxis){ "Height", "m" });
  add_layer (figure, 0, *style, rows, x, y);
  return figure;
}

static gboolean
is_gap (gsize cell)
{
  return cell >= FIXTURE_GAP_START && cell < FIXTURE_GAP_END;
}

gboolean
fixture_render_chequers (gconstpointer data, const AssayRegion *region, float *values,
                         AssayJob *job, GError **error)
{
  const gboolean is_single = region->width == region->columns && region->height == region->rows;

  for (gsize y = 0; y < region->height; y++)
    for (gsize x = 0; x < region->width; x++)
      {
        const gsize column = region->column + x, row = region->row + y;

        if (!is_single)
          *values++ = 0.5f;
        else
          *values++ = is_gap (column) || is_gap (row) ? NAN : (column + row) % 2 == 0;
      }
  return TRUE;
}

AssayFigure *
fixture_raster_plot (gsize columns, gsize rows, AssayRasterFunc render, gpointer data)
{
  const AssayRasterInfo info = { columns,   rows, 0.5, columns + 0.5, 0.5, rows + 0.5, 1, 1,
                                 "Density", 0,    1 };
  const AssayAxis time = { "Row", .whole = TRUE }, height = { "Height", "m" };
  const AssayLayer line = { ASSAY_LAYER_LINE };
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayRaster) raster = assay_raster_new (&info, job, render, data, NULL);
  AssayFigure *figure = assay_figure_new ("raster", "Raster");
  const guint across = assay_figure_add_axis (figure, &time);
  const guint up = assay_figure_add_axis (figure, &time);
  const guint above = assay_figure_add_axis (figure, &height);
  const guint beside = assay_figure_add_axis (figure, &height);

  assay_figure_add_panel (figure, &(AssayPanel){ 1, 0, across, up, .square = TRUE });
  assay_figure_add_panel (figure, &(AssayPanel){ 0, 0, across, above, .marginal = TRUE });
  assay_figure_add_panel (figure, &(AssayPanel){ 1, 1, beside, up, .marginal = TRUE });
  assay_figure_add_layer (figure, 0, &(AssayLayer){ ASSAY_LAYER_RASTER, .raster = raster });
  add_layer (figure, 1, line, columns, fixture_row_number, fixture_wave);
  add_layer (figure, 2, line, rows, fixture_wave, fixture_row_number);
  return figure;
}

AssayPage
fixture_page (double width, double height)
{
  static PangoContext *fonts;

  if (fonts == NULL)
    fonts = assay_fonts_new ("Sans", 13);
  return (AssayPage){ width, height, 1, assay_theme_get (FALSE), fonts };
}

AssayScene *
fixture_scene (const AssayFigure *figure, double width, double height)
{
  g_autoptr (GError) error = NULL;
  AssayScene *scene = assay_scene_new (figure, NULL, &error);
  const AssayPage page = fixture_page (width, height);

  g_assert_no_error (error);
  assay_scene_arrange (scene, &page);
  fixture_update (scene);
  return scene;
}

void
fixture_update (AssayScene *scene)
{
  g_autoptr (GError) error = NULL;

  assay_scene_arrange (scene, &scene->page);
  assay_scene_complete (scene, NULL, &error);
  g_assert_no_error (error);
}

cairo_surface_t *
fixture_paint (const AssayScene *scene)
{
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, scene->page.width, scene->page.height);
  cairo_t *cr = cairo_create (image);

  assay_set_colour (cr, scene->page.theme->background, 1);
  cairo_paint (cr);
  assay_scene_paint (scene, cr);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy (cr);
  cairo_surface_flush (image);
  return image;
}

AssayColour
fixture_pixel (cairo_surface_t *image, AssayPoint place)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (image);
  const gsize stride = cairo_image_surface_get_stride (image) / sizeof *pixels;

  g_assert_true (place.x >= 0 && place.x < cairo_image_surface_get_width (image));
  g_assert_true (place.y >= 0 && place.y < cairo_image_surface_get_height (image));
  return pixels[(gsize) place.y * stride + (gsize) place.x] & 0xffffff;
}

gsize
fixture_count_pixels (cairo_surface_t *image, AssayRect area, AssayColour colour)
{
  gsize count = 0;

  for (int y = 0; y < area.height; y++)
    for (int x = 0; x < area.width; x++)
      count += fixture_pixel (image, (AssayPoint){ area.x + x, area.y + y }) == colour;
  return count;
}

gboolean
fixture_export (const AssayFigure *figure, const AssayViewport *viewport, const char *path,
                AssayFigureFormat format, GCancellable *cancellable, GError **error)
{
  g_autoptr (AssaySheet) sheet =
      assay_sheet_new (figure, viewport, NULL, format, cancellable, error);

  return sheet != NULL && assay_sheet_write (sheet, path, format, cancellable, error);
}

AssayPoint
place_of (const AssayScene *scene, double x, double y)
{
  return assay_project (&scene->layout->panels[0].projection, x, y);
}
