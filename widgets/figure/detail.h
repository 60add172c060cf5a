/* A layer reduced to what one view of it needs: its samples when few are in view, else a picture
 * with one pixel for each of the device's. A detail is immutable, is made on any thread, and can
 * be drawn, stretched, into other views while their own is being made. */
#pragma once

#include "data/row-set.h"
#include "figure/projection.h"
#include "figure/samples.h"
#include "figure/theme.h"

/* With at most this many rows, a layer is always drawn from its samples, and reduced in no time. */
#define ASSAY_FEW_SAMPLES 2000

/* Of selected rows, in every figure and table. No series has it. */
#define ASSAY_SELECTION_COLOUR 0xee1289

/* What a detail is made for. */
typedef struct
{
  AssayProjection projection;
  const AssayTheme *theme;
  double scale; /* Device pixels for each logical one. */

  /* Borrowed while the detail is made, and no part of comparing requests. May be NULL. */
  const AssayRowSet *selection;
} AssayDetailRequest;

typedef struct
{
  AssayInterval x, y; /* What it covers. */
  int width, height;
  guint32 *pixels; /* As in CAIRO_FORMAT_ARGB32, top row first; NULL for no picture. */
} AssayPicture;

typedef struct AssayDetail AssayDetail;

struct AssayDetail
{
  AssayDetailRequest request;
  AssayPicture picture;

  /* Of AssaySample, in row order. Beside a picture, just enough for the pointer to find one. */
  GArray *samples;

  /* Beside a picture of points instead: for each pixel, bottom row first, 1 more than the index of
   * its first row, or 0. */
  gsize *firsts;

  AssayDetail *selected; /* The selected rows alone, as points; or NULL. */

  /* A raster's cells, and a value for each pixel, bottom row first. */
  AssayRegion region;
  float *values;
};

AssayDetail *assay_detail_new (const AssayLayer *layer, const AssayDetailRequest *request,
                               GCancellable *cancellable, GError **error);
AssayDetail *assay_detail_ref (AssayDetail *self);
void assay_detail_unref (AssayDetail *self);

/* Samples among which are those within `reach` pixels of a place. */
GArray *assay_detail_dup_samples_near (const AssayDetail *self, const AssayLayer *layer,
                                       AssayPoint measures, int reach);

gboolean assay_detail_request_equal (const AssayDetailRequest *a, const AssayDetailRequest *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayDetail, assay_detail_unref)
