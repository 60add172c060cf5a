/* A tile is the unit of work: a rectangle of the plot that needs nothing from its neighbours. It
 * counts the lines that lie wholly inside it, and reports the runs that touch its edges for the
 * merge to join. The C and the CUDA code share this header.
 *
 * Cell (i, j) compares vector i of the x side with vector j of the y side. A column has fixed i, a
 * row fixed j, and a diagonal a fixed lag j - i. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/shared.h"

#define RECURRENCE_GRAIN 128

typedef enum
{
  RECURRENCE_EUCLIDEAN,
  RECURRENCE_MAXIMUM,
  RECURRENCE_MANHATTAN,
} RecurrenceNorm;

typedef struct
{
  uint32_t columns, dimension, delay;
  RecurrenceNorm norm;
} RecurrenceEmbedding;

typedef enum
{
  RECURRENCE_VECTOR_PLAIN,
  RECURRENCE_VECTOR_WILD, /* Too far out for the float filter. */
  RECURRENCE_VECTOR_MISSING,
} RecurrenceVector;

/* The vectors along one side, from the tile's first. */
typedef struct
{
  const double *values; /* Row after row. */
  const uint8_t *kinds; /* A RecurrenceVector each. */
} RecurrenceSide;

/* Compares each cell's measure with the interval from `low` to `high`. With components taken as
 * (float) ((value - centre) * scale), the float measure less `offset` is at most -2 only if the
 * exact one is below `low`, and at least 2 only if it is above `high`. So the top two bits of that
 * float say which side a cell is on and whether that is certain. space.c has the proof. */
typedef struct
{
  RecurrenceSide x, y;
  const double *centres;
  double scale;
  float offset;
  double unit;      /* For the filter of products.h; 0 if that cannot be used. */
  double low, high; /* When counting, both are the greatest measure that recurs. */
} RecurrenceTest;

typedef struct
{
  uint32_t width, height;
  int32_t lag;   /* Of its cell (0, 0). */
  bool mirrored; /* It also stands for its mirror image, whose columns are its rows. */
  bool has_gaps;
  uint32_t bin_shift;      /* In a search, a key falls into bin (key - low) >> bin_shift. */
  RecurrenceTest tests[2]; /* A joint plot's cells must pass both. */
} RecurrenceTile;

/* Runs. */

typedef enum
{
  RECURRENCE_WHITE,
  RECURRENCE_BLACK,
  RECURRENCE_GAP, /* Missing cells, or the plot's border. */
} RecurrenceColour;

/* From the highest bit down: its length, the colour at the end that is already known, and its own.
 */
typedef uint32_t RecurrenceRun;

/* Where a line enters and leaves a tile. If it is one run throughout, `tail` is 0. */
typedef struct
{
  RecurrenceRun head, tail;
} RecurrenceEnds;

typedef struct
{
  RecurrenceEnds ends;
  uint32_t points, cells; /* Its 1s, and its cells that are not missing. */
} RecurrenceDiagonal;

typedef enum
{
  RECURRENCE_WHITE_LINES, /* These two are also the colours of their runs. */
  RECURRENCE_VERTICAL_LINES,
  RECURRENCE_DIAGONAL_LINES,
  RECURRENCE_N_LINE_KINDS,
} RecurrenceLines;

/* One bin of a search for a rank. Keys are the bits of a measure, which sort as it does. */
typedef struct
{
  unsigned long long count;
  unsigned long long not_least, greatest; /* The least is inverted, so that empty is all zeros. */
} RecurrenceBin;

/* What all tiles of a round have in common. */
typedef struct
{
  RecurrenceEmbedding embedding;
  uint32_t n_tests;
  uint32_t width, height; /* Of the largest tile, rounded up to a multiple of the grain. */

  uint32_t theiler; /* Diagonals with a smaller |lag| have no lines. */
  uint32_t band;    /* Cells with a smaller |lag| read as 0 elsewhere too. */
  bool inner;       /* A white line needs a recurrence at both ends. */

  /* What is wanted: lines, a picture or both; or else `bins` for a search. */
  bool lines, picture;
  uint32_t shift_x, shift_y; /* A pixel of the picture is 2^shift cells long. */
  uint32_t bins;

  /* Where each part of a tile's partial result starts, in bytes. */
  size_t histograms_at; /* uint32_t [RECURRENCE_N_LINE_KINDS][longest + 1] */
  size_t columns_at;    /* RecurrenceEnds [width] */
  size_t rows_at;       /* RecurrenceEnds [height] */
  size_t diagonals_at;  /* RecurrenceDiagonal [width + height], at width + j - i */
  size_t picture_at;    /* uint32_t [picture_height][picture_width] */
  size_t bins_at;       /* RecurrenceBin [1 + bins]; the first counts the cells below the rest. */
  size_t partial_size;
  uint32_t longest, picture_width, picture_height;
} RecurrenceTask;

