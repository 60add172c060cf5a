/* Makes export jobs, and takes them to a file or the clipboard. The window says how they ended. */
#pragma once

#include "model/export-job.h"
#include "window.h"

/* A job that knows the result, if there is one. */
AssayExportJob *assay_window_make_export_job (AssayWindow *self);

/* For the current figure, which is yet to be set. It has a result only if the figure is of that. */
AssayExportJob *assay_window_make_figure_job (AssayWindow *self);

/* That of the current figure, or NULL. */
const AssaySettings *assay_window_get_figure_style (AssayWindow *self);

/* What no export may replace: the project's file if it has one, and then all that it reads. */
GPtrArray *assay_window_list_own_files (AssayWindow *self);

/* Takes over the job. Asks where, offering `name` with `suffix`;
 * `name` is NULL to choose a folder. */
void assay_window_export_to_file (AssayWindow *self, AssayExportJob *job, const char *title,
                                  const char *name, const char *suffix);

/* Likewise: a table as text, and anything else as a PNG. */
void assay_window_export_to_clipboard (AssayWindow *self, AssayExportJob *job);

/* Of all exports and copies under way. */
void assay_window_cancel_deliveries (AssayWindow *self);

/* Shows, in a window of its own, the failure of an export whose window has closed. */
void assay_report_late_export (const GError *error);
