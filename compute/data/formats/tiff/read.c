/* Integer TIFF and BigTIFF. All the pages are surveyed before any is decoded, so that a file that
 * cannot be read to its end, or will not fit, is refused at once. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "data/formats/formats.h"
#include "data/formats/tiff/page.h"
#include "data/image/metadata.h"

#define IMAGEJ_COUNT "\nimages="

typedef struct
{
  AssayReading *reading;
  guint pages, previews;
  double pixels, bytes;
  gboolean any_signed;
} Survey;

typedef gboolean (*PageFunc) (Survey *self, AssayTiffHandle *handle, const AssayTiffLayout *layout,
                              GError **error);

static gboolean
is_preview (TIFF *tiff)
{
  guint32 type = 0;

  TIFFGetField (tiff, TIFFTAG_SUBFILETYPE, &type);
  return (type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

static gboolean
visit_pages (Survey *self, PageFunc func, GError **error)
{
  g_auto (AssayTiffHandle) handle = { .file = self->reading->file };
  AssayTiffLayout layout;

  self->previews = 0;
  if (!assay_tiff_open (&handle, "rm"))
    return assay_tiff_fail_to_read (&handle, error);
  while (assay_job_check (self->reading->job, error))
    {
      if (is_preview (handle.tiff))
        self->previews++;
      else if (!assay_tiff_find_layout (&handle, &layout, error)
               || !func (self, &handle, &layout, error))
        return FALSE;

      if (TIFFLastDirectory (handle.tiff))
        return TRUE;
      handle.complaint[0] = '\0';
      if (!TIFFReadDirectory (handle.tiff))
        return assay_tiff_fail_to_read (&handle, error);
    }
  return FALSE;
}

static gboolean
survey_page (Survey *self, AssayTiffHandle *handle, const AssayTiffLayout *layout, GError **error)
{
  TIFF *tiff = handle->tiff;
  const guint32 blocks = TIFFIsTiled (tiff) ? TIFFNumberOfTiles (tiff) : TIFFNumberOfStrips (tiff);

  for (guint32 i = 0; i < blocks; i++)
    if (!assay_file_check_extent (handle->file, (double) TIFFGetStrileOffset (tiff, i),
                                  (double) TIFFGetStrileByteCount (tiff, i), error))
      return FALSE;

  self->pages++;
  self->pixels += (double) assay_shape_pixels (&layout->shape);
  self->bytes += (double) assay_shape_row_bytes (&layout->shape) * layout->shape.height;
  self->any_signed = self->any_signed || layout->is_signed;
  return TRUE;
}

static void
gather_facts (TIFF *tiff, AssayPageFacts *facts)
{
  const char *description;
  const void *profile;
  const guint16 *extras;
  guint32 size;
  guint16 number;
  float x, y;

  if (TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &description))
    facts->description = g_strdup (description);
  if (TIFFGetField (tiff, TIFFTAG_ICCPROFILE, &size, &profile) && size > 0)
    facts->profile = g_bytes_new (profile, size);
  if (TIFFGetField (tiff, TIFFTAG_ORIENTATION, &number))
    facts->orientation = number;
  if (TIFFGetField (tiff, TIFFTAG_EXTRASAMPLES, &number, &extras) && number > 0)
    facts->premultiplied = extras[0] == EXTRASAMPLE_ASSOCALPHA;
  if (TIFFGetField (tiff, TIFFTAG_XRESOLUTION, &x) && TIFFGetField (tiff, TIFFTAG_YRESOLUTION, &y)
      && TIFFGetFieldDefaulted (tiff, TIFFTAG_RESOLUTIONUNIT, &number) && isfinite (x + y))
    {
      facts->x_resolution = x;
      facts->y_resolution = y;
      facts->unit = number;
    }
}

static gboolean
read_page (Survey *self, AssayTiffHandle *handle, const AssayTiffLayout *layout, GError **error)
{
  AssayStack *stack = self->reading->stack;
  AssayImage *image = assay_tiff_read_pixels (handle, layout, self->reading->job, error);

  if (image == NULL)
    return FALSE;
  assay_stack_add (stack, image);

  AssayPageFacts *facts = assay_metadata_add_page (assay_stack_get_metadata (stack));
  gather_facts (handle->tiff, facts);
  facts->is_signed = layout->is_signed;
  return TRUE;
}

/* Above 4 GB, ImageJ lists only the first page, and lets the others follow unannounced. */
static gboolean
check_imagej_count (const Survey *self, GError **error)
{
  const char *description =
      assay_metadata_get_page (assay_stack_get_metadata (self->reading->stack), 0)->description;
  const char *count = description != NULL && g_str_has_prefix (description, "ImageJ=")
                          ? strstr (description, IMAGEJ_COUNT)
                          : NULL;
  const double declared = count != NULL ? g_ascii_strtod (count + strlen (IMAGEJ_COUNT), NULL) : 0;

  /* A page that another program took out of a stack may still have the stack's description. */
  return self->pages > 1 || declared < 2
         || 2 * self->bytes > (double) assay_file_get_size (self->reading->file)
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("This ImageJ stack has %.0f images, but lists only the first. Save it "
                           "as BigTIFF or OME-TIFF."),
                        declared);
}

gboolean
assay_read_tiff (AssayReading *reading, GError **error)
{
  Survey self = { reading };

  if (!visit_pages (&self, survey_page, error)
      || !assay_memory_check (self.bytes, _ ("the image"), error))
    return FALSE;
  if (self.pages == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("The pages of this TIFF are only previews, as in a camera's raw file. "
                          "Export the picture as TIFF or PNG."));
  if (self.previews > 0)
    assay_reading_warn (reading, _ ("Pages that are previews or masks were left out: %u."),
                        self.previews);
  if (self.any_signed)
    assay_reading_warn (reading, _ ("The samples are signed, so half their range was added to "
                                    "them. Writing a TIFF takes it off again."));

  reading->stack = assay_stack_new (NULL);
  assay_stack_get_metadata (reading->stack)->format = ASSAY_IMAGE_TIFF;
  assay_job_set_stage (reading->job, _ ("Reading"), self.pixels);
  return visit_pages (&self, read_page, error) && check_imagej_count (&self, error);
}
