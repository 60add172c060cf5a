/* One tile on a CPU thread. `narrow` code has 32-bit lanes, and serves 8-bit images;
 * `wide` code has lanes of doubles, in which any sum is exact. */
#pragma once

#include "engine/round.h"
#include "median/plan.h"

/* Whole vectors are read and written past the ends of rows, by less than this many bytes. */
#define MEDIAN_SLACK 256

typedef struct
{
  const MedianPlan *plan;
  AssayWorker *worker;
  MedianRect rect;
  gsize pixel_bytes;

  /* The source with a margin of R, borders filled in. */
  guchar *padded;
  gsize padded_stride; /* In bytes. */

  guchar *target; /* Its first pixel in the whole image. */
  gsize target_stride;

  /* Arrays for the lanes. Each row has `stride` items, and there is one for each padded row. */
  gsize stride;
  gpointer planes[4]; /* A component each, with 2R more columns on either side. */
  gpointer least;     /* For each window, the least sum so far. */
  gpointer winners;   /* Where the pixel with that sum stands, from the window's centre. */
  guchar *impulses;   /* Flags, by pixel. */
  guchar *wanted;     /* Flags, by vector of padded pixels: in the window of some impulse. */
  gpointer table;     /* One summed-area table for each lane. */
  guchar *shifted;    /* As `padded`, in signed numbers. */

  guint64 n_impulses;
  gboolean overflowed; /* The tile must be done again in wide lanes. */
} MedianTile;

typedef gboolean (*MedianTileFunc) (MedianTile *tile, GError **error);

gboolean median_narrow_portable (MedianTile *tile, GError **error);
gboolean median_narrow_avx2 (MedianTile *tile, GError **error);
gboolean median_wide_portable (MedianTile *tile, GError **error);
gboolean median_wide_avx2 (MedianTile *tile, GError **error);
