#include "figure/tracks.h"

#include <math.h>

#define PANEL_GAP 14
#define STRIP_GAP 6
#define SMALLEST_PANEL 16

static double
gap_before (const AssayTracks *self, guint i)
{
  if (i == 0)
    return 0;
  return self->tracks[i].has_strip || self->tracks[i - 1].has_strip ? STRIP_GAP : PANEL_GAP;
}

double
assay_tracks_share_out (AssayTracks *self, double length, double strip_size, double largest)
{
  guint n_main = 0;

  for (guint i = 0; i < self->n; i++)
    {
      AssayTrack *track = &self->tracks[i];

      track->size = track->has_strip ? strip_size : 0;
      length -= gap_before (self, i) + track->before + track->size + track->after;
      n_main += track->has_main;
    }

  const double size = floor (MAX (MIN (length / MAX (n_main, 1), largest), SMALLEST_PANEL));

  for (guint i = 0; i < self->n; i++)
    if (self->tracks[i].has_main)
      self->tracks[i].size = size;
  return size;
}

double
assay_tracks_line_up (AssayTracks *self, double start)
{
  for (guint i = 0; i < self->n; i++)
    {
      AssayTrack *track = &self->tracks[i];

      track->start = start + gap_before (self, i) + track->before;
      start = track->start + track->size + track->after;
    }
  return start;
}
