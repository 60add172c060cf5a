/* The header of a .npy file: a Python dictionary that gives the array's type, order and shape. */
#pragma once

#include <glib.h>

/* A field of a structured array, or the one nameless field of a plain array. */
typedef struct
{
  char *name;
  char *type;   /* "<f8" */
  double count; /* Of a subarray's items; a double, so that no product overflows. */
} AssayNpyField;

typedef struct
{
  GArray *fields;
  gboolean structured;
  gboolean fortran_order;
  guint dimensions;
  double rows, columns; /* The first dimension, and the product of the others. */
} AssayNpyHeader;

/* `text` is UTF-8. */
gboolean assay_npy_header_parse (AssayNpyHeader *self, const char *text, GError **error);
void assay_npy_header_clear (AssayNpyHeader *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AssayNpyHeader, assay_npy_header_clear)
