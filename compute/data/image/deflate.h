/* Compresses an image in strips of rows on all of a job's threads, for the writers. */
#pragma once

#include "data/image/image.h"
#include "engine/job.h"

typedef struct
{
  gsize size; /* Of `bytes`. */
  gsize plain_size;
  guint32 adler; /* Of the plain bytes. */
  guint32 crc;   /* Of `bytes`, if the strips are joined. */
  guint8 bytes[];
} AssayStrip;

typedef struct
{
  const AssayImage *image;

  /* Turns row `y` into the `row_bytes` that are compressed: differences, which are mostly small. */
  void (*predict) (const AssayImage *image, gsize y, guint8 *row);
  gsize row_bytes;

  /* The strips join into one raw deflate stream; else each is a zlib stream of its own. */
  gboolean joined;

  /* Called in order, on the thread that drives the job. */
  gboolean (*take) (gpointer data, gsize index, const AssayStrip *strip, GError **error);
  gpointer data;
} AssayDeflation;

/* It depends on the shape alone, so the same image always gives the same file. */
guint assay_deflate_strip_rows (const AssayImageShape *shape);

/* Advances the job by one for each pixel. */
gboolean assay_deflate_image (const AssayDeflation *self, AssayJob *job, GError **error);
