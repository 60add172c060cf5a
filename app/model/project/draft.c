#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "project.h"

#define FOLDER_PREFIX "draft-"

struct AssayDraft
{
  char *folder, *path;
  int lock;
  gint64 written; /* In microseconds since 1970, as it was claimed; 0 if it has no file. */
};

static char *
dup_drafts_folder (void)
{
  return g_build_filename (g_get_user_state_dir (), "assay", "drafts", NULL);
}

/* NULL, with errno set, if it is not to be had. */
static AssayDraft *
lock_folder (const char *folder)
{
  g_autofree char *lock_path = g_build_filename (folder, "lock", NULL);
  const int lock = open (lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  GStatBuf status;

  if (lock < 0)
    return NULL;
  if (flock (lock, LOCK_EX | LOCK_NB) != 0)
    {
      close (lock);
      return NULL;
    }

  AssayDraft *self = g_new (AssayDraft, 1);

  *self = (AssayDraft){ g_strdup (folder),
                        g_build_filename (folder, "draft" ASSAY_PROJECT_SUFFIX, NULL), lock };
  if (g_stat (self->path, &status) == 0)
    self->written = MAX (status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000, 1);
  return self;
}

AssayDraft *
assay_draft_new (GError **error)
{
  g_autofree char *drafts = dup_drafts_folder ();
  g_autofree char *name = g_filename_display_name (drafts);
  g_autofree char *folder = g_build_filename (drafts, FOLDER_PREFIX "XXXXXX", NULL);
  AssayDraft *self = g_mkdir_with_parents (drafts, 0700) == 0 && g_mkdtemp (folder) != NULL
                         ? lock_folder (folder)
                         : NULL;
  const int cause = errno;

  if (self == NULL)
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_OUTPUT, _ ("Cannot write to the folder %s: %s."),
                 name, g_strerror (cause));
  return self;
}

AssayDraft *
assay_draft_claim (void)
{
  g_autofree char *drafts = dup_drafts_folder ();
  g_autoptr (GDir) listing = g_dir_open (drafts, 0, NULL);
  AssayDraft *latest = NULL;
  const char *name = NULL;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *folder = g_build_filename (drafts, name, NULL);
      g_autoptr (AssayDraft) draft =
          g_str_has_prefix (name, FOLDER_PREFIX) ? lock_folder (folder) : NULL;

      if (draft != NULL && draft->written == 0)
        assay_draft_discard (g_steal_pointer (&draft));
      else if (draft != NULL && (latest == NULL || draft->written > latest->written))
        {
          g_clear_pointer (&latest, assay_draft_free);
          latest = g_steal_pointer (&draft);
        }
    }
  return latest;
}

const char *
assay_draft_get_path (const AssayDraft *self)
{
  return self->path;
}

GDateTime *
assay_draft_dup_time (const AssayDraft *self)
{
  GDateTime *time = g_date_time_new_from_unix_local (self->written / G_USEC_PER_SEC);

  return time != NULL ? time : g_date_time_new_now_local ();
}

void
assay_draft_free (AssayDraft *self)
{
  close (self->lock);
  g_free (self->folder);
  g_free (self->path);
  g_free (self);
}

/* A write that is under way loses its folder, and so comes to nothing. */
void
assay_draft_discard (AssayDraft *self)
{
  g_autoptr (GDir) listing = g_dir_open (self->folder, 0, NULL);
  const char *name = NULL;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *path = g_build_filename (self->folder, name, NULL);

      g_unlink (path);
    }
  g_rmdir (self->folder);
  assay_draft_free (self);
}
