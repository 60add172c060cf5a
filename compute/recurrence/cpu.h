/* A tile on the CPU. Its cells become bits, 64 rows to a word with the lowest j in the lowest bit,
 * and the lines are then read off those. */
#pragma once

#include "base/simd.h"
#include "engine/devices.h"
#include "recurrence/tile.h"

/* Its bits stay in the processor's cache, and a position in it fits 16 bits. */
#define RECURRENCE_CPU_LARGEST_SIDE 4096

typedef struct
{
  const RecurrenceTask *task;
  const RecurrenceTile *tile;
  AssaySimd simd;
  char *partial;

  uint64_t *bits;                  /* [height / 64][width] */
  uint64_t *present_x, *present_y; /* A bit for each vector. */
  uint64_t *lines;                 /* [64][longest / 64], for the lines being read. */
  uint16_t *changes;               /* [longest + 64], where one line changes colour. */
} RecurrenceCpuTile;

/* Applies the float filter to 64 rows of `n` columns. `x` is [n][components] and `y`, aligned, is
 * [components][64]. `below` means something only where `doubtful` is clear. */
void recurrence_cpu_classify (AssaySimd simd, const RecurrenceEmbedding *embedding, float offset,
                              const float *x, const float *y, uint32_t n, uint64_t *below,
                              uint64_t *doubtful);

void recurrence_cpu_scan_diagonals (const RecurrenceCpuTile *self);

/* The columns and, if the tile is mirrored, the rows. The band must have been cleared. */
void recurrence_cpu_scan_columns (const RecurrenceCpuTile *self);
