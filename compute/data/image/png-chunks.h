/* The chunks of a PNG around its pixels. They are handled raw, because libpng objects to some
 * common colour profiles and would drop them. */
#pragma once

#include "data/image/metadata.h"
#include "data/reading.h"

#define ASSAY_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define ASSAY_PNG_SIGNATURE_BYTES 8

/* Fills in the metadata of the reading's stack. Fails if the file is cut off. */
gboolean assay_png_gather_chunks (AssayReading *reading, const guint8 *file, gsize size,
                                  GError **error);

/* The chunks to write before the pixels: those of the original PNG, or ones that say the same as
 * the file of another format did. */
GBytes *assay_png_make_chunks (const AssayMetadata *metadata);

void assay_png_append_chunk (GByteArray *chunks, const char *type, gconstpointer data, gsize size);
