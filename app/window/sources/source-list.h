/* The open sources, to choose among and to close. */
#pragma once

#include <adwaita.h>

#include "model/document.h"

#define ASSAY_TYPE_SOURCE_LIST (assay_source_list_get_type ())
G_DECLARE_FINAL_TYPE (AssaySourceList, assay_source_list, ASSAY, SOURCE_LIST, AdwBin)

void assay_source_list_bind (AssaySourceList *self, AssayDocument *document);
