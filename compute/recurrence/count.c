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
  RecurrenceRun *open_columns, *open_diagonals;
} Merge;

/* Where the runs of some lines go when they close. */
typedef struct
{
  guint64 *by_colour[2];
  guint64 weights[2];
  bool inner;
} Tally;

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
end_plot (Merge *self)
{
  recurrence_counts_clear (&self->counts);
  g_clear_pointer (&self->open_columns, g_free);
  self->open_diagonals = NULL;
}

static gboolean
begin_plot (Merge *self, GError **error)
{
  if (!recurrence_counts_init (&self->counts, self->shape, self->wanted, error))
    return FALSE;
  if (!self->wanted->lines)
    return TRUE;

  const gsize lines = self->shape->width + self->counts.n_lags;
  self->open_columns = assay_new (RecurrenceRun, lines, _ ("the counts of the plot"), error);
  if (self->open_columns == NULL)
    return FALSE;

  self->open_diagonals = self->open_columns + self->shape->width;
  for (gsize i = 0; i < lines; i++)
    self->open_columns[i] = recurrence_run (0, RECURRENCE_GAP, RECURRENCE_GAP);
  return TRUE;
}

/* Colours come at random here, so this and join() have no branches. */
static inline void
close_if (bool closes, const Tally *tally, RecurrenceRun run, uint32_t after)
{
  const guint index = run.colour & 1;
  const bool counts = closes & recurrence_is_line (run.colour, run.neighbour, after, tally->inner);
  const guint64 weight = counts * tally->weights[index];

  tally->by_colour[index][weight != 0 ? run.length : 0] += weight;
}

static inline RecurrenceRun
join (const Tally *tally, RecurrenceRun open, RecurrenceEnds ends)
{
  const bool extends = open.colour == ends.head.colour;
  const bool has_tail = ends.tail.length > 0;
  const RecurrenceRun head =
      recurrence_run (ends.head.length + extends * open.length, ends.head.colour,
                      extends ? open.neighbour : open.colour);

  close_if (!extends, tally, open, ends.head.colour);
  close_if (has_tail, tally, head, ends.head.neighbour);
  return has_tail ? ends.tail : head;
}

static Tally
get_column_tally (const Merge *self)
{
  guint64 *const *lines = self->counts.lines;

  return (Tally){ { lines[RECURRENCE_WHITE_LINES], lines[RECURRENCE_VERTICAL_LINES] },
                  { 1, 1 },
                  self->shape->inner_white };
}

/* In a symmetric plot a diagonal also stands for its mirror image. */
static inline guint64
get_lag_weight (const RecurrenceShape *shape, gssize lag)
{
  return shape->symmetric && lag != 0 ? 2 : 1;
}

static inline Tally
get_diagonal_tally (const Merge *self, gssize lag)
{
  guint64 *lines = self->counts.lines[RECURRENCE_DIAGONAL_LINES];
  const gboolean in_band = (gsize) ABS (lag) < self->shape->theiler;

  return (Tally){ { lines, lines }, { 0, in_band ? 0 : get_lag_weight (self->shape, lag) } };
}

static void
merge_lines (Merge *self, const RecurrenceTask *task, const RecurrencePlace *place,
             const char *partial)
{
  const uint32_t *histograms = (const uint32_t *) (partial + task->histograms_at);
  const RecurrenceEnds *columns = (const RecurrenceEnds *) (partial + task->columns_at);
  const RecurrenceEnds *rows = (const RecurrenceEnds *) (partial + task->rows_at);
  const RecurrenceDiagonal *diagonals = (const RecurrenceDiagonal *) (partial + task->diagonals_at);
  const Tally tally = get_column_tally (self);
  RecurrenceCounts *counts = &self->counts;
  const gsize longest = MIN (task->longest, counts->longest);

  for (gsize kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    {
      const guint shift = kind == RECURRENCE_DIAGONAL_LINES && place->mirrored;
      const uint32_t *histogram = histograms + kind * (task->longest + 1);

      for (gsize length = 1; length <= longest; length++)
        counts->lines[kind][length] += (guint64) histogram[length] << shift;
    }

  RecurrenceRun *open = self->open_columns;
  for (gsize i = 0; i < place->width; i++)
    open[place->i + i] = join (&tally, open[place->i + i], columns[i]);
  for (gsize j = 0; place->mirrored && j < place->height; j++)
    open[place->j + j] = join (&tally, open[place->j + j], rows[j]);

  const gssize corner = (gssize) place->j - (gssize) place->i;
  const gssize first = MAX (1 - (gssize) place->width, counts->first_lag - corner);
  for (gssize k = first; k < (gssize) place->height; k++)
    {
      const RecurrenceDiagonal *diagonal = &diagonals[task->width + k];
      const Tally diagonal_tally = get_diagonal_tally (self, corner + k);
      const gsize index = corner + k - counts->first_lag;

      self->open_diagonals[index] =
          join (&diagonal_tally, self->open_diagonals[index], diagonal->ends);
      counts->lag_points[index] += diagonal->points;
      counts->lag_cells[index] += diagonal->cells;
    }
}

static void
finish_lines (Merge *self)
{
  const RecurrenceShape *shape = self->shape;
  const Tally tally = get_column_tally (self);
  RecurrenceCounts *counts = &self->counts;

  for (gsize i = 0; i < shape->width; i++)
    close_if (true, &tally, self->open_columns[i], RECURRENCE_GAP);

  for (gsize index = 0; index < counts->n_lags; index++)
    {
      const gssize lag = counts->first_lag + (gssize) index;
      const Tally diagonal_tally = get_diagonal_tally (self, lag);

      close_if (true, &diagonal_tally, self->open_diagonals[index], RECURRENCE_GAP);
      if (!shape->band_everywhere || (gsize) ABS (lag) >= shape->theiler)
        {
          counts->points += counts->lag_points[index] * get_lag_weight (shape, lag);
          counts->cells += counts->lag_cells[index] * get_lag_weight (shape, lag);
        }
    }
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

  for (gsize x = 0; place->mirrored && x < width; x++)
    for (gsize y = 0; y < height; y++)
      counts->picture[(left + x) * counts->picture_width + bottom + y] +=
          pixels[y * task->picture_width + x];
}

static gboolean
merge_tile (gpointer data, const RecurrenceTask *task, const RecurrencePlace *place,
            const char *partial, GError **error)
{
  Merge *self = data;

  if (place->first && !begin_plot (self, error))
    return FALSE;
  if (task->lines)
    merge_lines (self, task, place, partial);
  if (task->picture)
    merge_picture (&self->counts, task, place, partial);
  if (!place->last)
    return TRUE;

  if (task->lines)
    finish_lines (self);
  const gboolean ok = self->done (self->data, place->plot, &self->counts, error);
  end_plot (self);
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
    .merge = merge_tile,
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
  end_plot (&merge);
  return ok;
}
