/* Undo, as the document's own files see it. It watches the document's state rather than its
 * setters, so none of them has to know how to take itself back. */
#pragma once

#include "document-private.h"

AssayUndo *assay_undo_new (AssayDocument *document);
void assay_undo_free (AssayUndo *self);

/* Makes a step of whatever has changed, or adds that to the gesture in hand. */
void assay_document_record_step (AssayDocument *self);

/* The next change is a step of its own. */
void assay_undo_end_gesture (AssayUndo *self);

/* Another number for every step that is made, undone or redone; never 0. */
guint assay_undo_get_gesture (const AssayUndo *self);
