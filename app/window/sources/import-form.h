/* The reading options that apply to a file, each with what the reader guessed for it.
 *
 * Signal: "changed" (), when the settings have. */
#pragma once

#include <gtk/gtk.h>

#include "data/glance.h"

#define ASSAY_TYPE_IMPORT_FORM (assay_import_form_get_type ())
G_DECLARE_FINAL_TYPE (AssayImportForm, assay_import_form, ASSAY, IMPORT_FORM, GtkBox)

/* Once, at the start. */
void assay_import_form_fill (AssayImportForm *self, const AssaySettings *settings);
const AssaySettings *assay_import_form_get_settings (AssayImportForm *self);

/* As if the user had chosen it. NULL is the default. */
void assay_import_form_set (AssayImportForm *self, const char *option, const char *text);
void assay_import_form_focus (AssayImportForm *self, const char *option);

/* Marks the first option that `failure` names; it may be NULL. */
void assay_import_form_show (AssayImportForm *self, const AssayGlance *glance, const char *failure);
