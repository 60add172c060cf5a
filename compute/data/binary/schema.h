/* Where a binary file keeps its columns. A reader only describes that; the columns are then loaded
 * on all threads or, if they would crowd the memory, left in the file and read on request. */
#pragma once

#include "data/binary/element.h"
#include "data/binary/slab.h"
#include "data/reading.h"

typedef struct AssaySchema AssaySchema;

AssaySchema *assay_schema_new (gsize rows);
void assay_schema_unref (AssaySchema *self);

/* Takes over `slab`, in which the fields added after it lie. */
void assay_schema_add_slab (AssaySchema *self, AssaySlab *slab);

/* Adds `count` elements that follow each other from `offset` in the row. Several are named NAME_1,
 * NAME_2 and so on. An empty name gives colN. */
gboolean assay_schema_add_field (AssaySchema *self, const char *name, const char *unit,
                                 gsize offset, guint64 count, const AssayElement *element,
                                 GError **error);

/* As a field of pairs, named NAME_re and NAME_im, or just re and im. `part` is half a pair. */
gboolean assay_schema_add_complex (AssaySchema *self, const char *name, const char *unit,
                                   gsize offset, guint64 count, const AssayElement *part,
                                   GError **error);

/* Adds text that the reader has in memory. Takes over `cells`, which point into the chunk. */
void assay_schema_add_texts (AssaySchema *self, const char *name, const char **cells);
GStringChunk *assay_schema_new_chunk (AssaySchema *self);

/* Makes the columns of reading->table. */
gboolean assay_schema_read (AssaySchema *self, AssayReading *reading, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssaySchema, assay_schema_unref)
