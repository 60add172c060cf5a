/* The page "compare": the pinned runs' figures over each other, above their table. It is there
 * while any run is pinned. */
#pragma once

#include "pages.h"

#define ASSAY_TYPE_COMPARE_PAGE (assay_compare_page_get_type ())
G_DECLARE_FINAL_TYPE (AssayComparePage, assay_compare_page, ASSAY, COMPARE_PAGE, AdwBin)

void assay_compare_page_add (AssayPages *pages, AssayDocument *document);
