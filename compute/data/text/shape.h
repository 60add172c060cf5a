/* The shape of a table: how wide it is, and which columns hold values. */
#pragma once

#include "data/text/head.h"

typedef struct
{
  guint width;
  guint reach; /* The fields that a record needs, to fit. */
  guint8 *is_value_column;
  guint n_value_columns;
} AssayTableShape;

/* What one record holds. */
typedef struct
{
  guint fields;
  guint filled_to; /* The last field that is not empty, from 1. */
  guint fullness;  /* The filled fields after the first. */
  guint values, words;
  guint column_values, column_words; /* Those in the value columns. */
  gboolean fits;
} AssayCensus;

/* `width` is that of a grid, or 0 to find it. The head has at least one record. */
gboolean assay_shape_init (AssayTableShape *self, const AssayDialect *dialect,
                           const AssayHead *head, guint width, GError **error);
void assay_shape_clear (AssayTableShape *self);

/* Adds columns that are not value columns, if there are fewer than `width`. */
gboolean assay_shape_widen (AssayTableShape *self, guint width, GError **error);

/* `shape` may be NULL, for the counts that need none. The record is taken to start at column
 * `first`, from 0. */
AssayCensus assay_take_census (const AssayDialect *dialect, const AssayTableShape *shape,
                               AssaySpan text, guint first);
