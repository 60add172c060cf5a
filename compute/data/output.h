/* Writing files. A file appears whole or not at all, and a failure leaves an old one unharmed. */
#pragma once

#include <gio/gio.h>
#include <stdio.h>

#include "data/table.h"

/* Writes the content. Errors of the stream itself need no check here. */
typedef gboolean (*AssayWriteFunc) (FILE *stream, gconstpointer data, GError **error);

/* Writes beside `path`, then renames. The error names the file. */
gboolean assay_write_file (const char *path, AssayWriteFunc write, gconstpointer data,
                           GError **error);

/* CSV that a spreadsheet, R and pandas open, and that reads back here to the same doubles. */
gboolean assay_table_write_csv (const AssayTable *table, const char *path,
                                GCancellable *cancellable, GError **error);

/* The same in memory, with a zero byte after its end. */
GBytes *assay_table_make_csv (const AssayTable *table, GCancellable *cancellable, GError **error);
