/* Shared by the keeper's files. */
#pragma once

#include "keeper.h"

struct _AssayKeeper
{
  GObject parent_instance;

  AssayDocument *document;
  char *path;
  char *stamp; /* Its size and time, as it was last read or written here. */
  AssaySettings *command;
  gboolean is_closed, is_recovered;

  /* Every source as it was opened, the runs that sleep, the view, and the known checksums. */
  AssayProject *stored;
  GHashTable *awake; /* The ids of its sources that have been in the document. */
  guint last_id;
  GPtrArray *troubles;
  AssayProgress *waking; /* Or NULL. */

  guint64 edits; /* Changes that the document knows nothing of. */
  guint64 saved_revision;

  AssayDraft *draft; /* Or NULL. */
  guint64 drafted_revision;
  double draft_seconds;
  guint draft_timer;
  gboolean is_drafting, draft_has_failed;
};

guint64 assay_keeper_get_revision (AssayKeeper *self);
void assay_keeper_set_path (AssayKeeper *self, const char *path);
void assay_keeper_changed (AssayKeeper *self);
gboolean assay_keeper_is_asleep (AssayKeeper *self, const AssayStoredSource *source);

/* NULL if that file has none of this kind. */
AssayTrouble *assay_keeper_find_trouble (AssayKeeper *self, AssayTroubleKind kind,
                                         const char *path);

/* The inputs that have been read from the project's files, for their checksums. */
GPtrArray *assay_keeper_list_inputs (AssayKeeper *self);

/* Loads what sleeps, and takes over `fetcher`. */
void assay_keeper_wake_with (AssayKeeper *self, AssayFetcher *fetcher);

/* Writes a draft in a while, or discards the one that is no longer needed. */
void assay_keeper_update_draft (AssayKeeper *self);
