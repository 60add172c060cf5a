#include "mining/summary/ranks.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/select.h"
#include "mining/summary/lanes.h"
#include "mining/summary/sweep.h"
#include "mining/summary/window.h"

#define MOST_CELLS 2048
#define VALUES_IN_CELL 16

/* The cells reach so many times beyond the middle three quarters of a sample. */
#define SAMPLE 32
#define REACH 2

/* A selection must not hold up cancelling. */
#define MOST_IN_WINDOW ((gsize) 4 << 20)

struct SummaryRanks
{
  gsize count, most_gathered, own_rows;
  SummaryWanted *wanted; /* Rising. */
  gsize n_wanted;

  /* The even cells. The outer two reach to the extremes, and one more takes the gaps. */
  double min, max, origin, per_unit;
  gsize n_cells;
  guint64 *cells;  /* During the first sweep. */
  guint8 *watched; /* After it: whether a cell has a window in it. */

  GArray *windows; /* Rising and apart. */
};

/* A greater value never has a lesser cell, whatever is rounded or overflows. */
ASSAY_BODY void
find_cells (const SummaryRanks *self, const double *values, gsize n, gint32 *cells)
{
  const double origin = self->origin, per_unit = self->per_unit, last = (double) self->n_cells - 1;

  for (gsize i = 0; i < n; i += LANES)
    {
      const Doubles x = LOAD (values, i, n);
      Doubles place = (x - origin) * per_unit;

      place = CHOOSE (place < last, place, ALL (last));
      place = CHOOSE (place > 0, place, ALL (0));
      *(Indices *) (cells + i) =
          __builtin_convertvector(CHOOSE (PRESENT (x), place, ALL (last + 1)), Indices);
    }
}

static GArray *
windows_new (void)
{
  GArray *windows = g_array_new (FALSE, FALSE, sizeof (SummaryWindow));

  g_array_set_clear_func (windows, summary_window_clear);
  return windows;
}

/* Readies it for the next sweep, unless it can hold only one value. */
static gboolean
open_window (SummaryRanks *self, SummaryWindow window, GError **error)
{
  if (window.low == window.high)
    {
      for (gsize w = window.first; w < window.end; w++)
        self->wanted[w].value = summary_from_key (window.low);
      return TRUE;
    }

  window.wanted = self->wanted;
  if (!summary_window_open (&window, window.count <= self->most_gathered, self->own_rows, error))
    return FALSE;
  g_array_append_val (self->windows, window);
  return TRUE;
}

static int
compare_wanted (const void *a, const void *b)
{
  const gsize x = ((const SummaryWanted *) a)->rank, y = ((const SummaryWanted *) b)->rank;

  return (x > y) - (x < y);
}

static double
get_position (const SummaryRanks *self, double probability)
{
  return (double) (self->count - 1) * probability;
}

static void
list_wanted (SummaryRanks *self, const SummaryRequest *request)
{
  const gsize n = 2 * request->n_probabilities;

  self->wanted = g_new0 (SummaryWanted, n + 1);
  for (gsize i = 0; i < n; i++)
    self->wanted[i].rank =
        (gsize) (i % 2 ? ceil : floor) (get_position (self, request->probabilities[i / 2]));
  qsort (self->wanted, n, sizeof (SummaryWanted), compare_wanted);
  for (gsize i = 0; i < n; i++)
    if (i == 0 || self->wanted[i].rank != self->wanted[self->n_wanted - 1].rank)
      self->wanted[self->n_wanted++] = self->wanted[i];
}

/* A wild value would otherwise leave all the others in one cell. */
static void
lay_cells (SummaryRanks *self, const double *values, gsize n)
{
  double sample[SAMPLE], low = self->min, high = self->max;
  gsize size = 0;

  for (gsize i = 0; values != NULL && i < SAMPLE; i++)
    {
      sample[size] =
          values[(gsize) (((double) i + assay_random_uniform (0, i)) * (double) (n - 1) / SAMPLE)];
      size += !isnan (sample[size]);
    }
  assay_sort (sample, size);

  const double first = size > 0 ? sample[size / 8] : 0,
               last = size > 0 ? sample[size - 1 - size / 8] : 0;

  if (size >= SAMPLE / 4 && first < last)
    {
      low = MAX (low, first - REACH * (last - first));
      high = MIN (high, last + REACH * (last - first));
    }
  self->n_cells = MIN (self->count / VALUES_IN_CELL, MOST_CELLS);
  self->origin = low;
  self->per_unit = fmin ((double) self->n_cells / 2 / (high / 2 - low / 2), G_MAXDOUBLE);
}

