/* A stretch of values that holds some wanted ranks, and what a sweep learns about it. */
#pragma once

#include <glib.h>

#define SUMMARY_FINE_CELLS 1024

/* Counts through the doubles in their order. Both zeros have the same. */
typedef guint64 SummaryKey;

SummaryKey summary_to_key (double x);
double summary_from_key (SummaryKey key);

typedef struct
{
  gsize rank;
  double value; /* 0 until it is found. */
} SummaryWanted;

typedef struct
{
  SummaryKey low, high;  /* Both included. */
  gsize before, count;   /* The values below it, and in it. */
  gsize first, end;      /* The wanted ranks in it, */
  SummaryWanted *wanted; /* among those of its column. */

  /* A sweep fills either the values, or the fine cells and the extremes. */
  double *values;
  gsize gathered, room;
  guint64 *cells;
  int shift;
  SummaryKey least, greatest;
} SummaryWindow;

/* For a sweep that brings at most `most` values. */
gboolean summary_window_open (SummaryWindow *self, gboolean gather, gsize most, GError **error);
void summary_window_clear (gpointer data);

/* Takes the bounds of a fine cell of `parent` that is not empty. */
void summary_window_take_cell (SummaryWindow *self, const SummaryWindow *parent, gsize cell);

/* Values that all lie in it, and the extremes of such. On several threads at once. */
void summary_window_add (SummaryWindow *self, const double *values, gsize n);
void summary_window_widen (SummaryWindow *self, SummaryKey least, SummaryKey greatest);

/* Finds the wanted values among the gathered ones, and frees those. */
void summary_window_select (SummaryWindow *self);

/* Gives each of the rising windows those values that lie in it, and rearranges them. On several
 * threads at once. */
void summary_windows_add (SummaryWindow *windows, gsize n_windows, double *values, gsize n);
