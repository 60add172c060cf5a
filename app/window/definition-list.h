/* The current source's added columns, a line each, which are edited in place. */
#pragma once

#include <gtk/gtk.h>

#include "model/document.h"

#define ASSAY_TYPE_DEFINITION_LIST (assay_definition_list_get_type ())
G_DECLARE_FINAL_TYPE (AssayDefinitionList, assay_definition_list, ASSAY, DEFINITION_LIST, GtkBox)

void assay_definition_list_bind (AssayDefinitionList *self, AssayDocument *document);

/* Adds a column, and gives its name the keyboard. */
void assay_definition_list_add (AssayDefinitionList *self);
