/* Picking a file's rows from a figure. Only layers that know their rows take part. */
#pragma once

#include "figure/navigation.h"

/* Which rows are meant. It borrows from its figure. */
typedef struct
{
  /* Those of one entry of the legend, */
  const AssayLayer *layer;
  guint category;

  /* or else those within these measures on the axes of a panel. A span has no `y`, or no `x`, and
   * takes in every panel that shares its axis. */
  AssayGrip grip;
  AssayInterval x, y;
} AssayBrush;

gboolean assay_figure_has_rows (const AssayFigure *figure);

/* What a brush that begins at `place` grips: neither axis if it could pick nothing. A panel that
 * has no points of its own is brushed in spans of x. */
AssayGrip assay_scene_find_brush_grip (const AssayScene *self, AssayPoint place);

AssayBrush assay_scene_brush_box (const AssayScene *self, AssayGrip grip, AssayRect box);

/* FALSE unless there is an entry at `place` that stands for rows. */
gboolean assay_scene_brush_legend (const AssayScene *self, AssayPoint place, AssayBrush *brush);

/* Reads every row, so keep it off the main thread. */
AssayRowSet *assay_brush_collect (const AssayBrush *self, const AssayFigure *figure,
                                  GCancellable *cancellable, GError **error);
