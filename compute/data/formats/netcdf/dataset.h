/* An open netCDF file and its variables. */
#pragma once

#include "data/reading.h"

typedef struct AssayDataset AssayDataset;

typedef struct
{
  const AssayDataset *dataset;
  char *name; /* With its groups: "forecast/air". */
  int group, id;
  int type;     /* An nc_type. */
  int rank;     /* The length of a string is not counted as a dimension. */
  int row_axis; /* The first dimension's id. */
  gsize rows;
  double width; /* The product of the other dimensions. */
  gsize item_size;
  GArray *shape; /* Of size_t: all its dimensions. */
} AssayVariable;

/* The library is not thread-safe: hold the lock for every call into it, and into this file. */
void assay_netcdf_lock (void);
void assay_netcdf_unlock (void);

AssayDataset *assay_dataset_open (AssayFile *file, GError **error);

/* These two are called without the lock. */
AssayDataset *assay_dataset_ref (AssayDataset *self);
void assay_dataset_unref (AssayDataset *self);

/* Those that have a dimension, and hold numbers or text. */
const AssayVariable *assay_dataset_get_variables (const AssayDataset *self, guint *n);

/* Whole rows as they are stored, in this machine's byte order. */
gboolean assay_variable_read (const AssayVariable *self, gsize first, gsize rows, void *items,
                              GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayDataset, assay_dataset_unref)