ASSAY_SHARED uint32_t
recurrence_components (const RecurrenceEmbedding *embedding)
{
  return embedding->columns * embedding->dimension;
}

ASSAY_SHARED double
recurrence_add_component (RecurrenceNorm norm, double measure, double difference)
{
  const double e = fabs (difference);

  if (norm == RECURRENCE_MAXIMUM)
    return e > measure ? e : measure;
  return measure + (norm == RECURRENCE_EUCLIDEAN ? e * e : e);
}

/* The distance as defined, but for the Euclidean root, which is monotonic and so can wait. */
ASSAY_SHARED double
recurrence_measure (const RecurrenceEmbedding *embedding, const double *x, const double *y)
{
  const size_t stride = (size_t) embedding->delay * embedding->columns;
  double measure = 0;

  /* Apart, so that a GPU can have several loads under way. */
  if (embedding->columns == 1)
    {
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
      for (uint32_t m = 0; m < embedding->dimension; m++, x += stride, y += stride)
        measure = recurrence_add_component (embedding->norm, measure, *x - *y);
      return measure;
    }

#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (uint32_t m = 0; m < embedding->dimension; m++, x += stride, y += stride)
    for (uint32_t c = 0; c < embedding->columns; c++)
      measure = recurrence_add_component (embedding->norm, measure, x[c] - y[c]);
  return measure;
}

ASSAY_SHARED double
recurrence_test_measure (const RecurrenceEmbedding *embedding, const RecurrenceTest *test,
                         uint32_t i, uint32_t j)
{
  return recurrence_measure (embedding, test->x.values + (size_t) i * embedding->columns,
                             test->y.values + (size_t) j * embedding->columns);
}

/* Component (m, c) of a vector, less its centre. */
ASSAY_SHARED double
recurrence_test_deviation (const RecurrenceEmbedding *embedding, const RecurrenceTest *test,
                           const RecurrenceSide *side, uint32_t vector, uint32_t m, uint32_t c)
{
  return side->values[(vector + (size_t) m * embedding->delay) * embedding->columns + c]
         - test->centres[c];
}

/* That of a plain vector, as the filter takes it. */
ASSAY_SHARED float
recurrence_test_component (const RecurrenceEmbedding *embedding, const RecurrenceTest *test,
                           const RecurrenceSide *side, uint32_t vector, uint32_t m, uint32_t c)
{
  const double deviation = recurrence_test_deviation (embedding, test, side, vector, m, c);

  return test->scale > 0 ? (float) (deviation * test->scale) : 0;
}

ASSAY_SHARED RecurrenceRun
recurrence_run (uint32_t length, uint32_t colour, uint32_t neighbour)
{
  return length << 4 | neighbour << 2 | colour;
}

ASSAY_SHARED uint32_t
recurrence_run_length (RecurrenceRun run)
{
  return run >> 4;
}

ASSAY_SHARED uint32_t
recurrence_run_colour (RecurrenceRun run)
{
  return run & 3;
}

ASSAY_SHARED uint32_t
recurrence_run_neighbour (RecurrenceRun run)
{
  return run >> 2 & 3;
}

/* Whether a finished run of a column is a line. */
ASSAY_SHARED uint32_t
recurrence_is_line (uint32_t colour, uint32_t before, uint32_t after, uint32_t inner)
{
  /* Black is the only odd colour. Bits alone, so that a loop over runs can be vectorised. */
  return (colour | (~colour >> 1 & (~inner | (before & after)))) & 1;
}

ASSAY_SHARED uint64_t
recurrence_key (double measure)
{
  const union
  {
    double measure;
    uint64_t key;
  } both = { measure };

  return both.key;
}
