/* JPEG, through libjpeg-turbo. Where the library would fill in grey and go on, this fails. */
#include <glib/gi18n-lib.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "base/memory.h"
#include "data/formats/formats.h"
#include "data/image/metadata.h"

#define EXIF_MARKER (JPEG_APP0 + 1)
#define ICC_MARKER (JPEG_APP0 + 2)
#define EXIF_LABEL "Exif\0"

/* Encoders write about ten. Each costs a pass over the image, however few bytes it has. */
#define MOST_SCANS 500

typedef struct
{
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  struct jpeg_progress_mgr monitor;
  jmp_buf escape;
  AssayReading *reading;
  GError **error;
} Decoder;

static void
error_cb (j_common_ptr jpeg)
{
  Decoder *self = jpeg->client_data;
  const int code = jpeg->err->msg_code;
  char message[JMSG_LENGTH_MAX];

  jpeg->err->format_message (jpeg, message);
  if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED || code == JERR_IMAGE_TOO_BIG)
    g_set_error (self->error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("This kind of JPEG is not read (%s). Convert it to PNG or TIFF."), message);
  else if (code == JERR_OUT_OF_MEMORY)
    assay_fail_no_memory (self->error);
  else
    assay_fail_damaged (message, self->error);
  longjmp (self->escape, 1);
}

/* Cameras cause the first few warnings with pictures that are whole. The rest mean lost pixels. */
static void
message_cb (j_common_ptr jpeg, int level)
{
  const Decoder *self = jpeg->client_data;
  const int code = jpeg->err->msg_code;
  char message[JMSG_LENGTH_MAX];

  if (level >= 0)
    return;
  if (code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM
      && code != JWRN_NOT_SEQUENTIAL && code != JWRN_BOGUS_ICC)
    error_cb (jpeg);

  jpeg->err->format_message (jpeg, message);
  if (jpeg->err->num_warnings++ == 0)
    assay_reading_warn (self->reading, _ ("The file is irregular (%s). Check the picture."),
                        message);
}

static void
monitor_cb (j_common_ptr jpeg)
{
  Decoder *self = jpeg->client_data;

  if (!assay_job_check (self->reading->job, self->error)
      || (self->jpeg.input_scan_number > MOST_SCANS
          && !assay_fail_damaged (_ ("it has too many scans"), self->error)))
    longjmp (self->escape, 1);
}

static void
gather_metadata (struct jpeg_decompress_struct *jpeg, AssayMetadata *metadata)
{
  AssayPageFacts *facts = assay_metadata_add_page (metadata);
  JOCTET *profile;
  unsigned size;

  if (jpeg_read_icc_profile (jpeg, &profile, &size))
    facts->profile = g_bytes_new_with_free_func (profile, size, free, profile);
  if (jpeg->saw_JFIF_marker && jpeg->density_unit <= 2
      && (jpeg->density_unit != 0 || jpeg->X_density != jpeg->Y_density))
    {
      facts->unit = ASSAY_RESOLUTION_ASPECT + jpeg->density_unit;
      facts->x_resolution = jpeg->X_density;
      facts->y_resolution = jpeg->Y_density;
    }

  for (jpeg_saved_marker_ptr it = jpeg->marker_list; it != NULL; it = it->next)
    if (it->marker == JPEG_COM && facts->description == NULL)
      facts->description = g_strndup ((const char *) it->data, it->data_length);
    else if (it->marker == EXIF_MARKER && metadata->exif == NULL
             && it->data_length > sizeof EXIF_LABEL
             && memcmp (it->data, EXIF_LABEL, sizeof EXIF_LABEL) == 0)
      {
        const guint8 *exif = it->data + sizeof EXIF_LABEL;

        metadata->exif = g_bytes_new (exif, it->data_length - sizeof EXIF_LABEL);
        facts->orientation = assay_exif_find_orientation (exif, g_bytes_get_size (metadata->exif));
      }
}

static AssayImage *
make_image (struct jpeg_decompress_struct *jpeg, GError **error)
{
  const AssayImageShape shape = { jpeg->image_width, jpeg->image_height, jpeg->num_components, 8 };

  /* A progressive file is first gathered whole, as 16-bit coefficients. */
  const double bytes = (double) assay_shape_row_bytes (&shape) * shape.height
                       * (jpeg_has_multiple_scans (jpeg) ? 3 : 1);

  if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
    {
      g_set_error_literal (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                           _ ("This JPEG is in CMYK or another space that is not grey or RGB. "
                              "Convert it to RGB first."));
      return NULL;
    }
  if (!assay_image_check_shape (&shape, error)
      || !assay_memory_check (bytes, _ ("the image"), error))
    return NULL;
  return assay_image_new (&shape, error);
}

/* The library jumps out of this on an error, so it owns nothing. */
static gboolean
decode (Decoder *self, GBytes *bytes)
{
  struct jpeg_decompress_struct *jpeg = &self->jpeg;

  jpeg_create_decompress (jpeg);
  jpeg->progress = &self->monitor;
  jpeg_mem_src (jpeg, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  jpeg_save_markers (jpeg, EXIF_MARKER, G_MAXUINT16);
  jpeg_save_markers (jpeg, ICC_MARKER, G_MAXUINT16);
  jpeg_save_markers (jpeg, JPEG_COM, G_MAXUINT16);
  jpeg_read_header (jpeg, TRUE);
  gather_metadata (jpeg, assay_stack_get_metadata (self->reading->stack));

  AssayImage *image = make_image (jpeg, self->error);
  if (image == NULL)
    return FALSE;
  assay_stack_add (self->reading->stack, image);

  const gsize row_bytes = assay_shape_row_bytes (assay_image_get_shape (image));
  jpeg_start_decompress (jpeg);
  while (jpeg->output_scanline < jpeg->output_height)
    {
      JSAMPROW row = (JSAMPROW) assay_image_get_samples (image) + jpeg->output_scanline * row_bytes;

      jpeg_read_scanlines (jpeg, &row, 1);
      assay_job_advance (self->reading->job,
                         (double) g_bytes_get_size (bytes) / jpeg->output_height);
    }
  jpeg_finish_decompress (jpeg);
  return TRUE;
}

static gboolean
decode_or_catch (Decoder *self, GBytes *bytes)
{
  if (setjmp (self->escape) != 0)
    return FALSE;
  return decode (self, bytes);
}

gboolean
assay_read_jpeg (AssayReading *reading, GError **error)
{
  g_autoptr (GBytes) bytes = assay_file_read_all (reading->file, reading->job, error);
  Decoder self = { .monitor = { monitor_cb }, .reading = reading, .error = error };

  if (bytes == NULL)
    return FALSE;
  reading->stack = assay_stack_new (NULL);
  self.jpeg.client_data = &self;
  self.jpeg.err = jpeg_std_error (&self.errors);
  self.errors.error_exit = error_cb;
  self.errors.emit_message = message_cb;

  const gboolean ok = decode_or_catch (&self, bytes);
  jpeg_destroy_decompress (&self.jpeg);
  return ok;
}
