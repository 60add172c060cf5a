/* What cpu.c shares with the code that is compiled for each instruction set. */
#pragma once

#include <string.h>

#include "correlation/answer.h"
#include "correlation/cpu.h"

#define TILE CORRELATION_TILE

/* Finds a value's slot from its leading bits, which rise with it. They name a range of values so
 * short that it seldom holds an edge. */
typedef struct
{
  const double *edges; /* The ruler's. */
  guint16 *slots;      /* The lowest of each range, and HOLDS_EDGE. */
  gint32 first, last;  /* The leading bits of the first range, and the index of the last. */
  guint shift;
} Lookup;

#define HOLDS_EDGE 0x8000

struct CorrelationCpu
{
  const CorrelationTask *task;
  Lookup separation, dz;
  guint16 *triangle_cells; /* [n][n][n], for the bins of three sides. */
  guint32 cube_side;
  gboolean has_avx2;
};

/* One unit, while it is done. */
typedef struct
{
  const CorrelationCpu *cpu;
  const CorrelationTask *task;
  const CorrelationUnit *unit;
  AssayWorker *worker;

  guint64 *counts;
  CorrelationSum *sums; /* Only with weights. */
  gpointer room;        /* For triangles, a Cube. */
} Work;

/* A tile as floats, from its centre: −2a and |a|² for each point a. */
typedef struct
{
  _Alignas(32) float x[TILE], y[TILE], z[TILE], squared[TILE];
  CorrelationTile tile;
  double centre[3];
  float half_widths[3], radius_squared;
} Frame;

/* A bit for each pair between two tiles that is in one bin. */
typedef guint32 Masks[TILE];

/* Triangles. A pass over them adds up an amount: 1 for each, or the product of its weights. */

/* The pairs between two tiles in one bin. */
typedef struct
{
  _Alignas(32) Masks masks;
  CorrelationWeight rows[TILE], columns[TILE]; /* The amount of each point's partners. */
  guint32 filled_rows;
} Layer;

/* The pairs between two tiles. */
typedef struct
{
  CorrelationSlots slots;
  guint32 bins;    /* A bit for each that has pairs. */
  guint32 n_pairs; /* In its layers. */
  Layer *layers; /* For those in order. NULL if the link is whole: all its pairs are in one bin. */
} Link;

/* The links between the tiles at two corners. Sets of tiles at the end are bits, for each tile at
 * the start. */
typedef struct
{
  Link links[TILE][TILE];
  guint32 near[TILE], needed[TILE], whole[TILE];
  guint32 linked[TILE], in_bin[TILE][CORRELATION_MAX_TRIANGLE_BINS];
  guint32 bins[TILE];
} Side;

typedef struct
{
  CorrelationTile tile;
  CorrelationWeight amount, amounts[TILE];
  CorrelationWeight scales[CORRELATION_SCALES]; /* Only when weighing. */
} Corner;

typedef struct
{
  gboolean weighing;
  guint32 n_tiles[3];
  Corner corners[3][TILE];
  Side *sides[3], own_sides[3]; /* Sides between the same tiles are shared. */
  gsize n_layers;
  Layer layers[]; /* Room for every bin of every link, and one to spare. */
} Cube;

gboolean correlation_do_unit_portable (const Work *work, GError **error);
gboolean correlation_do_unit_avx2 (const Work *work, GError **error);

static inline gint32
get_leading_bits (double value, guint shift)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return (gint32) (bits >> 32) >> shift;
}

/* The first range also takes all smaller values, and the last all greater. */
static inline guint32
get_range (const Lookup *self, double value)
{
  const gint32 range = get_leading_bits (value, self->shift) - self->first;

  return MIN (MAX (range, 0), self->last);
}

/* Of a value that is in a bin. */
static inline guint32
look_up (const Lookup *self, guint32 range, const double *value)
{
  guint32 slot = self->slots[range];

  if (G_UNLIKELY (slot & HOLDS_EDGE))
    for (slot -= HOLDS_EDGE; self->edges[slot] <= *value;)
      slot++;
  return slot;
}

/* Indexed by the third side's bin. */
static inline const guint16 *
get_triangle_cells (const Work *work, gsize a, gsize b)
{
  const gsize n = work->task->separation.n;

  return work->cpu->triangle_cells + (a * n + b) * n;
}

static inline void
add_sum (const Work *work, guint32 cell, CorrelationSum sum)
{
  work->sums[cell] = correlation_add (work->sums[cell], sum);
}

static inline void
add_product (const Work *work, guint32 cell, CorrelationWeight a, CorrelationWeight b)
{
  add_sum (work, cell, correlation_widen (correlation_multiply (a, b)));
}

/* 1 << i, in a form that compilers make vectors of. */
#define FOUR_BITS(at) 1U << (at), 2U << (at), 4U << (at), 8U << (at)
static const guint32 single_bits[TILE] = { FOUR_BITS (0),  FOUR_BITS (4),  FOUR_BITS (8),
                                           FOUR_BITS (12), FOUR_BITS (16), FOUR_BITS (20),
                                           FOUR_BITS (24), FOUR_BITS (28) };
