/* The steps that a search asks of a device, and what the CPU and the GPU share in doing them.
 *
 * Sort the points by y − m·x for one cut, the base, and merge sort that order for a higher cut. Two
 * points then pass each other exactly when their slope lies between the cuts, and in each merge the
 * points that one passes stand side by side. So the sort counts those slopes, in all and for each
 * point, and can draw any of them by number without visiting the others. */
#pragma once

#include "regression/slopes/exact.h"

typedef enum
{
  SLOPES_DONE,
  SLOPES_SORT,        /* Sorts the rows as they come, and tallies the runs of equal keys. */
  SLOPES_COUNT,       /* Counts the slopes from the base up to the cut. */
  SLOPES_DRAW_PAIRS,  /* Draws from those slopes into one stream. */
  SLOPES_DRAW_POINTS, /* Draws from some points' share of them, into a stream for each. */
  SLOPES_RESIDUALS,   /* Makes y − slope·x the values. */
} SlopesKind;

/* Takes one slope at random from each 2^shift in turn, and so all of them if `shift` is 0. */
typedef struct
{
  uint32_t point, shift;
  uint64_t first, count; /* Where its values go. */
} SlopesStream;

/* Asks for the value of one rank in a range of the values. */
typedef struct
{
  uint64_t first, count, rank;
} SlopesPick;

typedef struct
{
  SlopesKind kind;
  bool rebase; /* The order that the last sort or count left becomes the base first. */
  SlopesCut cut;
  uint64_t seed;
  uint64_t n_values;
  uint32_t n_streams; /* By rising point. */
  uint32_t n_picks;   /* By rising range and rank; two for each stream of a point. */
} SlopesStep;

typedef struct
{
  uint64_t passes;  /* Of a count: two for each slope. */
  uint64_t tied;    /* Of a sort: the pairs within runs, */
  uint64_t ties[2]; /* and the sum of their slopes_weigh_run(), low word first. */
} SlopesTally;

/* A drawn pair, which its slope then replaces. */
typedef union
{
  uint32_t pair[2];
  double value;
} SlopesValue;

/* Marks an item's point as having a stream. */
#define SLOPES_CHOSEN 0x80000000U

typedef struct __attribute__ ((aligned (16)))
{
  SlopesCode key;
  uint32_t point;
  uint32_t passed; /* Points, so far in this sort. */
} SlopesItem;

typedef struct
{
  const double *x, *y;
} SlopesColumns;

ASSAY_SHARED_BODY SlopesPoint
slopes_get_point (SlopesColumns columns, uint32_t point)
{
  const SlopesPoint p = { columns.x[point & ~SLOPES_CHOSEN], columns.y[point & ~SLOPES_CHOSEN] };

  return p;
}

/* Whether the later of two items belongs before the earlier. */
ASSAY_SHARED_BODY bool
slopes_overtakes (const SlopesCut *cut, const SlopesColumns *columns, const SlopesItem *later,
                  const SlopesItem *earlier)
{
  const uint64_t apart = (uint64_t) later->key - (uint64_t) earlier->key + SLOPES_KEY_DOUBT;

  if (__builtin_expect (apart > (uint64_t) 2 * SLOPES_KEY_DOUBT, 1))
    return later->key < earlier->key;
  return slopes_is_lower (cut, slopes_get_point (*columns, later->point),
                          slopes_get_point (*columns, earlier->point));
}

/* What a run of equal values takes from 18 times the variance of Kendall's statistic. */
ASSAY_SHARED_BODY unsigned __int128
slopes_weigh_run (uint64_t length)
{
  const uint64_t ordered_pairs = length * (length - 1);

  return (unsigned __int128) ordered_pairs * (2 * length + 5);
}

/* The number of the slope that is drawn from this stratum. */
ASSAY_SHARED_BODY uint64_t
slopes_choose (uint64_t seed, uint64_t stratum, uint32_t shift)
{
  uint64_t z = (seed + stratum) * 0x9E3779B97F4A7C15U;

  z = (z ^ (z >> 32)) * 0xBF58476D1CE4E5B9U;
  return (stratum << shift) + (z >> 1 >> (63 - shift));
}

/* The index of the first stream whose point is not below this one. */
ASSAY_SHARED_BODY uint32_t
slopes_find_stream (const SlopesStream *streams, uint32_t n, uint32_t point)
{
  uint32_t low = 0;

  while (low < n)
    {
      const uint32_t middle = (low + n) / 2;

      if (streams[middle].point < (point & ~SLOPES_CHOSEN))
        low = middle + 1;
      else
        n = middle;
    }
  return low;
}

/* A point passes `count` partners, and their slopes have the numbers from `seen` in a stream. */
typedef struct
{
  const SlopesItem *partners;
  uint64_t seen;
  uint32_t point, count;
} SlopesPassing;

/* Writes the pairs that the stream takes; or, as one of several lanes, a share of them. */
ASSAY_SHARED_BODY void
slopes_draw (const SlopesStream *stream, uint64_t seed, SlopesPassing passing, uint32_t lane,
             uint32_t lanes, SlopesValue *values)
{
  for (uint64_t stratum = (passing.seen >> stream->shift) + lane;
       stratum < stream->count && stratum << stream->shift < passing.seen + passing.count;
       stratum += lanes)
    {
      const uint64_t at = stream->first + stratum;
      const uint64_t partner =
          slopes_choose (seed + stream->first, stratum, stream->shift) - passing.seen;

      if (partner < passing.count)
        {
          values[at].pair[0] = passing.point;
          values[at].pair[1] = passing.partners[partner].point;
        }
    }
}
