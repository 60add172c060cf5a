/* A draft: unsaved work in the user's state folder, kept in case the program ends without warning.
 * Each has a folder with a lock, which its owner holds. The system lets go of the lock when a
 * process ends, however it ends, so a draft that can be locked has been left behind. */
#pragma once

#include <glib.h>

typedef struct AssayDraft AssayDraft;

/* A place for a new one, not yet written. */
AssayDraft *assay_draft_new (GError **error);

/* The latest that was left behind, or NULL. Nobody else is offered it meanwhile. */
AssayDraft *assay_draft_claim (void);

/* Of its project file. */
const char *assay_draft_get_path (const AssayDraft *self);
GDateTime *assay_draft_dup_time (const AssayDraft *self);

/* Freeing leaves it behind. Discarding deletes and frees it. */
void assay_draft_free (AssayDraft *self);
void assay_draft_discard (AssayDraft *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayDraft, assay_draft_free)
