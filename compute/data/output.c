#include "data/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

static gboolean
fail_to_write (const char *path, int cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  return assay_fail (error, ASSAY_ERROR_OUTPUT, _ ("Cannot write %s: %s."), name,
                     g_strerror (cause != 0 ? cause : EIO));
}

/* Closes `fd` in any case. */
static gboolean
write_to (int fd, const char *path, AssayWriteFunc write, gconstpointer data, GError **error)
{
  FILE *stream = fdopen (fd, "wb");

  if (stream == NULL)
    {
      fail_to_write (path, errno, error);
      close (fd);
      return FALSE;
    }

  gboolean ok = write (stream, data, error);

  if (ok && (fflush (stream) != 0 || ferror (stream)))
    ok = fail_to_write (path, errno, error);
  if (fclose (stream) != 0 && ok)
    ok = fail_to_write (path, errno, error);
  return ok;
}

gboolean
assay_write_file (const char *path, AssayWriteFunc write, gconstpointer data, GError **error)
{
  struct stat old;
  const gboolean exists = stat (path, &old) == 0;

  /* Renaming would replace a pipe or a device, such as /dev/stdout. */
  if (exists && !S_ISREG (old.st_mode))
    {
      const int fd = open (path, O_WRONLY | O_CLOEXEC);

      return fd >= 0 ? write_to (fd, path, write, data, error) : fail_to_write (path, errno, error);
    }
  if (exists && access (path, W_OK) != 0)
    return fail_to_write (path, errno, error);

  /* A symbolic link keeps pointing at the file. */
  g_autofree char *resolved = realpath (path, NULL);
  const char *target = resolved != NULL ? resolved : path;
  g_autofree char *folder = g_path_get_dirname (target);
  g_autofree char *draft = g_build_filename (folder, ".assay-XXXXXX", NULL);
  /* Readable too, for a writer that goes back over what it has written. */
  const int fd = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, 0666);

  if (fd < 0)
    return fail_to_write (path, errno, error);
  if (exists)
    fchmod (fd, old.st_mode & 0777);

  const gboolean ok = write_to (fd, path, write, data, error)
                      && (rename (draft, target) == 0 || fail_to_write (path, errno, error));

  if (!ok)
    unlink (draft);
  return ok;
}
