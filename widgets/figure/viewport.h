/* What part of each axis is in view. The view never leaves the whole range. */
#pragma once

#include "figure/figure-export.h"
#include "figure/projection.h"

typedef struct
{
  AssayInterval whole, shown;
  double least_span; /* Where zooming in stops. */
  gboolean is_empty; /* No layer has a value on it. */
} AssayAxisView;

/* One block of memory, freed with g_free(). */
struct AssayViewport
{
  guint n_axes;
  AssayAxisView axes[];
};

/* Shows all of the figure. Reads every row, so keep it off the main thread. */
AssayViewport *assay_viewport_new (const AssayFigure *figure, GCancellable *cancellable,
                                   GError **error);
AssayViewport *assay_viewport_copy (const AssayViewport *self);

gboolean assay_viewport_is_zoomed (const AssayViewport *self);
void assay_viewport_reset (AssayViewport *self);

/* Shows what `other` does, on the axes where that is zoomed. */
void assay_viewport_follow (AssayViewport *self, const AssayViewport *other);

/* Shows `span`, with `measure` at `fraction` of the way along, as far as the limits allow. */
void assay_axis_view_show (AssayAxisView *self, double span, double measure, double fraction);
