/* A plot as rasters to look at. */
#pragma once

#include "engine/raster.h"
#include "recurrence/plot.h"

/* Lines, and an overview of the plot that costs little more in the same pass. */
RecurrenceWanted recurrence_want_overview (const RecurrenceShape *shape);

/* The share of recurrences in each pixel: from the overview, which it takes from `counts`, or, when
 * zoomed beyond that, from just the cells in view. `info` need not have its colours. */
AssayRaster *recurrence_density_raster_new (AssayRasterInfo info, const AssayJob *job,
                                            const RecurrenceShape *shape,
                                            const RecurrencePlot *plot, RecurrenceCounts *counts);

/* The distances themselves. A pixel of more than 2 × 2 cells shows the mean of four of them. */
AssayRaster *recurrence_distance_raster_new (AssayRasterInfo info, const AssayJob *job,
                                             const RecurrenceSpace *space);
