/* A raster: a grid of cells, possibly far too many to store. It is asked for the values of a region
 * at a size in pixels, which is how zooming recomputes detail. Cells are equally wide on the page,
 * so on a log axis their edges rise by a constant factor. */
#pragma once

#include "engine/job.h"

typedef struct AssayRaster AssayRaster;

typedef enum
{
  ASSAY_PALETTE_INK,        /* From the background to the foreground; low values are lifted. */
  ASSAY_PALETTE_SEQUENTIAL, /* Perceptually even colours. */
  ASSAY_PALETTE_DIVERGING,  /* Blue below 0 and red above. The bar is widened to centre on 0. */
} AssayPalette;

typedef struct
{
  gsize columns, rows;
  double x_min, x_max, y_min, y_max; /* The outer edges, on the panel's axes. */
  gsize first_column, first_row;     /* What the pointer's read-out calls cell (0, 0). */
  const char *label;                 /* Of the values, for the colour bar. */
  double low, high;                  /* The ends of the colour bar. */
  AssayPalette palette;
  gboolean blank_gaps; /* NaN is left empty, rather than marked as missing. */
} AssayRasterInfo;

/* Whole cells, counted from the lower left, and the pixels to fit them into. There are never more
 * pixels than cells along a side: enlarging is the renderer's job. */
typedef struct
{
  gsize column, row, columns, rows;
  guint width, height;
} AssayRegion;

/* Fills width × height values, bottom row first; NaN is a gap. Called on any thread, and on several
 * at once. */
typedef gboolean (*AssayRasterFunc) (gconstpointer data, const AssayRegion *region, float *values,
                                     AssayJob *job, GError **error);

/* Takes over `data`. Regions are computed on the devices that `job` uses. */
AssayRaster *assay_raster_new (const AssayRasterInfo *info, const AssayJob *job,
                               AssayRasterFunc render, gpointer data, GDestroyNotify free_data);

/* Copies columns × rows values, row after row from that at `y_min`; NaN is left blank. If `low`
 * equals `high`, the colour bar spans the values. */
AssayRaster *assay_raster_new_matrix (const AssayRasterInfo *info, const AssayJob *job,
                                      const double *values);

AssayRaster *assay_raster_ref (const AssayRaster *self);
void assay_raster_unref (AssayRaster *self);

const AssayRasterInfo *assay_raster_get_info (const AssayRaster *self);

/* May take seconds, so never call it on the main thread. */
gboolean assay_raster_render (const AssayRaster *self, const AssayRegion *region, float *values,
                              GCancellable *cancellable, GError **error);

/* Waits for the renderings in progress. */
void assay_raster_drain (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayRaster, assay_raster_unref)
