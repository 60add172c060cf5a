/* Finds the page that suits a figure. */
#pragma once

#include "figure/scene.h"

/* In logical pixels. A side that is NaN is chosen. */
void assay_scene_arrange_for_paper (AssayScene *scene, PangoContext *fonts, double width,
                                    double height);

/* Whether, as it is arranged, its panels are large enough to be read and no label is cut. */
gboolean assay_scene_is_roomy (const AssayScene *scene);
