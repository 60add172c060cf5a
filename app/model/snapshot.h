/* A snapshot: all of a document that Undo covers, at one moment. It shares the state of a source
 * with the snapshot before it if that has not changed. */
#pragma once

#include "run-log.h"

typedef struct AssaySnapshot AssaySnapshot;

/* `earlier` may be NULL. */
AssaySnapshot *assay_snapshot_new (AssayDocument *document, const AssaySnapshot *earlier);
void assay_snapshot_free (AssaySnapshot *self);

/* NULL if they are alike, else a text that is the same for changes to the same things. `gradual`
 * tells whether those are all typed or dragged, and may be NULL. */
char *assay_snapshot_compare (const AssaySnapshot *a, const AssaySnapshot *b, gboolean *gradual);

/* Brings the document from `present` to `self`, and makes a source that this changes the current
 * one. Emits no signal. */
void assay_snapshot_apply (const AssaySnapshot *self, const AssaySnapshot *present,
                           AssayDocument *document);

/* Gives every one of `history` the sources that were opened or read again between `before` and
 * `self`, as they are in `self`. Gives whether there were any. */
gboolean assay_snapshot_spread_inputs (const AssaySnapshot *self, const AssaySnapshot *before,
                                       GPtrArray *history);

/* Adds its sources to a set. */
void assay_snapshot_collect_sources (const AssaySnapshot *self, GHashTable *sources);

gboolean assay_snapshot_lists_run (const AssaySnapshot *self, const AssayKeptRun *kept);
void assay_snapshot_forget_run (AssaySnapshot *self, const AssayKeptRun *kept);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssaySnapshot, assay_snapshot_free)
