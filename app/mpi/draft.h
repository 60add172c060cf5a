/* A file that all ranks write together, under a temporary name until it is complete. Rank 0 makes,
 * renames and removes it. */
#pragma once

#include "team.h"

typedef struct
{
  AssayRanks *ranks;
  char *path;       /* That it will have. */
  char *temporary;  /* NULL once it is renamed. */
  char *plain_path; /* To give to a library. */
  int fd;
} Draft;

/* Every rank calls this. */
Draft *draft_new (AssayRanks *ranks, const char *path, GError **error);

/* Sets room aside, so that a full disk is told of in plain words and only once. For rank 0. */
gboolean draft_reserve (const Draft *self, guint64 size, GError **error);

/* For each rank, when it has written its part. On a network's disk a write may fail only later, and
 * closing a file through MPI does not tell of that. */
gboolean draft_sync (const Draft *self, GError **error);

/* For rank 0, when every rank has written its part. */
gboolean draft_publish (Draft *self, GError **error);

void draft_free (Draft *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Draft, draft_free)
