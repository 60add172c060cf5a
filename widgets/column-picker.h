/* Picks one or several columns of a table. A click on a name picks that column alone; where several
 * are allowed, check boxes add more, in the order they are ticked, and once several are picked a
 * click on a name does as its box. All and None act on the columns that match the search.
 *
 * Signal: "edited" (const char *text), with the columns as they would be typed; "" for none. */
#pragma once

#include <adwaita.h>

#include "engine/plugin.h"

#define ASSAY_TYPE_COLUMN_PICKER (assay_column_picker_get_type ())
G_DECLARE_FINAL_TYPE (AssayColumnPicker, assay_column_picker, ASSAY, COLUMN_PICKER, AdwBin)

/* `none` names the choice of no column, or is NULL if one is needed. `text` may be NULL. */
GtkWidget *assay_column_picker_new (const AssayTable *table, const AssayOption *option,
                                    const AssayPlugin *plugin, const char *none, const char *text);
