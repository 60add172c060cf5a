/* More ways for data to come into a document. */
#pragma once

#include "document.h"

/* Takes over a source that was made elsewhere, as a project's are. Emits no signal. */
void assay_document_add_source (AssayDocument *self, AssaySource *source);
