/* The file formats, told apart by their first bytes. */
#pragma once

#include "data/reading.h"

typedef struct
{
  const char *name;
  const char *const *options; /* The reading options that it follows. */

  /* NULL if the reader is in the module `name`, which is loaded when first needed: such readers
   * stand on dozens of libraries, whose loading takes longer than a small job does. */
  AssayReadFunc read;
  gboolean is_image;
} AssayFileFormat;

/* The content of a gzip file, or any other file itself. */
AssayFile *assay_unpack (AssayFile *file, AssayJob *job, GError **error);

/* Likewise, but unpacking may stop once there are `enough` bytes. */
AssayFile *assay_unpack_beginning (AssayFile *file, gsize enough, AssayJob *job, GError **error);

/* Fails, with advice, for a format that is known but not read. */
const AssayFileFormat *assay_file_format_recognise (const AssayFile *file,
                                                    const AssayReadOptions *options,
                                                    GError **error);

/* Whether it begins like an image, be it of a format that is not read. */
gboolean assay_file_is_picture (const AssayFile *file);

gboolean assay_file_format_read (const AssayFileFormat *self, AssayReading *reading,
                                 GError **error);

/* A function of the module `name`. */
gpointer assay_format_load_function (const char *name, const char *symbol, GError **error);

gboolean assay_read_text (AssayReading *reading, GError **error);
gboolean assay_read_json (AssayReading *reading, GError **error);
gboolean assay_read_npy (AssayReading *reading, GError **error);
gboolean assay_read_png (AssayReading *reading, GError **error);

/* Each is exported by its module. */
G_MODULE_EXPORT gboolean assay_read_xlsx (AssayReading *reading, GError **error);
G_MODULE_EXPORT gboolean assay_read_fits (AssayReading *reading, GError **error);
G_MODULE_EXPORT gboolean assay_read_netcdf (AssayReading *reading, GError **error);
G_MODULE_EXPORT gboolean assay_read_jpeg (AssayReading *reading, GError **error);
G_MODULE_EXPORT gboolean assay_read_tiff (AssayReading *reading, GError **error);
