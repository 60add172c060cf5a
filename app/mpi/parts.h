/* A part: one rank's rows of a table that has a row for each of the input's. */
#pragma once

#include "data/output-table.h"
#include "draft.h"

typedef struct
{
  char *name;
  AssayTable *table;
  gsize first, whole_rows;
} Part;

/* Every rank calls each of these. */
Part *part_new (AssayRanks *ranks, const char *name, const AssayTable *table, GError **error);
void part_free (Part *self);

/* The table with the rows of all ranks. */
AssayTable *part_gather (const Part *self, AssayRanks *ranks, GError **error);

/* These errors do not name the file. The text is what assay_table_write() gives for the whole. */
gboolean part_write_text (const Part *self, const Draft *draft, AssayTableFormat format,
                          GCancellable *cancellable, GError **error);
gboolean part_write_npy (const Part *self, const Draft *draft, GCancellable *cancellable,
                         GError **error);
gboolean part_write_netcdf (const Part *self, const Draft *draft, GCancellable *cancellable,
                            GError **error);

/* For the writers. The binary formats hold the columns that are not text. */
GPtrArray *part_list_numbers (const Part *self);

/* Cells as 8 bytes each: integers for counts, of which a missing one is -1, else doubles. */
gboolean part_read_words (const AssayColumn *column, gsize first, gsize rows, gpointer words,
                          GError **error);
