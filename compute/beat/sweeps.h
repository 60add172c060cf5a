/* Sweeps, and their windows. The sweeps lie one after another in the columns, which are read a
 * piece at a time and may stay in their file. Windows are numbered through all sweeps. */
#pragma once

#include "data/column.h"
#include "engine/job.h"

typedef struct
{
  gsize first_row, rows;
  gsize first_window, windows;
} BeatSweep;

typedef struct
{
  gsize window, step;
  BeatSweep *items;
  gsize n;
  gsize windows; /* Of all. */
} BeatSweeps;

/* `lengths` has the rows of each sweep, none less than `window`. */
gboolean beat_sweeps_init (BeatSweeps *self, const gsize *lengths, gsize n, gsize window,
                           gsize step, GError **error);
void beat_sweeps_clear (BeatSweeps *self);

/* The sweep that has this window. */
const BeatSweep *beat_sweeps_find (const BeatSweeps *self, gsize window);

/* The rows at which `n` windows from `first` start. */
void beat_sweeps_list_starts (const BeatSweeps *self, gsize first, gsize n, gsize *starts);

/* A `capacity` that serves any `n` windows in a row. */
gsize beat_sweeps_get_capacity (const BeatSweeps *self, gsize n);

/* The mean of `column` in each window. */
gboolean beat_sweeps_average (const BeatSweeps *self, const AssayColumn *column, AssayJob *job,
                              double *means, GError **error);

/* Some windows, to be read together. If the rows from the first to the last fit into `capacity`
 * they are read as one stretch; otherwise the windows must fit side by side. */
typedef struct
{
  const gsize *starts; /* Rising. */
  gsize n, window;
  gsize capacity;
} BeatBlock;

/* Says where each window stands in what is read, and gives the length of that. */
gsize beat_block_locate (const BeatBlock *self, guint32 *offsets);

/* Gives the samples: in `buffer`, or where they are if they need no copy. NULL on failure. */
const double *beat_block_read (const BeatBlock *self, const AssayColumn *column, double *buffer,
                               GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BeatSweeps, beat_sweeps_clear)
