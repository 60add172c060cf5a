#include "data/formats/formats.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "data/buffer.h"

#define INPUT_BLOCK ((gsize) 64 << 10)
#define OUTPUT_BLOCK ((gsize) 1 << 20)

/* gzip does not state its full size. After each stretch of this many bytes the size is projected,
 * so that a hopeless file is refused long before it has filled the memory. */
#define PROJECTION_STEP ((gsize) 256 << 20)

typedef struct
{
  const AssayFile *file;
  guint64 offset; /* Of the first byte not yet fetched. */
  z_stream stream;
  guint8 *input;
  AssayBuffer output;
} Inflation;

static void
inflation_clear (Inflation *self)
{
  inflateEnd (&self->stream);
  g_free (self->input);
  assay_buffer_clear (&self->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Inflation, inflation_clear)

static gboolean
refill (Inflation *self, AssayJob *job, GError **error)
{
  if (self->stream.avail_in > 0)
    return TRUE;

  const gsize size = MIN (INPUT_BLOCK, assay_file_get_size (self->file) - self->offset);

  self->stream.next_in = self->input;
  self->stream.avail_in = size;
  self->offset += size;
  assay_job_advance (job, (double) size);
  return assay_file_read (self->file, self->offset - size, size, self->input, error);
}

static gboolean
inflate_some (Inflation *self, gboolean *member_ended, GError **error)
{
  const gsize before = self->output.size;

  if (!assay_buffer_reserve (&self->output, OUTPUT_BLOCK, error))
    return FALSE;
  self->stream.next_out = (guint8 *) self->output.data + before;
  self->stream.avail_out = OUTPUT_BLOCK;

  const int status = inflate (&self->stream, Z_NO_FLUSH);

  if (status == Z_MEM_ERROR)
    return assay_fail_no_memory (error);
  if (status != Z_OK && status != Z_STREAM_END)
    return assay_fail_damaged (
        self->stream.msg != NULL ? self->stream.msg : _ ("the gzip data ends early"), error);
  *member_ended = status == Z_STREAM_END;
  self->output.size += OUTPUT_BLOCK - self->stream.avail_out;
  if (self->output.size / PROJECTION_STEP == before / PROJECTION_STEP)
    return TRUE;

  const double done =
      (double) (self->offset - self->stream.avail_in) / (double) assay_file_get_size (self->file);

  return assay_memory_check ((double) self->output.size * (1 / done - 1), _ ("the unpacked file"),
                             error);
}

static GBytes *
inflate_file (const AssayFile *file, gsize enough, AssayJob *job, GError **error)
{
  g_auto (Inflation) self = { file, .input = g_malloc (INPUT_BLOCK) };
  gboolean member_ended = FALSE;

  assay_job_set_stage (job, _ ("Unpacking"), 2 * (double) assay_file_get_size (file));
  if (inflateInit2 (&self.stream, 16 + MAX_WBITS) != Z_OK)
    {
      assay_fail_no_memory (error);
      return NULL;
    }
  while (assay_job_check (job, error) && refill (&self, job, error))
    {
      /* Another member may follow, or the zeros that pad a tape block. */
      if ((member_ended && self.stream.avail_in == 0) || self.output.size >= enough)
        return assay_buffer_finish (&self.output);
      if (member_ended && *self.stream.next_in == 0)
        {
          self.stream.next_in++;
          self.stream.avail_in--;
          continue;
        }
      if (member_ended)
        inflateReset (&self.stream);
      if (!inflate_some (&self, &member_ended, error))
        break;
    }
  return NULL;
}

AssayFile *
assay_unpack_beginning (AssayFile *file, gsize enough, AssayJob *job, GError **error)
{
  char magic[2] = "";

  if (assay_file_get_size (file) >= sizeof magic
      && !assay_file_read (file, 0, sizeof magic, magic, error))
    return NULL;
  if (memcmp (magic, "\x1f\x8b", sizeof magic) != 0)
    return assay_file_ref (file);

  GBytes *content = inflate_file (file, enough, job, error);

  return content != NULL ? assay_file_new_for_bytes (assay_file_get_name (file), content) : NULL;
}

AssayFile *
assay_unpack (AssayFile *file, AssayJob *job, GError **error)
{
  return assay_unpack_beginning (file, G_MAXSIZE, job, error);
}
