/* The columns or the rows of a figure's grid. Each keeps margins for what stands around its panels,
 * and the rest is shared out. */
#pragma once

#include <glib.h>

typedef struct
{
  double before, after; /* The margins: left and right, or above and below. */
  double start, size;
  gboolean has_main, has_strip;
} AssayTrack;

typedef struct
{
  AssayTrack *tracks;
  guint n;
} AssayTracks;

/* Fits the tracks into `length`, and returns the size of the main ones. */
double assay_tracks_share_out (AssayTracks *self, double length, double strip_size, double largest);

/* Lines the tracks up from `start`, and returns where they end. */
double assay_tracks_line_up (AssayTracks *self, double start);
