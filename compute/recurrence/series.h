/* A series: some columns of a table, prepared for embedding. */
#pragma once

#include "engine/option.h"

/* Keeps every count of a tile and of a picture within 32 bits. */
#define RECURRENCE_MAX_ROWS 50000000

typedef enum
{
  RECURRENCE_AS_IS,
  RECURRENCE_ZSCORE,
  RECURRENCE_RANGE,
} RecurrenceNormalization;

typedef struct
{
  gsize season;    /* Rows in the cycle to subtract; 0 for none. */
  AssayRange rows; /* Of the file; zeros for all. */
  RecurrenceNormalization normalization;

  /* If not NULL, the cycle to subtract is the year's, by these times. */
  const AssayColumn *calendar;
} RecurrencePreparation;

/* Immutable once prepared, and reference-counted, since a figure keeps it for zooming. */
typedef struct
{
  double *values; /* Row after row; NaN is missing. */
  gsize rows;
  guint columns;
  gsize start;     /* Among the rows of its columns, from 0. */
  gsize first_row; /* In the file, from 1. */
} RecurrenceSeries;

RecurrenceSeries *recurrence_series_prepare (const AssayColumns *columns,
                                             const RecurrencePreparation *preparation,
                                             GError **error);

/* Of the same size, with zeros to fill in. */
RecurrenceSeries *recurrence_series_new_like (const RecurrenceSeries *other, GError **error);
RecurrenceSeries *recurrence_series_ref (const RecurrenceSeries *self);
void recurrence_series_unref (RecurrenceSeries *self);

/* Of the values present. */
typedef struct
{
  gsize count;
  double min, max, mean, deviation;
} RecurrenceStatistics;

RecurrenceStatistics recurrence_statistics (const double *values, gsize rows, gsize stride);

/* A copy of the first `rows` rows of one column. */
double *recurrence_series_dup_column (const RecurrenceSeries *self, guint column, gsize rows,
                                      GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RecurrenceSeries, recurrence_series_unref)
