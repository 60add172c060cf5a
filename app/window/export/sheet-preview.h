/* Shows a figure as it will be exported, drawn in the background, with its size under it.
 *
 * Signal: "drawn" (), when the newest figure is on show or has failed. */
#pragma once

#include <gtk/gtk.h>

#include "engine/result.h"

#define ASSAY_TYPE_SHEET_PREVIEW (assay_sheet_preview_get_type ())
G_DECLARE_FINAL_TYPE (AssaySheetPreview, assay_sheet_preview, ASSAY, SHEET_PREVIEW, GtkBox)

/* `timed` may be NULL. */
void assay_sheet_preview_show (AssaySheetPreview *self, const AssayFigure *figure,
                               const AssayResult *timed);

/* Whether the style of the last figure drawn could not be met. The preview says why. */
gboolean assay_sheet_preview_has_failed (AssaySheetPreview *self);
