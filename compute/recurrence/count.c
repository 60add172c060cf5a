/* Merges tiles into the counts of whole plots. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "engine/crew.h"
#include "recurrence/join.h"
#include "recurrence/tiling.h"

/* A long seam is joined by up to so many threads, each taking at least a share of it. */
#define MOST_JOINERS 6
#define LEAST_SHARE 2500

/* The lengths that each of those counts by itself. */
#define OWN_LENGTHS 1024

/* Moving a series' levels pays from this many cells for each of its vectors. */
#define CELLS_TO_UNTIE 100

typedef guint64 OwnLines[RECURRENCE_N_LINE_KINDS][OWN_LENGTHS];

typedef struct
{
  const RecurrenceShape *shape;
  const RecurrenceWanted *wanted;
  RecurrenceDoneFunc done;
  gpointer data;
  gsize joiners, least_share;
  AssaySimd simd;

  /* Of the plot in hand. */
  RecurrenceCounts counts;
  RecurrenceRun *open_columns;
  guint32 *open_diagonals;
  OwnLines *own_lines; /* For each joiner; NULL until a seam is shared. */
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
  g_clear_pointer (&self->own_lines, g_free);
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

/* In a symmetric plot a diagonal also stands for its mirror image. */
static inline guint64
get_lag_weight (const RecurrenceShape *shape, gssize lag)
{
  return shape->symmetric && lag != 0 ? 2 : 1;
}

typedef struct
{
  Merge *merge;
  const RecurrenceSeam *seam;
  gconstpointer ends;
  gsize shares;
} Joining;

static RecurrenceTally
get_tally (const Joining *self, gsize share)
{
  Merge *merge = self->merge;
  RecurrenceTally tally = { &merge->counts,
                            .most_own = self->shares > 1 ? OWN_LENGTHS - 1 : G_MAXSIZE,
                            .simd = merge->simd };

  for (int kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    tally.own[kind] = self->shares > 1 ? merge->own_lines[share][kind] : merge->counts.lines[kind];
  return tally;
}

static gboolean
join_share (gpointer data, gsize share, GError **error)
{
  const Joining *self = data;
  const Merge *merge = self->merge;
  const RecurrenceTally tally = get_tally (self, share);
  const gsize skipped = self->seam->n * share / self->shares;
  const gsize n = self->seam->n * (share + 1) / self->shares - skipped;
  const gssize first = self->seam->first + (gssize) skipped;

  if (!self->seam->diagonal)
    {
      recurrence_join_columns (&tally, merge->shape->inner_white, merge->open_columns + first,
                               (const RecurrenceEnds *) self->ends + skipped, n);
      return TRUE;
    }

  /* Only a seam's first lag can be the main diagonal of a symmetric plot. */
  const RecurrenceDiagonal *diagonals = (const RecurrenceDiagonal *) self->ends + skipped;
  const gsize index = first - merge->counts.first_lag;

  recurrence_join_diagonals (&tally, get_lag_weight (merge->shape, first), merge->open_diagonals,
                             index, diagonals, 1);
  recurrence_join_diagonals (&tally, get_lag_weight (merge->shape, first + 1),
                             merge->open_diagonals, index + 1, diagonals + 1, n - 1);
  return TRUE;
}

static void
join_seam (gpointer data, const RecurrenceSeam *seam, gconstpointer ends)
{
  Merge *self = data;
  Joining joining = { self, seam, ends, CLAMP (seam->n / self->least_share, 1, self->joiners) };

  if (joining.shares > 1 && self->own_lines == NULL)
    self->own_lines = g_new0 (OwnLines, self->joiners);
  assay_crew_share (joining.shares, joining.shares, join_share, &joining, NULL);
}

static void
add_histograms (Merge *self, const RecurrenceTask *task, const RecurrencePlace *place,
                const char *partial)
{
  const uint32_t *histograms = (const uint32_t *) (partial + task->histograms_at);
  const gsize longest = MIN (task->longest, self->counts.longest);

  for (gsize kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
    recurrence_join_histogram (self->counts.lines[kind], histograms + kind * (task->longest + 1),
                               longest, kind == RECURRENCE_DIAGONAL_LINES && place->mirrored);
}

static void
finish_lines (Merge *self)
{
  const RecurrenceShape shape = *self->shape;
  RecurrenceCounts *counts = &self->counts;
  guint64 *diagonal_lines = counts->lines[RECURRENCE_DIAGONAL_LINES];
  guint64 points = 0, cells = 0;

  for (gsize joiner = 0; self->own_lines != NULL && joiner < self->joiners; joiner++)
    for (int kind = 0; kind < RECURRENCE_N_LINE_KINDS; kind++)
      for (gsize length = 1; length < MIN (OWN_LENGTHS, counts->longest + 1); length++)
        counts->lines[kind][length] += self->own_lines[joiner][kind][length];

  for (const RecurrenceRun *run = self->open_columns; run < self->open_columns + shape.width; run++)
    if (recurrence_is_line (recurrence_run_colour (*run), recurrence_run_neighbour (*run),
                            RECURRENCE_GAP, shape.inner_white))
      counts->lines[recurrence_run_colour (*run)][recurrence_run_length (*run)]++;

  for (gsize index = 0; index < counts->n_lags; index++)
    {
      const gssize lag = counts->first_lag + (gssize) index;
      const guint64 weight = get_lag_weight (&shape, lag);

      if (self->open_diagonals[index] > 0)
        diagonal_lines[self->open_diagonals[index]] += weight;
      if (!shape.band_everywhere || (gsize) ABS (lag) >= shape.theiler)
        {
          points += counts->lag_points[index] * weight;
          cells += counts->lag_cells[index] * weight;
        }
    }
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

static gboolean
merge_apart (gconstpointer data, const RecurrenceTiling *tiling, gsize unit, gconstpointer partial,
             GError **error)
{
  Merge own = *(const Merge *) data;
  const gboolean ok = recurrence_tiling_merge (tiling, &own, unit, partial, error);

  clear_plot (&own);
  return ok;
}

double
recurrence_count_work (const RecurrenceShape *shape)
{
  return (double) shape->width * (double) shape->height;
}

/* The space to count in for test `t`, with the queries to suit. */
static RecurrenceSpace *
untie (const RecurrenceShape *shape, guint t, RecurrenceQuery *queries, gsize n, GError **error)
{
  const RecurrenceSpace *space = t == 0 ? shape->space : shape->joint;
  gboolean pays = recurrence_count_work (shape) * (double) n
                  > CELLS_TO_UNTIE * (double) (space->x.vectors + space->y.vectors);

  for (gsize p = 1; p < n; p++)
    pays &= queries[p].high[t] == queries[0].high[t];
  if (!pays)
    return recurrence_space_ref (space);

  double limit = queries[0].high[t];
  RecurrenceSpace *untied = recurrence_space_untie (space, &limit, error);

  for (gsize p = 0; p < n; p++)
    queries[p].low[t] = queries[p].high[t] = limit;
  return untied;
}

gboolean
recurrence_count (AssayJob *job, const RecurrenceShape *shape, const RecurrenceWanted *wanted,
                  const RecurrencePlot *plots, gsize n, RecurrenceDoneFunc done, gpointer data,
                  GError **error)
{
  g_autofree RecurrenceQuery *queries = g_new (RecurrenceQuery, n);
  Merge merge = { shape,
                  wanted,
                  done,
                  data,
                  .joiners = MIN ((assay_job_get_threads (job) + 1) / 2, MOST_JOINERS),
                  .least_share = assay_tiny_pieces () ? 50 : LEAST_SHARE,
                  .simd = assay_devices_get_simd () };
  RecurrenceShape untied = *shape;
  RecurrenceTiling tiling = {
    &untied,
    queries,
    n,
    .task = { .lines = wanted->lines,
              .picture = wanted->picture,
              .shift_x = wanted->shift_x,
              .shift_y = wanted->shift_y },
    .work = recurrence_count_work (shape) * (double) n,
    .merger = &(RecurrenceMerger){ begin_plot, add_tile, join_seam, end_plot, merge_apart },
    .data = &merge,
  };

  for (gsize p = 0; p < n; p++)
    {
      const double *limits = plots[p].limits;

      queries[p] = (RecurrenceQuery){
        plots[p].x_first, plots[p].y_first, { limits[0], limits[1] }, { limits[0], limits[1] }
      };
    }

  g_autoptr (RecurrenceSpace) space = untie (shape, 0, queries, n, error);
  g_autoptr (RecurrenceSpace) joint = NULL;

  if (space == NULL
      || (shape->joint != NULL && (joint = untie (shape, 1, queries, n, error)) == NULL))
    return FALSE;
  untied.space = space;
  untied.joint = joint;

  const gboolean ok = recurrence_tiling_run (&tiling, job, error);
  clear_plot (&merge);
  return ok;
}
