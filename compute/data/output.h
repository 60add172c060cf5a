/* Writing files. A file appears whole or not at all, and a failure leaves an old one unharmed. */
#pragma once

#include <gio/gio.h>
#include <stdio.h>

#include "data/table.h"

/* Writes the content. Errors of the stream itself need no check here. */
typedef gboolean (*AssayWriteFunc) (FILE *stream, gconstpointer data, GError **error);

/* `cause` is an errno. Returns FALSE. */
gboolean assay_fail_to_write (const char *path, int cause, GError **error);

/* The error names the file. */
gboolean assay_write_file (const char *path, AssayWriteFunc write, gconstpointer data,
                           GError **error);

/* The same in two steps, so that several files can appear together. Until it is published, the
 * content has no name, and so goes with the process however that ends. A file system without such
 * files gets a hidden draft. A pipe or a device is written at once. */
typedef struct AssayPendingFile AssayPendingFile;

AssayPendingFile *assay_pending_file_new (const char *path);
const char *assay_pending_file_get_path (const AssayPendingFile *self);
gboolean assay_pending_file_write (AssayPendingFile *self, AssayWriteFunc write, gconstpointer data,
                                   GError **error);

/* Does nothing if nothing was written. */
gboolean assay_pending_file_publish (AssayPendingFile *self, GError **error);
void assay_pending_file_free (AssayPendingFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayPendingFile, assay_pending_file_free)

/* This file vouches for the others in a result's folder. */
#define ASSAY_RESULT_FILE "result.json"
#define ASSAY_OUTDATED_RESULT_FILE ASSAY_RESULT_FILE ".outdated"

/* Call before a result's file is published. If it replaces one, the result file beside it is no
 * longer true, and is renamed. */
void assay_outdate_result_beside (const char *path);

/* CSV that a spreadsheet, R and pandas open, and that reads back here to the same doubles. */
gboolean assay_table_write_csv (const AssayTable *table, const char *path,
                                GCancellable *cancellable, GError **error);

/* The same in memory, with a zero byte after its end. */
GBytes *assay_table_make_csv (const AssayTable *table, GCancellable *cancellable, GError **error);
