/* PNG, as libpng's png_set_expand() gives it. */
#include <glib/gi18n-lib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "data/formats/formats.h"
#include "data/image/png-chunks.h"

/* Deflate packs no tighter than this. */
#define BEST_RATIO 1032.0

typedef struct
{
  AssayReading *reading;
  const guint8 *file;
  gsize size, offset;
  GError **error;
  gboolean lacked_memory;
} Decoder;

static void
error_cb (png_structp png, const char *message)
{
  const Decoder *self = png_get_error_ptr (png);

  if (self->lacked_memory)
    assay_fail_no_memory (self->error);
  else
    assay_fail_damaged (message, self->error);
  png_longjmp (png, 1);
}

/* libpng's errors have no code by which a lack of memory could be told from damage. */
static void *
allocate_cb (png_structp png, png_alloc_size_t size)
{
  void *memory = malloc (size);

  ((Decoder *) png_get_mem_ptr (png))->lacked_memory |= memory == NULL;
  return memory;
}

static void
warning_cb (png_structp png, const char *message)
{
}

static void
read_cb (png_structp png, guint8 *bytes, size_t size)
{
  Decoder *self = png_get_io_ptr (png);

  if (size > self->size - self->offset)
    png_error (png, _ ("it ends early"));
  if (!assay_job_check (self->reading->job, self->error))
    png_longjmp (png, 1);
  memcpy (bytes, self->file + self->offset, size);
  self->offset += size;
  assay_job_advance (self->reading->job, (double) size);
}

/* Before libpng allocates rows for it. */
static gboolean
check_header (const Decoder *self, png_structp png, png_infop info)
{
  const AssayImageShape stored = { png_get_image_width (png, info),
                                   png_get_image_height (png, info), png_get_channels (png, info),
                                   png_get_bit_depth (png, info) };
  const double bytes = (double) assay_shape_pixels (&stored) * stored.channels * stored.depth / 8;

  return assay_image_check_shape (&stored, self->error)
         && (bytes <= BEST_RATIO * (double) self->size
             || assay_fail_damaged (_ ("it is too short for the pixels that it declares"),
                                    self->error));
}

/* libpng jumps out of this on an error, so it owns nothing. */
static gboolean
decode (Decoder *self, png_structp png, png_infop info)
{
  png_set_read_fn (png, self, read_cb);
  png_set_user_limits (png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_chunk_malloc_max (png, 0);
  png_set_crc_action (png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  png_set_keep_unknown_chunks (png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info (png, info);
  if (!check_header (self, png, info))
    return FALSE;

  png_set_expand (png);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap (png);

  const int passes = png_set_interlace_handling (png);
  png_read_update_info (png, info);

  const AssayImageShape shape = { png_get_image_width (png, info), png_get_image_height (png, info),
                                  png_get_channels (png, info), png_get_bit_depth (png, info) };
  AssayImage *image = assay_image_new (&shape, self->error);
  if (image == NULL)
    return FALSE;
  assay_stack_add (self->reading->stack, image);

  guint8 *samples = assay_image_get_samples (image);
  for (int pass = 0; pass < passes; pass++)
    for (gsize y = 0; y < shape.height; y++)
      png_read_row (png, samples + y * assay_shape_row_bytes (&shape), NULL);
  png_read_end (png, NULL);
  return TRUE;
}

static gboolean
decode_or_catch (Decoder *self, png_structp png, png_infop info)
{
  if (setjmp (png_jmpbuf (png)) != 0)
    return FALSE;
  return decode (self, png, info);
}

gboolean
assay_read_png (AssayReading *reading, GError **error)
{
  g_autoptr (GBytes) bytes = assay_file_read_all (reading->file, reading->job, error);
  if (bytes == NULL)
    return FALSE;

  Decoder self = { reading, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 0, error };
  reading->stack = assay_stack_new (NULL);
  if (!assay_png_gather_chunks (reading, self.file, self.size, error))
    return FALSE;

  png_structp png = png_create_read_struct_2 (PNG_LIBPNG_VER_STRING, &self, error_cb, warning_cb,
                                              &self, allocate_cb, NULL);
  png_infop info = png_create_info_struct (png);
  const gboolean ok =
      info != NULL ? decode_or_catch (&self, png, info) : assay_fail_no_memory (error);

  png_destroy_read_struct (&png, &info, NULL);
  return ok;
}