SummaryRanks *
summary_ranks_new (const SummaryColumn *column, const SummaryRequest *request, gsize most_gathered,
                   const double *values, gsize own_rows, GError **error)
{
  SummaryRanks *self = g_new0 (SummaryRanks, 1);
  gboolean ok;

  self->count = column->count;
  self->own_rows = own_rows;
  self->min = column->min;
  self->max = column->max;
  self->windows = windows_new ();
  list_wanted (self, request);
  self->most_gathered = MIN (most_gathered / (request->n_probabilities + 1), self->count / 64);
  self->most_gathered = CLAMP (self->most_gathered, SUMMARY_FINE_CELLS, MOST_IN_WINDOW);

  if (self->count <= SUMMARY_FINE_CELLS || self->min == self->max || self->n_wanted == 0)
    ok = self->n_wanted == 0
         || open_window (self,
                         (SummaryWindow){ summary_to_key (self->min), summary_to_key (self->max), 0,
                                          self->count, 0, self->n_wanted },
                         error);
  else
    {
      lay_cells (self, values, own_rows);
      self->cells =
          summary_new_items (self->n_cells, sizeof (guint64), N_ ("the quantiles"), error);
      ok = self->cells != NULL;
    }
  if (!ok)
    g_clear_pointer (&self, summary_ranks_free);
  return self;
}

void
summary_ranks_free (SummaryRanks *self)
{
  g_array_unref (self->windows);
  g_free (self->watched);
  g_free (self->cells);
  g_free (self->wanted);
  g_free (self);
}

gboolean
summary_ranks_are_found (const SummaryRanks *self)
{
  return self->cells == NULL && self->windows->len == 0;
}

ASSAY_BODY void
count_even_cells (SummaryRanks *self, const double *values, gsize n)
{
  guint32 counts[MOST_CELLS + 1];
  gint32 cells[RUN];

  memset (counts, 0, (self->n_cells + 1) * sizeof *counts);
  for (gsize first = 0; first < n; first += RUN)
    {
      const gsize run = MIN (RUN, n - first);

      find_cells (self, values + first, run, cells);
#pragma GCC unroll 4
      for (gsize i = 0; i < run; i++)
        counts[cells[i]]++;
    }
  summary_add_counts (self->cells, counts, self->n_cells);
}

/* Copies the values that may lie in a window, and gives their number. */
ASSAY_BODY gsize
sift (const SummaryRanks *self, const double *values, gsize n, double *kept)
{
  const guint8 *watched = self->watched;
  gint32 cells[RUN];
  gsize n_kept = 0;

  if (watched == NULL)
    {
      memcpy (kept, values, n * sizeof *values);
      return n;
    }

  find_cells (self, values, n, cells);
  for (gsize i = 0; i < n; i += LANES)
    if (watched[cells[i]] | watched[cells[i + 1]] | watched[cells[i + 2]] | watched[cells[i + 3]])
      for (gsize j = i; j < MIN (i + LANES, n); j++)
        {
          kept[n_kept] = values[j];
          n_kept += watched[cells[j]];
        }
  return n_kept;
}

ASSAY_BODY void
add_stretch_body (SummaryRanks *self, const double *values, gsize n)
{
  double kept[16 * RUN];
  gsize n_kept = 0;

  if (self->cells != NULL)
    count_even_cells (self, values, n);
  for (gsize first = 0; first < n && self->windows->len > 0; first += RUN)
    {
      n_kept += sift (self, values + first, MIN (RUN, n - first), kept + n_kept);
      if (n_kept + RUN > G_N_ELEMENTS (kept) || first + RUN >= n)
        {
          summary_windows_add ((SummaryWindow *) self->windows->data, self->windows->len, kept,
                               n_kept);
          n_kept = 0;
        }
    }
}

