/* Makes previews in the background, once typing pauses. Only the latest request lands. */
#pragma once

#include "preview.h"

typedef struct AssayPreviewer AssayPreviewer;

/* Gets the preview to keep. */
typedef void (*AssayPreviewedFunc) (gpointer data, AssayPreview *preview);

AssayPreviewer *assay_previewer_new (AssayPreviewedFunc previewed, gpointer data);
void assay_previewer_free (AssayPreviewer *self);

/* Supersedes the request in hand, unless that is for the same. `threads` is 0 for all. */
void assay_previewer_request (AssayPreviewer *self, const AssayOrder *order,
                              const AssayPreview *earlier, guint threads);
void assay_previewer_cancel (AssayPreviewer *self);
