/* Reading and writing .assay files. These block, and their errors name the file. */
#pragma once

#include "project.h"

/* By its suffix. */
gboolean assay_path_names_project (const char *path);

AssayProject *assay_project_load (const char *path, GError **error);

/* Likewise, but on a thread. */
void assay_project_load_async (const char *path, GAsyncReadyCallback callback, gpointer data);
AssayProject *assay_project_load_finish (GAsyncResult *result, GError **error);

/* Fails if `path` is one of the project's inputs, or cannot be written. */
gboolean assay_project_check_path (const AssayProject *self, const char *path, GError **error);

/* The file is on the disk when this returns, and a failure leaves the old one as it was. Checksums
 * that are not known are computed. */
gboolean assay_project_save (AssayProject *self, const char *path, GError **error);

/* Likewise, but it names its files by their full paths, and reads none of them. */
gboolean assay_project_save_draft (const AssayProject *self, const char *path, GError **error);
