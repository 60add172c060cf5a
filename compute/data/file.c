#include "data/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <linux/magic.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/error.h"
#include "base/format.h"
#include "base/memory.h"
#include "base/shared.h"
#include "data/buffer.h"

#define BLOCK ((gsize) 4 << 20)
#define PIPE_BLOCK 65536
#define PIPE_PATIENCE_MS 50

struct AssayFile
{
  char *name;
  guint64 size;
  GBytes *bytes;
  int fd;
  struct timespec modified;
};

static gboolean
fail_with_errno (GError **error)
{
  return assay_fail (error, errno == ENOMEM ? ASSAY_ERROR_MEMORY : ASSAY_ERROR_INPUT, "%s.",
                     g_strerror (errno));
}

static gboolean
fail_as_changed (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("The file has changed since it was opened. Open it again."));
}

static GBytes *
drain_pipe (int fd, AssayJob *job, GError **error)
{
  g_auto (AssayBuffer) buffer = { 0 };

  while (assay_job_check (job, error) && assay_buffer_reserve (&buffer, PIPE_BLOCK, error))
    {
      if (poll (&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, PIPE_PATIENCE_MS) <= 0)
        continue;

      const gssize got = read (fd, buffer.data + buffer.size, PIPE_BLOCK);

      if (got == 0)
        return assay_buffer_finish (&buffer);
      if (got > 0)
        buffer.size += got;
      else if (errno != EINTR && errno != EAGAIN)
        {
          fail_with_errno (error);
          break;
        }
    }
  return NULL;
}

static gboolean
open_path (AssayFile *self, const char *path, AssayJob *job, GError **error)
{
  struct stat status;

  /* Without O_NONBLOCK, opening a pipe would wait for its writer beyond any cancellation. */
  self->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (self->fd < 0 && errno == ENOENT && strstr (path, "://") != NULL)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Only local files can be read. Download it first."));
  if (self->fd < 0 || fstat (self->fd, &status) != 0)
    return fail_with_errno (error);

  if (S_ISFIFO (status.st_mode))
    {
      self->bytes = drain_pipe (self->fd, job, error);
      self->size = self->bytes != NULL ? g_bytes_get_size (self->bytes) : 0;
      return self->bytes != NULL;
    }
  if (!S_ISREG (status.st_mode))
    return assay_fail (error, ASSAY_ERROR_INPUT, "%s",
                       S_ISDIR (status.st_mode) ? _ ("This is a folder. Choose a file in it.")
                                                : _ ("This is a device, not a file."));
  self->size = status.st_size;
  self->modified = status.st_mtim;
  return TRUE;
}

AssayFile *
assay_file_open (const char *path, AssayJob *job, GError **error)
{
  g_autoptr (AssayFile) self = g_atomic_rc_box_new0 (AssayFile);

  self->name = g_filename_display_name (path);
  return open_path (self, path, job, error) ? g_steal_pointer (&self) : NULL;
}

AssayFile *
assay_file_new_for_bytes (const char *name, GBytes *bytes)
{
  AssayFile *self = g_atomic_rc_box_new0 (AssayFile);

  self->name = g_strdup (name);
  self->size = g_bytes_get_size (bytes);
  self->bytes = bytes;
  self->fd = -1;
  return self;
}

AssayFile *
assay_file_ref (AssayFile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
file_clear (gpointer data)
{
  AssayFile *self = data;

  g_free (self->name);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  if (self->fd >= 0)
    close (self->fd);
}

void
assay_file_unref (AssayFile *self)
{
  g_atomic_rc_box_release_full (self, file_clear);
}

const char *
assay_file_get_name (const AssayFile *self)
{
  return self->name;
}

guint64
assay_file_get_size (const AssayFile *self)
{
  return self->size;
}

GBytes *
assay_file_peek_bytes (const AssayFile *self)
{
  return self->bytes;
}

char *
assay_file_dup_plain_path (const AssayFile *self)
{
  return g_strdup_printf ("/proc/self/fd/%d", self->fd);
}

gboolean
assay_file_check_extent (const AssayFile *self, double offset, double size, GError **error)
{
  return offset + size <= (double) self->size
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("The file is cut off or damaged: it should have at least %s bytes, but "
                           "has %s. Copy or save it again."),
                        assay_format_count ((guint64) MIN (offset + size, 1e19)).text,
                        assay_format_count (self->size).text);
}

gboolean
assay_file_check_unchanged (const AssayFile *self, GError **error)
{
  struct stat status;

  if (self->bytes != NULL)
    return TRUE;
  if (fstat (self->fd, &status) != 0)
    return fail_with_errno (error);
  return ((guint64) status.st_size == self->size && status.st_mtim.tv_sec == self->modified.tv_sec
          && status.st_mtim.tv_nsec == self->modified.tv_nsec)
         || fail_as_changed (error);
}

