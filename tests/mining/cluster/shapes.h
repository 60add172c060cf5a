/* Tables that are hard on clustering, each in its own way. */
#pragma once

#include "mining/rows.h"

typedef enum
{
  SHAPE_BLOBS,     /* Overlapping, so that rows change cluster for long. */
  SHAPE_OFFSET,    /* The same around 1.7e9. */
  SHAPE_OUTLIERS,  /* A few rows are up to 1e60 away. */
  SHAPE_TIES,      /* Small whole numbers. */
  SHAPE_FAR_APART, /* Fine structure in groups 1e9 apart. */
  SHAPE_TINY,      /* Columns around 1e-150 and less, whose squares underflow. */
  SHAPE_GAPS,      /* With missing cells and a constant column. */
  N_SHAPES
} Shape;

/* Columns, made on the job's threads. A `streamed` one makes its cells when they are read. */
GPtrArray *make_shape (AssayJob *job, Shape shape, gsize n, guint d, guint groups,
                       gboolean streamed);

MiningRows *make_rows (AssayJob *job, const GPtrArray *columns, gboolean scale);
