#include "data/formats/tiff/handle.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "data/reading.h"

static toff_t
size_cb (thandle_t data)
{
  const AssayTiffHandle *self = data;
  struct stat status;

  if (self->file != NULL)
    return assay_file_get_size (self->file);
  return fstat (fileno (self->stream), &status) == 0 ? status.st_size : 0;
}

static tmsize_t
read_cb (thandle_t data, void *bytes, tmsize_t size)
{
  AssayTiffHandle *self = data;

  if (self->file != NULL)
    {
      size =
          self->offset < size_cb (self) ? MIN ((guint64) size, size_cb (self) - self->offset) : 0;
      if (size > 0 && !assay_file_read (self->file, self->offset, size, bytes, NULL))
        size = 0;
    }
  else
    size = pread (fileno (self->stream), bytes, size, (off_t) self->offset);
  self->offset += MAX (size, 0);
  return size;
}

/* Past the stream's buffer, since libtiff reads back what it wrote. */
static tmsize_t
write_cb (thandle_t data, void *bytes, tmsize_t size)
{
  AssayTiffHandle *self = data;

  for (tmsize_t done = 0, step; done < size; done += step, self->offset += step)
    {
      step =
          pwrite (fileno (self->stream), (char *) bytes + done, size - done, (off_t) self->offset);
      if (step <= 0)
        {
          g_strlcpy (self->complaint, g_strerror (errno), sizeof self->complaint);
          return done;
        }
    }
  return size;
}

static toff_t
seek_cb (thandle_t data, toff_t offset, int whence)
{
  AssayTiffHandle *self = data;

  self->offset = offset
                 + (whence == SEEK_CUR   ? self->offset
                    : whence == SEEK_END ? size_cb (self)
                                         : 0);
  return self->offset;
}

static int
close_cb (thandle_t data)
{
  return 0;
}

G_GNUC_PRINTF (4, 0)
static int
error_cb (TIFF *tiff, void *data, const char *module, const char *format, va_list arguments)
{
  AssayTiffHandle *self = data;

  /* libtiff's errors have no code by which a lack of memory could be told from damage. */
  self->lacked_memory |= errno == ENOMEM;
  if (self->complaint[0] == '\0')
    g_vsnprintf (self->complaint, sizeof self->complaint, format, arguments);
  return 1;
}

/* Most are about tags that we do not use. The JPEG and fax decoders only warn of lost pixels. */
G_GNUC_PRINTF (4, 0)
static int
warning_cb (TIFF *tiff, void *data, const char *module, const char *format, va_list arguments)
{
  if (module != NULL && (g_str_equal (module, "JPEGLib") || g_str_has_prefix (module, "Fax")))
    error_cb (tiff, data, module, format, arguments);
  return 1;
}

gboolean
assay_tiff_open (AssayTiffHandle *self, const char *mode)
{
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc ();
  const guint64 available = assay_memory_available ();

  if (options == NULL)
    return FALSE;
  errno = 0;
  TIFFOpenOptionsSetErrorHandlerExtR (options, error_cb, self);
  TIFFOpenOptionsSetWarningHandlerExtR (options, warning_cb, self);
  TIFFOpenOptionsSetMaxSingleMemAlloc (options, (tmsize_t) MIN (available, G_MAXSSIZE));
  self->tiff = TIFFClientOpenExt ("TIFF", mode, self, read_cb, write_cb, seek_cb, close_cb, size_cb,
                                  NULL, NULL, options);
  TIFFOpenOptionsFree (options);
  return self->tiff != NULL;
}

void
assay_tiff_close (AssayTiffHandle *self)
{
  g_clear_pointer (&self->tiff, TIFFClose);
}

gboolean
assay_tiff_fail_to_read (const AssayTiffHandle *self, GError **error)
{
  if (self->lacked_memory)
    return assay_fail_no_memory (error);
  return assay_fail_damaged (self->complaint[0] != '\0' ? self->complaint : _ ("it ends early"),
                             error);
}
