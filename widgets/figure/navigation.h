/* Zooming and panning an arranged scene. These change its viewport; arrange it again afterwards. */
#pragma once

#include "figure/scene.h"

/* What a gesture moves: a main panel, along one axis or both. */
typedef struct
{
  guint panel;
  gboolean x, y; /* Neither, if the gesture began over nothing. */
} AssayGrip;

/* Over a panel, both its axes; over an axis's labels or a strip, that axis alone. */
AssayGrip assay_scene_find_grip (const AssayScene *self, AssayPoint place);

/* Enlarges by `factor`, keeping still what is at `place`. A series gripped by both axes is enlarged
 * along x alone. */
void assay_scene_zoom (AssayScene *self, AssayGrip grip, AssayPoint place, double factor);
void assay_scene_zoom_to_box (AssayScene *self, AssayGrip grip, AssayRect box);

/* Moves the picture by so many pixels. */
void assay_scene_pan (AssayScene *self, AssayGrip grip, AssayPoint offset);

/* For keys, which have no place: these move every main panel, about its centre or by a share of
 * its size to the right and up. */
void assay_scene_zoom_all (AssayScene *self, double factor);
void assay_scene_pan_all (AssayScene *self, AssayPoint share);
