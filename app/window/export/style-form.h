/* The controls of a figure's style. It keeps its own copy of the settings, bad values included.
 *
 * Signal: "changed" (), when the user has changed them. */
#pragma once

#include <gtk/gtk.h>

#include "engine/figure.h"
#include "engine/settings.h"

#define ASSAY_TYPE_STYLE_FORM (assay_style_form_get_type ())
G_DECLARE_FINAL_TYPE (AssayStyleForm, assay_style_form, ASSAY, STYLE_FORM, GtkBox)

/* `figure` is as its analysis made it. */
void assay_style_form_fill (AssayStyleForm *self, const AssayFigure *figure,
                            const AssaySettings *style, gboolean has_timings);

const AssaySettings *assay_style_form_get_settings (AssayStyleForm *self);

/* What a figure starts from, before the user has given it a style. */
AssaySettings *assay_style_new_for_paper (void);
