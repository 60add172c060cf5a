/* More ways for data to come into a document. */
#pragma once

#include "runs.h"

/* Takes over a source that was made elsewhere, as a project's are. Emits no signal. */
void assay_document_add_source (AssayDocument *self, AssaySource *source);

/* These load in the background. A source with the same content is renewed, and keeps its settings;
 * a failure changes nothing. */

/* For an origin whose reading the user has seen, or used before. */
void assay_document_open_origin (AssayDocument *self, const AssayOrigin *origin);
void assay_document_paste (AssayDocument *self, const char *text);

/* `name` and `title` are those of a table or an image of the run's result. */
void assay_document_open_result (AssayDocument *self, const AssayRun *run, const char *name,
                                 const char *title);

/* The source with this content, however it was read, or NULL. */
const AssaySource *assay_document_find_content (AssayDocument *self, const AssayOrigin *origin);

/* The next origin whose reading the user should look at, or NULL: the reader was in doubt, or
 * failed in a way that an option may mend. Each is handed over once. */
AssayOrigin *assay_document_take_doubt (AssayDocument *self);

/* The recipe of the result on show or, before there is one, of what Run would do. NULL if there is
 * neither. */
AssayRecipe *assay_document_dup_recipe (AssayDocument *self);

/* A file of the recipe, or of its chain, that has changed or gone since it was read; or NULL. */
const AssayOrigin *assay_document_find_changed_file (AssayDocument *self,
                                                     const AssayRecipe *recipe);
