#include "data/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

#define DRAFT_PREFIX ".assay-"

struct AssayPendingFile
{
  char *path;
  char *target; /* With links resolved, so that a symbolic link keeps pointing at the file. */
  char *folder; /* Of the target. */
  char *draft;  /* The content's name, if it has one yet. */
  int fd;       /* -1 unless there is content to publish. */
};

gboolean
assay_fail_to_write (const char *path, int cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  return assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("Cannot write %s: %s."), name,
                     g_strerror (cause != 0 ? cause : EIO));
}

/* Closes `fd` in any case. A negative one is the failure that errno tells of. */
static gboolean
write_to (int fd, const char *path, AssayWriteFunc write, gconstpointer data, GError **error)
{
  if (fd < 0)
    return assay_fail_to_write (path, errno, error);

  FILE *stream = fdopen (fd, "wb");

  if (stream == NULL)
    {
      assay_fail_to_write (path, errno, error);
      close (fd);
      return FALSE;
    }

  gboolean ok = write (stream, data, error);

  if (ok && (fflush (stream) != 0 || ferror (stream)))
    ok = assay_fail_to_write (path, errno, error);
  if (fclose (stream) != 0 && ok)
    ok = assay_fail_to_write (path, errno, error);
  return ok;
}

AssayPendingFile *
assay_pending_file_new (const char *path)
{
  AssayPendingFile *self = g_new (AssayPendingFile, 1);
  g_autofree char *resolved = realpath (path, NULL);
  const char *target = resolved != NULL ? resolved : path;

  *self = (AssayPendingFile){ g_strdup (path), g_strdup (target), g_path_get_dirname (target),
                              .fd = -1 };
  return self;
}

const char *
assay_pending_file_get_path (const AssayPendingFile *self)
{
  return self->path;
}

static void
discard (AssayPendingFile *self)
{
  if (self->draft != NULL)
    unlink (self->draft);
  if (self->fd >= 0)
    close (self->fd);
  g_clear_pointer (&self->draft, g_free);
  self->fd = -1;
}

void
assay_pending_file_free (AssayPendingFile *self)
{
  discard (self);
  g_free (self->path);
  g_free (self->target);
  g_free (self->folder);
  g_free (self);
}

/* Readable too, for a writer that goes back over what it has written. */
static gboolean
create (AssayPendingFile *self, GError **error)
{
  self->fd = open (self->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (self->fd >= 0)
    return TRUE;

  g_autofree char *draft = g_build_filename (self->folder, DRAFT_PREFIX "XXXXXX", NULL);

  self->fd = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, 0666);
  if (self->fd < 0)
    return assay_fail_to_write (self->path, errno, error);
  self->draft = g_steal_pointer (&draft);
  return TRUE;
}

gboolean
assay_pending_file_write (AssayPendingFile *self, AssayWriteFunc write, gconstpointer data,
                          GError **error)
{
  struct stat old;
  const gboolean exists = stat (self->path, &old) == 0;

  /* Renaming would replace a pipe or a device, such as /dev/stdout. */
  if (exists && !S_ISREG (old.st_mode))
    return write_to (open (self->path, O_WRONLY | O_CLOEXEC), self->path, write, data, error);
  if (exists && access (self->path, W_OK) != 0)
    return assay_fail_to_write (self->path, errno, error);
  if (!create (self, error))
    return FALSE;
  if (exists)
    fchmod (self->fd, old.st_mode & 0777);

  /* Through a copy of the descriptor, since a network tells of a full disk only on closing. */
  if (write_to (fcntl (self->fd, F_DUPFD_CLOEXEC, 0), self->path, write, data, error))
    return TRUE;
  discard (self);
  return FALSE;
}

static gboolean
link_as (const AssayPendingFile *self, const char *name)
{
  char source[32];

  g_snprintf (source, sizeof source, "/proc/self/fd/%d", self->fd);
  return linkat (AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

gboolean
assay_pending_file_publish (AssayPendingFile *self, GError **error)
{
  if (self->fd < 0 || (self->draft == NULL && link_as (self, self->target)))
    return TRUE;

  /* A link cannot replace a file, so the content has another name for an instant. */
  while (self->draft == NULL)
    {
      g_autofree char *draft =
          g_strdup_printf ("%s/" DRAFT_PREFIX "%08x", self->folder, g_random_int ());

      if (link_as (self, draft))
        self->draft = g_steal_pointer (&draft);
      else if (errno != EEXIST)
        return assay_fail_to_write (self->path, errno, error);
    }
  if (rename (self->draft, self->target) != 0)
    return assay_fail_to_write (self->path, errno, error);
  g_clear_pointer (&self->draft, g_free);
  return TRUE;
}

gboolean
assay_write_file (const char *path, AssayWriteFunc write, gconstpointer data, GError **error)
{
  g_autoptr (AssayPendingFile) file = assay_pending_file_new (path);

  return assay_pending_file_write (file, write, data, error)
         && assay_pending_file_publish (file, error);
}

void
assay_outdate_result_beside (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *result = g_build_filename (folder, ASSAY_RESULT_FILE, NULL);
  g_autofree char *outdated = g_build_filename (folder, ASSAY_OUTDATED_RESULT_FILE, NULL);
  struct stat status;

  if (access (path, F_OK) == 0 && lstat (result, &status) == 0 && S_ISREG (status.st_mode))
    rename (result, outdated);
}
