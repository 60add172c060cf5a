/* A button with the black and the white point behind it. They follow the data until the user sets
 * them.
 *
 * Signal: "changed" (), when the user has. */
#pragma once

#include <adwaita.h>

#include "image/levels.h"

#define ASSAY_TYPE_LEVELS_BUTTON (assay_levels_button_get_type ())
G_DECLARE_FINAL_TYPE (AssayLevelsButton, assay_levels_button, ASSAY, LEVELS_BUTTON, AdwBin)

/* `white_level` is the full scale of the samples, or 0 for that of their depth. What the user has
 * set stays, unless the depth is another. */
void assay_levels_button_suggest (AssayLevelsButton *self, AssayLevels measured, guint depth,
                                  guint white_level);

/* Lets the next suggestion replace what the user has set. */
void assay_levels_button_reset (AssayLevelsButton *self);

AssayLevels assay_levels_button_get_levels (AssayLevelsButton *self);
