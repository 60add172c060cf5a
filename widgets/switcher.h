/* Chooses one of a few titles: as tabs where they fit, else as a drop-down.
 *
 * Signal: "changed" (), when the user has chosen another. */
#pragma once

#include <adwaita.h>

#define ASSAY_TYPE_SWITCHER (assay_switcher_get_type ())
G_DECLARE_FINAL_TYPE (AssaySwitcher, assay_switcher, ASSAY, SWITCHER, AdwBin)

/* `titles` ends with NULL. The choice stays with its title if that is among them. */
void assay_switcher_set_titles (AssaySwitcher *self, const char *const *titles);

guint assay_switcher_get_selected (AssaySwitcher *self);
void assay_switcher_select (AssaySwitcher *self, guint index);

/* Moves the choice by `steps`, going round at the ends. */
void assay_switcher_step (AssaySwitcher *self, int steps);
