/* Why a file cannot be read, and the reader's warnings, each with buttons for the options that
 * would answer it. Hidden while there are none.
 *
 * Signal: "taken" (const char *option, const char *value); `value` is NULL if it is for the user to
 * say. */
#pragma once

#include <gtk/gtk.h>

#include "data/input.h"

#define ASSAY_TYPE_IMPORT_ADVICE (assay_import_advice_get_type ())
G_DECLARE_FINAL_TYPE (AssayImportAdvice, assay_import_advice, ASSAY, IMPORT_ADVICE, GtkBox)

/* `input` and `failure` may be NULL. What `settings` have already is not offered. */
void assay_import_advice_show (AssayImportAdvice *self, const AssayInput *input,
                               const char *failure, const AssaySettings *settings);