DEFINE_FOR_EACH_SIMD (add_stretch, (SummaryRanks * self, const double *values, gsize n),
                      (self, values, n))

void
summary_ranks_add (SummaryRanks *self, const double *values, gsize n)
{
  add_stretch (self, values, n);
}

/* The least key of this even cell or a later one. */
static SummaryKey
find_cell_start (const SummaryRanks *self, gsize cell)
{
  SummaryKey low = summary_to_key (self->min), high = summary_to_key (self->max) + 1;

  while (low < high)
    {
      const SummaryKey middle = low + (high - low) / 2;
      const double x = summary_from_key (middle);
      gint32 cells[LANES];

      find_cells (self, &x, 1, cells);
      if ((gsize) cells[0] < cell)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* Opens a window for each cell that has a wanted rank. `parent` is NULL for the even cells. */
static gboolean
open_cells (SummaryRanks *self, const SummaryWindow *parent, const guint64 *cells, gsize n_cells,
            GError **error)
{
  gsize before = parent != NULL ? parent->before : 0, next = parent != NULL ? parent->first : 0;
  const gsize end = parent != NULL ? parent->end : self->n_wanted;

  for (gsize cell = 0; cell < n_cells && next < end; before += cells[cell++])
    {
      SummaryWindow window = { .before = before, .count = cells[cell], .first = next };

      while (next < end && self->wanted[next].rank < before + cells[cell])
        next++;
      if ((window.end = next) == window.first)
        continue;

      if (parent == NULL)
        {
          window.low = find_cell_start (self, cell);
          window.high = find_cell_start (self, cell + 1) - 1;
          self->watched[cell] = TRUE;
        }
      else
        summary_window_take_cell (&window, parent, cell);
      if (!open_window (self, window, error))
        return FALSE;
    }
  return TRUE;
}

void
summary_ranks_add_to_pool (SummaryRanks *self, SummaryPool *pool)
{
  if (self->cells != NULL)
    summary_pool_add_counts (pool, self->cells, self->n_cells);
  for (guint i = 0; i < self->windows->len; i++)
    summary_pool_add_window (pool, &g_array_index (self->windows, SummaryWindow, i));
}

gboolean
summary_ranks_end_sweep (SummaryRanks *self, const AssayJob *job, GError **error)
{
  g_autoptr (GArray) swept = g_steal_pointer (&self->windows);
  g_autofree guint64 *cells = g_steal_pointer (&self->cells);

  self->windows = windows_new ();
  if (cells != NULL)
    {
      self->watched = g_new0 (guint8, self->n_cells + 1);
      return open_cells (self, NULL, cells, self->n_cells, error);
    }

  for (guint i = 0; i < swept->len; i++)
    {
      SummaryWindow *window = &g_array_index (swept, SummaryWindow, i);

      if (!assay_job_check (job, error)
          || (window->cells != NULL
              && !open_cells (self, window, window->cells, SUMMARY_FINE_CELLS, error)))
        return FALSE;
      if (window->values != NULL)
        summary_window_select (window);
    }
  return TRUE;
}

static double
get_value (const SummaryRanks *self, double rank)
{
  const SummaryWanted *found = bsearch (&(SummaryWanted){ (gsize) rank }, self->wanted,
                                        self->n_wanted, sizeof (SummaryWanted), compare_wanted);

  return found->value;
}

double
summary_ranks_get_quantile (const SummaryRanks *self, double probability)
{
  const double position = get_position (self, probability);

  return summary_interpolate (get_value (self, floor (position)), get_value (self, ceil (position)),
                              position - floor (position));
}

/* From the nearer end, as NumPy does. */
double
summary_interpolate (double a, double b, double t)
{
  if (!isfinite (b - a))
    return a * (1 - t) + b * t;
  return t < 0.5 ? a + (b - a) * t : b - (b - a) * (1 - t);
}
