/* Keeps a scene up to date without ever blocking. Whatever takes time runs on worker threads, one
 * job for each layer at a time, while the scene keeps the last details to show in the meantime.
 * "changed" is emitted when a job has changed the scene. */
#pragma once

#include "figure/scene.h"

#define ASSAY_TYPE_LOADER (assay_loader_get_type ())
G_DECLARE_FINAL_TYPE (AssayLoader, assay_loader, ASSAY, LOADER, GObject)

AssayLoader *assay_loader_new (void);

/* The old scene stays until the new one is ready. A successor takes over its zoom, and its details
 * until it has its own. NULL takes effect at once, and stops all work. */
void assay_loader_set_figure (AssayLoader *self, const AssayFigure *figure);
const AssayFigure *assay_loader_get_figure (AssayLoader *self);

void assay_loader_set_page (AssayLoader *self, const AssayPage *page);

/* These rows light up in every figure. May be NULL. */
void assay_loader_set_selection (AssayLoader *self, const AssayRowSet *selection);
const AssayRowSet *assay_loader_get_selection (AssayLoader *self);

/* Call it after changing the scene's viewport. */
void assay_loader_refresh (AssayLoader *self);

/* NULL until there is a figure and a page. Do not keep it: the main loop may replace it. */
AssayScene *assay_loader_get_scene (AssayLoader *self);

gboolean assay_loader_is_busy (AssayLoader *self);

/* Why some of the scene is missing, or NULL. A change of view tries again. */
const GError *assay_loader_get_error (AssayLoader *self);
