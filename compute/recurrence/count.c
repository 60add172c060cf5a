/* Merges tiles into the counts of whole plots. Each column and each diagonal has one open run,
 * which the head of its next tile either extends or closes. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "recurrence/tiling.h"

typedef struct
{
  const RecurrenceShape *shape;
  const RecurrenceWanted *wanted;
  RecurrenceDoneFunc done;
  gpointer data;

  /* Of the plot in hand. */
  RecurrenceCounts counts;
  RecurrenceRun *open_columns;
  guint32 *open_diagonals; /* Only runs of 1s matter there, so this is their length or 0. */
} Merge;

gboolean
recurrence_counts_init (RecurrenceCounts *self, const RecurrenceShape *shape,
                        const RecurrenceWanted *wanted, GError **error)
{
  const char *what = _ ("the counts of the plot");

  *self = (RecurrenceCounts){
    .longest = shape->height,
    .first_lag = shape->symmetric ? 0 : 1 - (gssize) shape->width,
    .n_lags = shape->symmetric ? shape->height : shape->width + shape->height - 1,
    .picture_width = ((shape->width - 1) >> wanted->shift_x) + 1,
    .picture_height = ((shape->height - 1) >> wanted->shift_y) + 1,
  };

  if (wanted->picture)
    {
      self->picture = assay_new (guint32, self->picture_width * self->picture_height, what, error);
      if (self->picture == NULL)
        return FALSE;
    }
  if (!wanted->lines)
    return TRUE;

  for (int kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    {
      self->lines[kind] = assay_new (guint64, self->longest + 1, what, error);
      if (self->lines[kind] == NULL)
        return FALSE;
    }
  self->lag_points = assay_new (guint32, self->n_lags, what, error);
  if (self->lag_points != NULL)
    self->lag_cells = assay_new (guint32, self->n_lags, what, error);
  return self->lag_cells != NULL;
}

void
recurrence_counts_clear (RecurrenceCounts *self)
{
  for (int kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    g_free (self->lines[kind]);
  g_free (self->lag_points);
  g_free (self->lag_cells);
  g_free (self->picture);
  *self = (RecurrenceCounts){ 0 };
}

static void
clear_plot (Merge *self)
{
  recurrence_counts_clear (&self->counts);
  g_clear_pointer (&self->open_columns, g_free);
  g_clear_pointer (&self->open_diagonals, g_free);
}

static gboolean
begin_plot (gpointer data, GError **error)
{
  Merge *self = data;
  const char *what = _ ("the counts of the plot");

  if (!recurrence_counts_init (&self->counts, self->shape, self->wanted, error))
    return FALSE;
  if (!self->wanted->lines)
    return TRUE;

  self->open_columns = assay_new (RecurrenceRun, self->shape->width, what, error);
  if (self->open_columns == NULL)
    return FALSE;
  for (gsize i = 0; i < self->shape->width; i++)
    self->open_columns[i] = recurrence_run (0, RECURRENCE_GAP, RECURRENCE_GAP);

  self->open_diagonals = assay_new (guint32, self->counts.n_lags, what, error);
  return self->open_diagonals != NULL;
}

/* Colours come at random here, so joining has no branches: what is not a line adds 0. */
static inline void
close_if (bool closes, guint64 *const *lines, bool inner, uint32_t length, uint32_t colour,
          uint32_t before, uint32_t after)
{
  const uint32_t counts = closes & recurrence_is_line (colour, before, after, inner);

  lines[colour & 1][length & -counts] += counts;
}

static void
join_columns (const Merge *self, RecurrenceRun *open, const RecurrenceEnds *ends, gsize n)
{
  guint64 *const lines[] = { self->counts.lines[RECURRENCE_WHITE_LINES],
                             self->counts.lines[RECURRENCE_VERTICAL_LINES] };
  const bool inner = self->shape->inner_white;

  for (gsize i = 0; i < n; i++)
    {
      const RecurrenceRun last = open[i], head = ends[i].head;
      const uint32_t extends = last.colour == head.colour;
      const uint32_t length = head.length + (last.length & -extends);
      const uint32_t before = (last.neighbour & -extends) | (last.colour & (extends - 1));
      const RecurrenceRun next[] = { recurrence_run (length, head.colour, before), ends[i].tail };
      const bool has_tail = ends[i].tail.length > 0;

      close_if (!extends, lines, inner, last.length, last.colour, last.neighbour, head.colour);
      close_if (has_tail, lines, inner, length, head.colour, before, head.neighbour);
      open[i] = next[has_tail];
    }
}

/* In a symmetric plot a diagonal also stands for its mirror image. */
static inline guint64
get_lag_weight (const RecurrenceShape *shape, gssize lag)
{
  return shape->symmetric && lag != 0 ? 2 : 1;
}

/* Diagonals in the band arrive with no 1s at their ends. */
static void
join_diagonals (const Merge *self, const RecurrenceDiagonal *diagonals, gssize first_lag, gsize n)
{
  const RecurrenceShape shape = *self->shape;
  const gsize first = first_lag - self->counts.first_lag;
  guint64 *lines = self->counts.lines[RECURRENCE_DIAGONAL_LINES];
  guint32 *open = self->open_diagonals + first;
  guint32 *points = self->counts.lag_points + first, *cells = self->counts.lag_cells + first;

  for (gsize k = 0; k < n; k++)
    {
      const RecurrenceEnds ends = diagonals[k].ends;
      const uint32_t black = ends.head.colour == RECURRENCE_BLACK;
      const uint32_t length = open[k] + (ends.head.length & -black);
      const uint32_t goes_on = black & (ends.tail.length == 0);

      lines[length & (goes_on - 1)] += get_lag_weight (&shape, first_lag + (gssize) k);
      open[k] = (length & -goes_on)
                | (ends.tail.length & -(uint32_t) (ends.tail.colour == RECURRENCE_BLACK));
      points[k] += diagonals[k].points;
      cells[k] += diagonals[k].cells;
    }
}

static void
join_seam (gpointer data, const RecurrenceSeam *seam, gconstpointer ends)
{
  const Merge *self = data;

  if (seam->diagonal)
    join_diagonals (self, ends, seam->first, seam->n);
  else
    join_columns (self, self->open_columns + seam->first, ends, seam->n);
}

static void
add_histograms (Merge *self, const RecurrenceTask *task, const RecurrencePlace *place,
                const char *partial)
{
  const uint32_t *histograms = (const uint32_t *) (partial + task->histograms_at);
  const gsize longest = MIN (task->longest, self->counts.longest);

  for (gsize kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    {
      const guint shift = kind == RECURRENCE_DIAGONAL_LINES && place->mirrored;
      const uint32_t *histogram = histograms + kind * (task->longest + 1);
      guint64 *lines = self->counts.lines[kind];

      for (gsize length = 1; length <= longest; length++)
        lines[length] += (guint64) histogram[length] << shift;
    }
}

static void
finish_lines (Merge *self)
{
  const RecurrenceShape shape = *self->shape;
  RecurrenceCounts *counts = &self->counts;
  guint64 *diagonal_lines = counts->lines[RECURRENCE_DIAGONAL_LINES];
  guint64 points = 0, cells = 0;

  for (const RecurrenceRun *run = self->open_columns; run < self->open_columns + shape.width; run++)
    close_if (true, counts->lines, shape.inner_white, run->length, run->colour, run->neighbour,
              RECURRENCE_GAP);

  for (gsize index = 0; index < counts->n_lags; index++)
    {
      const gssize lag = counts->first_lag + (gssize) index;
      const guint64 weight = get_lag_weight (&shape, lag);

      diagonal_lines[self->open_diagonals[index]] += weight;
      if (!shape.band_everywhere || (gsize) ABS (lag) >= shape.theiler)
        {
          points += counts->lag_points[index] * weight;
          cells += counts->lag_cells[index] * weight;
        }
    }
  diagonal_lines[0] = 0;
  counts->points = points;
  counts->cells = cells;
}

static void
merge_picture (RecurrenceCounts *counts, const RecurrenceTask *task, const RecurrencePlace *place,
               const char *partial)
{
  const uint32_t *pixels = (const uint32_t *) (partial + task->picture_at);
  const gsize left = place->i >> task->shift_x, bottom = place->j >> task->shift_y;
  const gsize width = ((place->width - 1) >> task->shift_x) + 1;
  const gsize height = ((place->height - 1) >> task->shift_y) + 1;

  for (gsize y = 0; y < height; y++)
    for (gsize x = 0; x < width; x++)
      counts->picture[(bottom + y) * counts->picture_width + left + x] +=
          pixels[y * task->picture_width + x];

  /* A few rows at a time, so that reading down their columns stays in the cache. */
  for (gsize first = 0; place->mirrored && first < height; first += 16)
    for (gsize x = 0; x < width; x++)
      for (gsize y = first; y < MIN (first + 16, height); y++)
        counts->picture[(left + x) * counts->picture_width + bottom + y] +=
            pixels[y * task->picture_width + x];
}

static void
add_tile (gpointer data, const RecurrenceTask *task, const RecurrencePlace *place,
          const char *partial)
{
  Merge *self = data;

  if (self->wanted->lines)
    add_histograms (self, task, place, partial);
  if (self->wanted->picture)
    merge_picture (&self->counts, task, place, partial);
}

/* They go in pairs, and no carry crosses, since each total fits its 32 bits. */
static gboolean
add_up_halves (AssayJob *job, guint32 *values, gsize n, GError **error)
{
  guint64 last = values[n - 1];

  if (!assay_job_add_up (job, (guint64 *) values, n / 2, error)
      || !assay_job_add_up (job, &last, 1, error))
    return FALSE;
  values[n - 1] = (guint32) last;
  return TRUE;
}

static gboolean
add_up_counts (RecurrenceCounts *self, AssayJob *job, GError **error)
{
  if (self->picture != NULL
      && !add_up_halves (job, self->picture, self->picture_width * self->picture_height, error))
    return FALSE;
  if (self->lag_points == NULL)
    return TRUE;

  for (int kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    if (!assay_job_add_up (job, self->lines[kind], self->longest + 1, error))
      return FALSE;
  return add_up_halves (job, self->lag_points, self->n_lags, error)
         && add_up_halves (job, self->lag_cells, self->n_lags, error)
         && assay_job_add_up (job, &self->points, 1, error)
         && assay_job_add_up (job, &self->cells, 1, error);
}

static gboolean
end_plot (gpointer data, gsize plot, AssayJob *ranks, GError **error)
{
  Merge *self = data;

  if (self->wanted->lines)
    finish_lines (self);

  const gboolean ok = (ranks == NULL || add_up_counts (&self->counts, ranks, error))
                      && self->done (self->data, plot, &self->counts, error);
  clear_plot (self);
  return ok;
}

double
recurrence_count_work (const RecurrenceShape *shape)
{
  return (double) shape->width * (double) shape->height;
}

gboolean
recurrence_count (AssayJob *job, const RecurrenceShape *shape, const RecurrenceWanted *wanted,
                  const RecurrencePlot *plots, gsize n, RecurrenceDoneFunc done, gpointer data,
                  GError **error)
{
  g_autofree RecurrenceQuery *queries = g_new (RecurrenceQuery, n);
  Merge merge = { shape, wanted, done, data };
  RecurrenceTiling tiling = {
    shape,
    queries,
    n,
    .task = { .lines = wanted->lines,
              .picture = wanted->picture,
              .shift_x = wanted->shift_x,
              .shift_y = wanted->shift_y },
    .work = recurrence_count_work (shape) * (double) n,
    .merger = &(RecurrenceMerger){ begin_plot, add_tile, join_seam, end_plot },
    .data = &merge,
  };

  for (gsize p = 0; p < n; p++)
    {
      const double *limits = plots[p].limits;

      queries[p] = (RecurrenceQuery){
        plots[p].x_first, plots[p].y_first, { limits[0], limits[1] }, { limits[0], limits[1] }
      };
    }

  const gboolean ok = recurrence_tiling_run (&tiling, job, error);
  clear_plot (&merge);
  return ok;
}
