/* Every run of a document is kept, oldest first. */
#pragma once

#include "document.h"

/* Only the document changes a run. */
typedef struct
{
  guint number; /* From 1. */
  char *name;   /* The user's, or NULL. */
  gboolean pinned;

  AssaySource *source, *second; /* There may be no second. */
  AssayRecipe *recipe;

  /* The values, notes, warnings and timings alone. All of the result is there until it gives way
   * under the memory budget, and is computed again when it is wanted. */
  AssayResult *digest;
  AssayResult *result;
} AssayRun;

const AssayRun *const *assay_document_get_runs (AssayDocument *self, guint *n);

/* The one whose result is on show, or NULL. */
const AssayRun *assay_document_get_current_run (AssayDocument *self);

/* Goes to its source, with its options and its result. */
void assay_document_restore_run (AssayDocument *self, const AssayRun *run);

/* Adds a run that a project stored. Copies `fields`, takes references of its own, and emits no
 * signal. */
const AssayRun *assay_document_add_stored_run (AssayDocument *self, const AssayRun *fields);

/* The styles of the figures that overlay pinned runs, as a source has those of its own. */
GHashTable *assay_document_get_overlay_styles (AssayDocument *self);

/* For the results of runs, in bytes. */
void assay_document_set_memory_budget (AssayDocument *self, guint64 bytes);

/* Makes the present the state that Undo stops at. */
void assay_document_forget_undo (AssayDocument *self);
