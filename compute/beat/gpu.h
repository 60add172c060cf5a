/* The round of beat_peaks_find() on the GPU. */
#pragma once

#include "beat/peaks.h"
#include "engine/round.h"

/* `round` is complete but for the GPU's part. */
gboolean beat_gpu_run_round (const BeatPeaks *peaks, AssayJob *job, AssayRound round,
                             GError **error);