gboolean
assay_file_read (const AssayFile *self, guint64 offset, gsize size, void *bytes, GError **error)
{
  if (!assay_file_check_extent (self, (double) offset, (double) size, error))
    return FALSE;
  if (self->bytes != NULL && size > 0)
    {
      memcpy (bytes, (const char *) g_bytes_get_data (self->bytes, NULL) + offset, size);
      return TRUE;
    }

  for (gsize done = 0; done < size;)
    {
      const gssize got = pread (self->fd, (char *) bytes + done, size - done, offset + done);

      if (got == 0)
        return fail_as_changed (error);
      if (got < 0 && errno != EINTR)
        return fail_with_errno (error);
      done += MAX (got, 0);
    }
  return assay_file_check_unchanged (self, error);
}

typedef struct
{
  char *data;
  gsize size;
  AssayFile *file;
} Mapping;

static void
mapping_free (gpointer data)
{
  Mapping *mapping = data;

  munmap (mapping->data, mapping->size);
  fcntl (mapping->file->fd, F_SETLEASE, F_UNLCK);
  assay_file_unref (mapping->file);
  g_free (mapping);
}

/* Makes any program that would write to the file wait until the mapping is gone. The kernel grants
 * that only to the file's owner, and tells of a waiting writer by a signal: SIGURG is ignored. */
static gboolean
hold_off_writers (const AssayFile *self)
{
  return fcntl (self->fd, F_SETSIG, SIGURG) == 0 && fcntl (self->fd, F_SETLEASE, F_RDLCK) == 0;
}

/* `fd` has the file's content. It is laid over zeroed memory one byte longer, which gives the zero
 * after its end. */
static GBytes *
map_all (const AssayFile *self, int fd, GError **error)
{
  Mapping *mapping = g_new (Mapping, 1);

  mapping->file = assay_file_ref ((AssayFile *) self);
  mapping->size = self->size + 1;
  mapping->data = mmap (NULL, mapping->size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping->data == MAP_FAILED
      || mmap (mapping->data, self->size, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED)
    {
      if (assay_memory_check ((double) self->size, _ ("the file"), error))
        fail_with_errno (error);
      mapping_free (mapping);
      return NULL;
    }

  g_autoptr (GBytes) bytes =
      g_bytes_new_with_free_func (mapping->data, self->size, mapping_free, mapping);

  return assay_file_check_unchanged (self, error) ? g_steal_pointer (&bytes) : NULL;
}

/* A copy on disk that has no name, so that nothing can change it. -1 if it could not be made. */
static int
take_snapshot (const AssayFile *self, AssayJob *job)
{
  /* Unlike /tmp, this is seldom held in memory. */
  const char *folder = g_getenv ("TMPDIR") != NULL ? g_getenv ("TMPDIR") : "/var/tmp";
  const int fd = open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  struct statfs disk;

  if (fd < 0)
    return -1;

  gboolean ok = fstatfs (fd, &disk) == 0 && disk.f_type != TMPFS_MAGIC
                && (guint64) disk.f_bavail * disk.f_bsize / 2 > self->size;

  for (off_t done = 0; ok && (guint64) done < self->size;)
    ok = assay_job_check (job, NULL) && sendfile (fd, self->fd, &done, BLOCK) > 0;
  if (ok)
    return fd;
  close (fd);
  return -1;
}

typedef struct
{
  const AssayFile *file;
  char *data;
} Copy;

static gboolean
copy_block (gpointer data, gsize index, guint thread, GError **error)
{
  const Copy *copy = data;
  const gsize offset = index * BLOCK;

  return assay_file_read (copy->file, offset, MIN (BLOCK, copy->file->size - offset),
                          copy->data + offset, error);
}

GBytes *
assay_file_read_all (const AssayFile *self, AssayJob *job, GError **error)
{
  if (self->bytes != NULL)
    return g_bytes_ref (self->bytes);

  /* A mapping saves time and memory, but crashes if the file is cut short meanwhile. So a file
   * that cannot be guarded is copied: to disk, if in memory it would crowd out its own columns. */
  if (self->size > BLOCK && hold_off_writers (self))
    return map_all (self, self->fd, error);

  const int snapshot = self->size > BLOCK && self->size > assay_memory_available () / 4
                           ? take_snapshot (self, job)
                           : -1;

  if (snapshot >= 0)
    {
      GBytes *bytes = map_all (self, snapshot, error);

      close (snapshot);
      return bytes;
    }

  g_autofree char *data = assay_alloc (self->size + 1, 1, _ ("the file"), error);

  if (data == NULL
      || !assay_job_for_each (job, assay_divide_up (self->size, BLOCK), self->size / 4.0,
                              copy_block, &(Copy){ self, data }, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), self->size);
}
