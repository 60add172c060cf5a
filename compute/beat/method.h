/* What is asked of each window. */
#pragma once

#include <glib.h>

#include "beat/transform.h"

typedef struct
{
  guint window; /* W, from 2 to BEAT_MAX_WINDOW. */
  guint bins;   /* F, from W to BEAT_MAX_BINS. */
  double rate;  /* fs */
  gboolean hann, detrend, refine;
} BeatMethod;
