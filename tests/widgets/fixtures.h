/* Generated figures, and scenes and pixels made from them. */
#pragma once

#include "figure/scene.h"
#include "figure/sheet.h"

/* Cells along each side of the fixture's raster that are gaps. */
#define FIXTURE_GAP_START 20
#define FIXTURE_GAP_END 24

typedef double (*FixtureFunc) (gsize row);

AssayColumn *fixture_column (gsize rows, FixtureFunc func);
double fixture_row_number (gsize row);
double fixture_wave (gsize row);

/* One panel with one layer, which has everything from `style` but its columns. */
AssayFigure *fixture_plot (const AssayLayer *style, gsize rows, FixtureFunc x, FixtureFunc y);

/* A chequerboard with a cross of gaps, whose cell (0, 0) is 1. */
gboolean fixture_render_chequers (gconstpointer data, const AssayRegion *region, float *values,
                                  AssayJob *job, GError **error);

/* A square panel, number 0, with a strip above and one to its right. Cells are numbered from 1. */
AssayFigure *fixture_raster_plot (gsize columns, gsize rows, AssayRasterFunc render, gpointer data);

/* In the light theme, at scale 1. */
AssayPage fixture_page (double width, double height);

/* Arranged, and with all its details. */
AssayScene *fixture_scene (const AssayFigure *figure, double width, double height);

/* Arranges and completes the scene again, after its viewport has changed. */
void fixture_update (AssayScene *scene);

cairo_surface_t *fixture_paint (const AssayScene *scene);
AssayColour fixture_pixel (cairo_surface_t *image, AssayPoint place);
gsize fixture_count_pixels (cairo_surface_t *image, AssayRect area, AssayColour colour);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)

/* Writes the figure in its own style; all of it if `viewport` is NULL. */
gboolean fixture_export (const AssayFigure *figure, const AssayViewport *viewport, const char *path,
                         AssayFigureFormat format, GCancellable *cancellable, GError **error);

/* In pixels, of a place in the first panel. */
AssayPoint place_of (const AssayScene *scene, double x, double y);
