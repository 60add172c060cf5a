/* The spectrogram of one sweep, in dB, computed afresh for each region that is looked at. A pixel
 * shows the highest power of its cells. Where it spans many windows, a few that are evenly spread
 * stand for all, so a picture's cost follows its size and not the sweep's length. */
#pragma once

#include "beat/peaks.h"
#include "engine/raster.h"

/* The median power in a few of the first `windows` windows, which is about that of the noise. */
gboolean beat_estimate_noise (const BeatSignal *signal, gsize windows, AssayJob *job, double *power,
                              GError **error);

/* `positions` says where each of the sweep's windows stands along the x axis; it is in memory, and
 * strictly rising or falling, in any steps. The y axis counts in `hertz_per_unit`. `info` gives the
 * colour bar. */
AssayRaster *beat_raster_new (AssayRasterInfo info, const AssayJob *job, const BeatSignal *signal,
                              const BeatSweep *sweep, const AssayColumn *positions,
                              double hertz_per_unit);
