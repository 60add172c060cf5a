/* What a sample says about a rank. */
#pragma once

#include <glib.h>
#include <math.h>

/* Ranks in a sample. They may lie outside it, and then give no bound on that side. */
typedef struct
{
  gint64 first, last;
} SlopesSpan;

/* Where the value of `rank` among `total` falls among `drawn` of them, to so many deviations. */
static inline SlopesSpan
slopes_get_span (guint64 rank, guint64 total, guint64 drawn, double deviations)
{
  const double share = ((double) rank + 0.5) / (double) total;
  const double centre = MIN (share * (double) drawn, (double) drawn - 0.5);
  const double margin = deviations * (sqrt (centre * MAX (1 - share, 0)) + 0.5);

  if (drawn == total)
    return (SlopesSpan){ (gint64) rank, (gint64) rank };
  return (SlopesSpan){ (gint64) floor (centre - margin), (gint64) floor (centre + margin) };
}

/* The least shift at which a stream takes no more than `most` of `total` slopes. */
static inline guint32
slopes_get_shift (guint64 total, guint64 most)
{
  guint32 shift = 0;

  while (total >> shift > most)
    shift++;
  return shift;
}
