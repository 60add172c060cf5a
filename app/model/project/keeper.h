/* Keeps a document as a project: opens one into it, saves it, and writes drafts of what is not
 * saved. Whatever cannot be loaded, for want of a file or a plugin, sleeps here: it is saved again
 * as it was, and wakes when its file is relinked.
 *
 * Signals:
 *   "changed" ()               its path, troubles or progress, or whether it is modified
 *   "draft-failed" (message)   once, until a draft has been written again */
#pragma once

#include "draft.h"
#include "fetcher.h"
#include "model/document.h"

#define ASSAY_TYPE_KEEPER (assay_keeper_get_type ())
G_DECLARE_FINAL_TYPE (AssayKeeper, assay_keeper, ASSAY, KEEPER, GObject)

AssayKeeper *assay_keeper_new (AssayDocument *document);

/* Ends its work and discards its draft, as when the user closes the window. */
void assay_keeper_close (AssayKeeper *self);

/* Closes too, but leaves unsaved work behind in a draft, for the next start to offer. Runs the main
 * loop until that is written. */
void assay_keeper_leave_draft (AssayKeeper *self);

/* Whether there is nothing in it. */
gboolean assay_keeper_is_blank (AssayKeeper *self);

/* Whether opening `project` here would lose nothing: it is blank, or has only the saved state of
 * what that is a draft of. */
gboolean assay_keeper_has_room (AssayKeeper *self, const AssayProject *project);

/* These take over what they are given, and load the inputs in the background. Recovered work is
 * unsaved, and goes on in the same draft. */
void assay_keeper_open (AssayKeeper *self, AssayProject *project, const char *path);
void assay_keeper_recover (AssayKeeper *self, AssayProject *project, AssayDraft *draft);

/* NULL when nothing is being loaded. */
AssayProgress *assay_keeper_get_progress (AssayKeeper *self);

/* NULL if it has never been saved. */
const char *assay_keeper_get_path (AssayKeeper *self);

/* Whether something else has written its file since it was opened or saved. */
gboolean assay_keeper_is_overtaken (AssayKeeper *self);

/* Whether closing would lose something that the user may miss. Until there is a file, that is more
 * than a look at some data, an example, or the one run of a command line. */
gboolean assay_keeper_has_unsaved_work (AssayKeeper *self);

/* Shaping that a command line gave is not counted as such work. */
void assay_keeper_note_command (AssayKeeper *self, const AssaySettings *settings);

/* Is saved with the project, but is no change to it. */
void assay_keeper_set_view (AssayKeeper *self, const char *name, const char *value);

/* All of the work as it stands, asleep or not. */
AssayProject *assay_keeper_capture (AssayKeeper *self);

/* Saves the work as it is at the call. One at a time; the caller keeps `self` alive. */
void assay_keeper_save_async (AssayKeeper *self, const char *path, GAsyncReadyCallback callback,
                              gpointer data);
gboolean assay_keeper_save_finish (AssayKeeper *self, GAsyncResult *result, GError **error);

/* A draft follows a change after this long; two seconds at first. */
void assay_keeper_set_draft_seconds (AssayKeeper *self, double seconds);

const AssayTrouble *const *assay_keeper_get_troubles (AssayKeeper *self, guint *n);

/* Takes `new_path` for the file `path`. Other missing files are looked for beside it. */
void assay_keeper_relink (AssayKeeper *self, const char *path, const char *new_path);

/* Takes a changed file as it is now. Until then, the project goes on expecting the old content. */
void assay_keeper_accept (AssayKeeper *self, const char *path);

/* Tries again to load what sleeps. */
void assay_keeper_wake (AssayKeeper *self);

/* Gives up what sleeps. */
gboolean assay_keeper_has_sleepers (AssayKeeper *self);
void assay_keeper_drop_sleepers (AssayKeeper *self);
