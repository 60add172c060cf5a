/* An entry for an expression. It offers the names of columns and functions as they are typed, or
 * on Down, and marks the place of a fault. Tab or Return takes a name, and Escape closes the list.
 *
 * Signal: "edited" (), when the user has changed the text. */
#pragma once

#include <adwaita.h>

#include "data/table.h"

#define ASSAY_TYPE_EXPRESSION_ENTRY (assay_expression_entry_get_type ())
G_DECLARE_FINAL_TYPE (AssayExpressionEntry, assay_expression_entry, ASSAY, EXPRESSION_ENTRY, AdwBin)

/* For its text, icons and placeholder. */
GtkEntry *assay_expression_entry_get_entry (AssayExpressionEntry *self);

/* Emits nothing. */
void assay_expression_entry_set_text (AssayExpressionEntry *self, const char *text);

/* Whose columns are offered. May be NULL. */
void assay_expression_entry_set_table (AssayExpressionEntry *self, const AssayTable *table);

/* Shows `message` in `label`, and marks what stands at the character `place`, unless that is -1.
 * Both wait while names are listed, since a half typed name is no mistake. NULL removes them. */
void assay_expression_entry_set_fault (AssayExpressionEntry *self, GtkWidget *label,
                                       const char *message, gssize place);
