/* Reading a layer's rows. */
#pragma once

#include <gio/gio.h>

#include "engine/figure.h"
#include "figure/projection.h"

typedef struct
{
  double x, y;
  double y_high;  /* Equal to y in layers that have none. */
  gsize index;    /* In the layer's columns. */
  double x_high;  /* Equal to x in layers that have none. */
  guint category; /* From 1, or 0 for none. */
  float weight;
} AssaySample;

static inline guint
assay_category_from_cell (double cell)
{
  return cell >= 1 && cell <= G_MAXINT ? (guint) cell : 0;
}

static inline float
assay_weight_from_cell (double cell)
{
  return cell > 0 ? (float) MIN (cell, 1) : 0;
}

static inline AssayPoint
assay_sample_place (const AssaySample *sample, const AssayProjection *projection)
{
  return assay_project (projection, sample->x, sample->y);
}

/* The one place that stands for a sample, for its label and for the pointer. */
AssayPoint assay_sample_anchor (const AssaySample *sample, const AssayLayer *layer,
                                const AssayProjection *projection);

/* What a bar, an error bar or a box covers. FALSE if it has no place. */
gboolean assay_sample_span (const AssaySample *sample, const AssayLayer *layer,
                            const AssayProjection *projection, AssayInterval *across,
                            AssayInterval *down);

typedef void (*AssaySamplesFunc) (gpointer data, const AssaySample *samples, gsize n);

/* 0 for marks and rasters. */
gsize assay_layer_count_samples (const AssayLayer *layer);

static inline gboolean
assay_layer_has_rows (const AssayLayer *layer)
{
  return layer->rows != NULL && assay_layer_count_samples (layer) > 0;
}

gboolean assay_layer_read (const AssayLayer *layer, gsize first, gsize n, AssaySample *samples,
                           GError **error);

/* Hands all rows to `func`, in order, a block at a time. */
gboolean assay_layer_scan (const AssayLayer *layer, AssaySamplesFunc func, gpointer data,
                           GCancellable *cancellable, GError **error);
