/* A table as text, in each format that Assay writes. Numbers never follow the locale. */
#pragma once

#include "data/output.h"

typedef enum
{
  ASSAY_TABLE_CSV,
  ASSAY_TABLE_TSV,
  ASSAY_TABLE_LATEX, /* With the rules of booktabs, and numbers rounded for reading. */
} AssayTableFormat;

#define ASSAY_MOST_LATEX_ROWS 10000

/* CSV and TSV begin with this, unless they are ASCII. */
#define ASSAY_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* "csv", "tsv" or "tex". */
const char *assay_table_format_get_suffix (AssayTableFormat format);

/* Fails if the table is too long for the format. */
gboolean assay_table_check_format (const AssayTable *table, AssayTableFormat format,
                                   GError **error);

/* For a file that several processes write: a run of its rows, as CSV or TSV. The first run
 * `has_head`, and must know whether all of them are ASCII. */
gboolean assay_table_write_part (const AssayTable *table, FILE *stream, AssayTableFormat format,
                                 gboolean has_head, gboolean whole_is_ascii,
                                 GCancellable *cancellable, GError **error);
gboolean assay_table_is_ascii (const AssayTable *table);

/* Writes the file whole or not at all. */
gboolean assay_table_write (const AssayTable *table, const char *path, AssayTableFormat format,
                            GCancellable *cancellable, GError **error);

/* Leaves the publishing to the caller. `threads` may be 0 for all. */
gboolean assay_table_write_pending (const AssayTable *table, AssayPendingFile *file,
                                    AssayTableFormat format, guint threads,
                                    GCancellable *cancellable, GError **error);

/* The text in memory, with a zero byte after its end. */
GBytes *assay_table_make_text (const AssayTable *table, AssayTableFormat format,
                               GCancellable *cancellable, GError **error);
