/* The styles of figures (figure/style.h) are kept by the figure's name. */
#pragma once

#include "document.h"

/* `styles` are a source's, or those of the overlays. Copies `style`; NULL or an empty one removes
 * it. */
void assay_document_set_style (AssayDocument *self, GHashTable *styles, const char *figure,
                               const AssaySettings *style);
