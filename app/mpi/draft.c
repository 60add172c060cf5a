#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "data/output.h"

static gboolean
fail_with (int cause, GError **error)
{
  return assay_fail (error, ASSAY_ERROR_OUTPUT, "%s.", g_strerror (cause));
}

static gboolean
create (Draft *self, GError **error)
{
  struct stat old;
  const gboolean exists = stat (self->path, &old) == 0;

  if (exists && !S_ISREG (old.st_mode))
    return assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("It is not an ordinary file."));
  if (exists && access (self->path, W_OK) != 0)
    return fail_with (errno, error);

  g_autofree char *folder = g_path_get_dirname (self->path);
  g_autofree char *temporary = g_build_filename (folder, ".assay-XXXXXX", NULL);

  self->fd = g_mkstemp_full (temporary, O_RDWR | O_CLOEXEC, 0666);
  if (self->fd < 0)
    return fail_with (errno, error);
  if (exists)
    fchmod (self->fd, old.st_mode & 0777);
  self->temporary = g_steal_pointer (&temporary);
  return TRUE;
}

Draft *
draft_new (AssayRanks *ranks, const char *path, GError **error)
{
  /* A symbolic link keeps pointing at the file. */
  g_autofree char *resolved = realpath (path, NULL);
  g_autoptr (Draft) self = g_new (Draft, 1);

  *self = (Draft){ ranks, g_strdup (resolved != NULL ? resolved : path), .fd = -1 };
  if (ranks->rank == 0 && !create (self, error))
    return NULL;

  g_autofree char *temporary = team_broadcast_text (ranks, self->temporary, error);
  if (temporary == NULL)
    return NULL;
  if (ranks->rank > 0 && (self->fd = open (temporary, O_RDWR | O_CLOEXEC)) < 0)
    {
      g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_OUTPUT,
                   _ ("%s. Choose a folder that all nodes share."), g_strerror (errno));
      return NULL;
    }
  self->plain_path = g_strdup_printf ("/proc/self/fd/%d", self->fd);
  return g_steal_pointer (&self);
}

gboolean
draft_reserve (const Draft *self, guint64 size, GError **error)
{
  return fallocate (self->fd, 0, 0, (off_t) size) == 0 || errno == EOPNOTSUPP
         || fail_with (errno, error);
}

gboolean
draft_sync (const Draft *self, GError **error)
{
  return fsync (self->fd) == 0 || errno == EINVAL || fail_with (errno, error);
}

gboolean
draft_publish (Draft *self, GError **error)
{
  assay_outdate_result_beside (self->path);
  if (rename (self->temporary, self->path) != 0)
    return fail_with (errno, error);
  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

void
draft_free (Draft *self)
{
  if (self->temporary != NULL)
    unlink (self->temporary);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self->path);
  g_free (self->temporary);
  g_free (self->plain_path);
  g_free (self);
}
