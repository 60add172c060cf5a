/* A preview: what shaping makes of a source's table, before any analysis. It never changes. Where
 * a step fails, the tables are the last good ones. */
#pragma once

#include "order.h"
#include "shaping/shaping.h"

typedef struct
{
  AssayOrder *order; /* What was tried. */
  char *message;     /* Why that failed, or NULL. */
  AssayFault fault;

  /* Every row of each input, with the columns that were added. */
  AssayOrder *columns_order;
  AssayTable *columns[ASSAY_ORDER_MAX_INPUTS];
  GStrv column_warnings;

  /* Of the first input: the rows that pass the filter, and those of them that are not excluded. */
  AssayTable *listed, *kept;
  AssayRowSet *excluded; /* Or NULL. */
  GStrv cut_warnings;
} AssayPreview;

/* Starts from the inputs as they are, or from `earlier`, whose columns are not made again if only
 * the cut differs. With no `earlier`, nothing is computed, and `order` must shape nothing. */
AssayPreview *assay_preview_new (const AssayOrder *order, const AssayPreview *earlier,
                                 AssayJob *job);
AssayPreview *assay_preview_ref (const AssayPreview *self);
void assay_preview_unref (AssayPreview *self);

/* Those of reading the first input, then those of shaping. */
GStrv assay_preview_dup_warnings (const AssayPreview *self);

/* Whether they have the same preview. */
gboolean assay_orders_shape_alike (const AssayOrder *a, const AssayOrder *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayPreview, assay_preview_unref)
