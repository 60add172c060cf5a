/* A libtiff handle on a file or stream of ours, which keeps the library's complaint. */
#pragma once

#include <stdio.h>
#include <tiffio.h>

#include "data/file.h"

typedef struct
{
  const AssayFile *file; /* To read; or else */
  FILE *stream;          /* to write. */

  TIFF *tiff;
  guint64 offset;
  char complaint[200]; /* The first since it was emptied. */
  gboolean lacked_memory;
} AssayTiffHandle;

/* Given `file` or `stream`. `mode` is TIFFOpen()'s. */
gboolean assay_tiff_open (AssayTiffHandle *self, const char *mode);
void assay_tiff_close (AssayTiffHandle *self);

/* Gives FALSE. */
gboolean assay_tiff_fail_to_read (const AssayTiffHandle *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayTiffHandle, assay_tiff_close)
