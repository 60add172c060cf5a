/* Writes a figure, a table, an image or a whole result, off the main thread and never over an
 * input. */
#pragma once

#include "common/export.h"

/* With no figure, table or image, it is all of the result, into a folder. */
typedef struct
{
  AssayResult *result;
  const AssayFigure *figure; /* The result's, as are the table and the image. */
  const AssayTable *table;
  const AssayStack *image;
  AssayViewport *viewport;       /* Owned; NULL for the whole figure. */
  AssayFigureFormat format;      /* Unless the path ends in another's suffix. */
  AssayImageFormat image_format; /* Likewise. */
  char *path;
} AssayExportJob;

AssayExportJob *assay_export_job_new (const AssayResult *result);
void assay_export_job_free (AssayExportJob *self);

/* Leaves the format as it is if `suffix` names none. */
void assay_export_job_set_format (AssayExportJob *self, const char *suffix);

/* Takes over the job. */
void assay_export_job_run_async (AssayExportJob *self, const char *path, GCancellable *cancellable,
                                 GAsyncReadyCallback callback, gpointer data);
gboolean assay_export_job_run_finish (GAsyncResult *result, GError **error);
