/* Writes a figure, a table, an image or a whole result, off the main thread and never over an
 * input. */
#pragma once

#include "common/export.h"
#include "data/output-table.h"

/* A spreadsheet has no room for more. */
#define ASSAY_MOST_COPIED_ROWS 1048575

/* With no figure, table or image, it is all of the result, into a folder. */
typedef struct
{
  AssayResult *result; /* Or NULL. */
  GPtrArray *spared;   /* The paths of more files to keep from being overwritten, or NULL. */
  gboolean is_stale;   /* Whether the result was out of date when it was taken. */

  /* The result's, unless they come from the setters below. */
  const AssayFigure *figure;
  const AssayTable *table;
  const AssayStack *image;

  AssayViewport *viewport;       /* Owned; NULL for the whole figure. */
  AssayFigureFormat format;      /* Unless the path ends in another's suffix. */
  AssayTableFormat table_format; /* Likewise. */
  AssayImageFormat image_format; /* Likewise. */

  /* The job's own. */
  AssayFigure *restyled;
  AssayTable *held_table;
  GHashTable *styles;
  char *path;
} AssayExportJob;

AssayExportJob *assay_export_job_new (const AssayResult *result);
void assay_export_job_free (AssayExportJob *self);

/* Any figure or table. The result, if any, gives the figure's timings. `style` may be NULL. */
void assay_export_job_set_figure (AssayExportJob *self, const AssayFigure *figure,
                                  const AssaySettings *style);
void assay_export_job_set_table (AssayExportJob *self, const AssayTable *table);

/* Copies the styles of a folder's figures. */
void assay_export_job_set_styles (AssayExportJob *self, GHashTable *styles);

/* Of the figure or the table. Leaves it as it is if `suffix` names none. */
void assay_export_job_set_format (AssayExportJob *self, const char *suffix);

/* Takes over the job. */
void assay_export_job_run_async (AssayExportJob *self, const char *path, GCancellable *cancellable,
                                 GAsyncReadyCallback callback, gpointer data);
gboolean assay_export_job_run_finish (GAsyncResult *result, GError **error);

/* Likewise, but gives what the file would hold, for the clipboard. Not for a folder. */
void assay_export_job_copy_async (AssayExportJob *self, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer data);
GBytes *assay_export_job_copy_finish (GAsyncResult *result, GError **error);
