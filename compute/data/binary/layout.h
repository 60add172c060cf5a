/* Where a binary file keeps its columns. A reader only describes that; the columns are then loaded
 * on all threads or, if they would crowd the memory, left in the file and read on request. */
#pragma once

#include "data/binary/element.h"
#include "data/binary/slab.h"
#include "data/reading.h"

typedef struct AssayLayout AssayLayout;

AssayLayout *assay_layout_new (gsize rows);
void assay_layout_unref (AssayLayout *self);

/* Takes over `slab`, in which the fields added after it lie. */
void assay_layout_add_slab (AssayLayout *self, AssaySlab *slab);

/* Adds `count` elements that follow each other from `offset` in the row. Several are named NAME_1,
 * NAME_2 and so on. An empty name gives colN. */
gboolean assay_layout_add_field (AssayLayout *self, const char *name, const char *unit,
                                 gsize offset, guint64 count, const AssayElement *element,
                                 GError **error);

/* As a field of pairs, named NAME_re and NAME_im, or just re and im. `part` is half a pair. */
gboolean assay_layout_add_complex (AssayLayout *self, const char *name, const char *unit,
                                   gsize offset, guint64 count, const AssayElement *part,
                                   GError **error);

/* Adds text that the reader has in memory. Takes over `cells`, which point into the chunk. */
void assay_layout_add_texts (AssayLayout *self, const char *name, const char **cells);
GStringChunk *assay_layout_new_chunk (AssayLayout *self);

/* Makes the columns of reading->table. */
gboolean assay_layout_read (AssayLayout *self, AssayReading *reading, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayLayout, assay_layout_unref)
