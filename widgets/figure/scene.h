/* A figure as it is being looked at. Making a scene and its details reads all the data, on any
 * thread; arranging and painting it are quick at any size. Exports make the details in turn, and
 * the screen gets them from a loader (loader.h). */
#pragma once

#include "figure/detail.h"
#include "figure/layout.h"

typedef struct
{
  double width, height; /* In logical pixels. */
  double scale;         /* Device pixels for each. */
  const AssayTheme *theme;
  PangoContext *fonts;
} AssayPage;

typedef struct
{
  const AssayLayer *layer;
  guint panel;

  /* Either may be NULL, or made for another view. */
  AssayDetail *detail;
  AssayDetail *overview; /* All of a raster, to show where the detail does not reach. */
} AssaySceneLayer;

typedef struct
{
  AssayFigure *figure;
  AssayViewport *viewport;
  AssaySceneLayer *layers; /* In the order of painting. */
  guint n_layers;
  const AssayRowSet *selection; /* Borrowed, or NULL. */

  /* Once it is arranged. */
  AssayPage page;
  AssayFigureLayout *layout;
} AssayScene;

AssayScene *assay_scene_new (const AssayFigure *figure, GCancellable *cancellable, GError **error);
void assay_scene_free (AssayScene *self);

/* Call it again when the page or the viewport has changed. */
void assay_scene_arrange (AssayScene *self, const AssayPage *page);

/* What the layer's detail should be made for. */
AssayDetailRequest assay_scene_get_request (const AssayScene *self, guint layer);

/* Makes every detail, and blocks meanwhile. */
gboolean assay_scene_complete (AssayScene *self, GCancellable *cancellable, GError **error);

/* Leaves the background to the caller. */
void assay_scene_paint (const AssayScene *self, cairo_t *cr);

gboolean assay_scene_has_name_of (const AssayScene *self, const AssayFigure *figure);

/* Whether this is `earlier` again after an option changed: alike in name and in the span of x. */
gboolean assay_scene_succeeds (const AssayScene *self, const AssayScene *earlier);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayScene, assay_scene_free)
