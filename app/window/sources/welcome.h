/* What an empty window shows: Open, Paste, recent files, the examples, and what there is to compute
 * on. */
#pragma once

#include <adwaita.h>

#include "model/document.h"

#define ASSAY_TYPE_WELCOME (assay_welcome_get_type ())
G_DECLARE_FINAL_TYPE (AssayWelcome, assay_welcome, ASSAY, WELCOME, AdwBin)

void assay_welcome_bind (AssayWelcome *self, AssayDocument *document);
