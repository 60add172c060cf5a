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

/* Without those that were removed, or whose data is closed. Keep no pointer to a run past the next
 * "changed": keep its number. */
const AssayRun *const *assay_document_get_runs (AssayDocument *self, guint *n);
const AssayRun *assay_document_find_run (AssayDocument *self, guint number);

/* The one that a source shows, or NULL. Its result may still be on its way. */
const AssayRun *assay_document_get_shown_run (AssayDocument *self, const AssaySource *source);
const AssayRun *assay_document_get_current_run (AssayDocument *self);

/* Goes to its source, with its options and its result. */
void assay_document_restore_run (AssayDocument *self, const AssayRun *run);

/* NULL or blank text takes the name away. */
void assay_document_name_run (AssayDocument *self, const AssayRun *run, const char *name);
void assay_document_pin_run (AssayDocument *self, const AssayRun *run, gboolean pinned);
void assay_document_remove_run (AssayDocument *self, const AssayRun *run);

/* While this is on, pinned runs that lack their results are computed again, one after another. */
void assay_document_set_comparing (AssayDocument *self, gboolean comparing);

/* The styles of the figures that overlay pinned runs, as a source has those of its own. */
GHashTable *assay_document_get_overlay_styles (AssayDocument *self);

/* For the results of runs, in bytes. Those that are pinned or on show stay whatever it is. */
void assay_document_set_memory_budget (AssayDocument *self, guint64 bytes);

/* Undo covers options, shaping, selections, styles, pins, names and removals. Making a run and
 * opening data are no steps, so Undo never loses either. */
gboolean assay_document_can_undo (AssayDocument *self);
gboolean assay_document_can_redo (AssayDocument *self);
void assay_document_undo (AssayDocument *self);
void assay_document_redo (AssayDocument *self);

/* Typing or dragging on one control is one step until it rests this long; a second at first. */
void assay_document_set_gesture_seconds (AssayDocument *self, double seconds);

/* The next change amends the last step if it is to the same control, however late it comes. This is
 * for a text field that takes back its own typing. */
void assay_document_resume_gesture (AssayDocument *self);

/* Rises whenever anything that a project stores has changed. */
guint64 assay_document_get_revision (AssayDocument *self);

/* For opening a project, in this order. None of them emits a signal. */

/* Drops every run, and ends the one in hand. New runs are numbered above `last_number`. */
void assay_document_clear_runs (AssayDocument *self, guint last_number);

/* Copies `fields`, and takes references of its own. */
const AssayRun *assay_document_add_stored_run (AssayDocument *self, const AssayRun *fields);

/* Makes it the one that its source shows, whose options stay. It is computed again once that source
 * is the current one. */
void assay_document_show_stored_run (AssayDocument *self, const AssayRun *run);

/* Makes the present the state that Undo stops at. */
void assay_document_forget_undo (AssayDocument *self);
