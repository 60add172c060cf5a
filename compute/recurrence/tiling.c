#include "recurrence/tiling.h"

#include <string.h>

#include "base/shared.h"
#include "recurrence/cpu.h"

/* Tile sides are powers of two, so that the pixels of a picture never straddle a seam. */
#define SMALLEST_SIDE ((gsize) RECURRENCE_GRAIN)

/* How one kind of device likes its tiles. A tile on the main diagonal computes both its triangles,
 * which favours many small ones; every tile's edges must be merged, which favours few. */
typedef struct
{
  gsize largest;  /* Up to 65536, its counts fit 32 bits. */
  gsize smallest; /* Worth choosing, in order to have… */
  gsize across;   /* …this many along a side. */
} Taste;

static const Taste cpu_taste = { RECURRENCE_CPU_LARGEST_SIDE, 512, 16 };
static const Taste gpu_taste = { 65536, 4096, 6 };

/* A tile of the largest size is short enough with up to this many components. */
#define USUAL_COMPONENTS 16

/* With tiny pieces. A large plot would otherwise have millions of tiles. */
#define MOST_TINY_ACROSS 64

/* Of the partial results of one piece. */
#define MOST_PARTIAL_BYTES (4 << 20)

static size_t
append_part (RecurrenceTask *task, gboolean wanted, gsize bytes)
{
  const size_t at = task->partial_size;

  task->partial_size += wanted ? assay_round_up (bytes, 16) : 0;
  return at;
}

static void
set_side (RecurrenceTiling *self, gsize side)
{
  const RecurrenceShape *shape = self->shape;
  RecurrenceTask *task = &self->task;

  self->side = side;
  self->across = assay_divide_up (shape->width, side);
  self->up = assay_divide_up (shape->height, side);
  self->tiles_per_plot =
      shape->symmetric ? self->across * (self->across + 1) / 2 : self->across * self->up;

  const gsize width = task->width = assay_round_up (MIN (side, shape->width), SMALLEST_SIDE);
  const gsize height = task->height = assay_round_up (MIN (side, shape->height), SMALLEST_SIDE);
  task->longest = MAX (width, height);
  task->picture_width = ((width - 1) >> task->shift_x) + 1;
  task->picture_height = ((height - 1) >> task->shift_y) + 1;

  task->partial_size = 0;
  task->histograms_at = append_part (
      task, task->lines, sizeof (uint32_t) * RECURRENCE_N_LINE_KINDS * (task->longest + 1));
  task->columns_at = append_part (task, task->lines, sizeof (RecurrenceEnds) * width);
  task->rows_at = append_part (task, task->lines && shape->symmetric && self->across > 1,
                               sizeof (RecurrenceEnds) * height);
  task->diagonals_at =
      append_part (task, task->lines, sizeof (RecurrenceDiagonal) * (width + height));
  task->picture_at = append_part (task, task->picture,
                                  sizeof (uint32_t) * task->picture_width * task->picture_height);
  task->bins_at = append_part (task, task->bins > 0, sizeof (RecurrenceBin) * (task->bins + 1));
}

/* How many tiles of the present size make the work of one of the largest. */
static double
tiles_in_largest (const RecurrenceTiling *self, const Taste *taste)
{
  const RecurrenceTask *task = &self->task;
  const double components = (double) recurrence_components (&task->embedding) * task->n_tests;

  return (double) taste->largest * (double) taste->largest / task->width / task->height
         / MAX (components / USUAL_COMPONENTS, 1);
}

static gsize
tiles_in_memory (const RecurrenceTiling *self, const AssayJob *job)
{
#ifdef ASSAY_WITH_CUDA
  if (assay_job_get_audience (job) != ASSAY_FOR_CPUS)
    return assay_job_get_gpu_budget (job) / recurrence_gpu_tile_bytes (&self->task);
#endif
  return G_MAXSIZE;
}

static void
choose_side (RecurrenceTiling *self, const AssayJob *job)
{
  const Taste *taste = assay_job_get_audience (job) == ASSAY_FOR_GPUS ? &gpu_taste : &cpu_taste;

  set_side (self, assay_tiny_pieces () ? SMALLEST_SIDE : taste->largest);
  while (MAX (self->across, self->up) > MOST_TINY_ACROSS && self->side < cpu_taste.largest)
    set_side (self, self->side * 2);
  while (self->side > SMALLEST_SIDE
         && ((self->side > taste->smallest && MAX (self->across, self->up) < taste->across)
             || tiles_in_largest (self, taste) < 1 || tiles_in_memory (self, job) < 1))
    set_side (self, self->side / 2);
}

/* Small tiles go together, but into at least so many pieces, so that no worker is left without. */
static gsize
count_piece_tiles (const RecurrenceTiling *self, const Taste *taste, gsize pieces)
{
  gsize tiles = assay_divide_up (self->tiles_per_plot * self->n_queries, pieces);

  tiles = MIN (tiles, (gsize) tiles_in_largest (self, taste));
  return MIN (tiles, MOST_PARTIAL_BYTES / MAX (self->task.partial_size, 1024));
}

static RecurrencePlace
get_place (const RecurrenceTiling *self, gsize unit)
{
  const gsize index = unit % self->tiles_per_plot;
  gsize column = index / self->up, row = index % self->up;

  if (self->shape->symmetric)
    {
      /* Counted from the end, the columns of tiles have 1, 2, 3, … tiles. */
      const gsize back = self->tiles_per_plot - 1 - index;
      const gsize columns_back = (gsize) ((sqrt (8 * (double) back + 1) - 1) / 2);

      column = self->across - 1 - columns_back;
      row = self->up - 1 - (back - columns_back * (columns_back + 1) / 2);
    }

  return (RecurrencePlace){
    .plot = unit / self->tiles_per_plot,
    .i = column * self->side,
    .j = row * self->side,
    .width = MIN (self->side, self->shape->width - column * self->side),
    .height = MIN (self->side, self->shape->height - row * self->side),
    .mirrored = self->shape->symmetric && row != column,
  };
}

RecurrenceTile
recurrence_tiling_get_tile (const RecurrenceTiling *self, gsize unit)
{
  const RecurrencePlace place = get_place (self, unit);
  const RecurrenceQuery *query = &self->queries[place.plot];
  const gsize i = query->x_first + place.i, j = query->y_first + place.j;
  RecurrenceTile tile = { place.width, place.height, (int32_t) j - (int32_t) i, place.mirrored };

  for (guint t = 0; t < (self->shape->joint != NULL ? 2 : 1); t++)
    tile.tests[t] = recurrence_space_make_test (t == 0 ? self->shape->space : self->shape->joint, i,
                                                j, query->low[t], query->high[t]);
  tile.has_gaps = memchr (tile.tests[0].x.kinds, RECURRENCE_VECTOR_MISSING, tile.width)
                  || memchr (tile.tests[0].y.kinds, RECURRENCE_VECTOR_MISSING, tile.height);
  while (self->task.bins > 0
         && (recurrence_key (query->high[0]) - recurrence_key (query->low[0])) >> tile.bin_shift
                >= self->task.bins)
    tile.bin_shift++;
  return tile;
}

static void
add_seam (const RecurrenceTiling *self, RecurrenceSeam seam, gsize offset, RecurrenceSeam *seams,
          AssayRoute *routes, guint *n)
{
  const gsize size = seam.diagonal ? sizeof (RecurrenceDiagonal) : sizeof (RecurrenceEnds);

  /* A seam lies within one stretch of `side` columns or lags, and the ranks take those in turn. */
  const gsize stretch = (gsize) (seam.first + (gssize) (self->across * self->side)) / self->side;

  if (seam.n == 0)
    return;
  routes[*n] = (AssayRoute){ offset, seam.n * size, stretch % self->ranks };
  seams[(*n)++] = seam;
}

static guint
list_seams (const RecurrenceTiling *self, gsize unit, RecurrenceSeam *seams, AssayRoute *routes)
{
  const RecurrenceTask *task = &self->task;
  const RecurrencePlace place = get_place (self, unit);
  const gssize corner = (gssize) place.j - (gssize) place.i;
  const gsize corner_at = task->diagonals_at + task->width * sizeof (RecurrenceDiagonal);
  guint n = 0;

  /* A tile on the main diagonal has counted the lines of both its triangles, but only those of the
   * upper one go on into other tiles. */
  const gsize below = self->shape->symmetric && corner == 0 ? 0 : place.width - 1;

  if (!task->lines)
    return 0;
  add_seam (self, (RecurrenceSeam){ FALSE, (gssize) place.i, place.width }, task->columns_at, seams,
            routes, &n);
  add_seam (self, (RecurrenceSeam){ FALSE, (gssize) place.j, place.mirrored ? place.height : 0 },
            task->rows_at, seams, routes, &n);
  add_seam (self, (RecurrenceSeam){ TRUE, corner - (gssize) below, below },
            corner_at - below * sizeof (RecurrenceDiagonal), seams, routes, &n);
  add_seam (self, (RecurrenceSeam){ TRUE, corner, place.height }, corner_at, seams, routes, &n);
  return n;
}

static void
keep_tile (gpointer data, gsize unit, gconstpointer partial)
{
  const RecurrenceTiling *self = data;
  const RecurrencePlace place = get_place (self, unit);

  self->merger->add (self->data, &self->task, &place, partial);
}

static guint
route_tile (gpointer data, gsize unit, AssayRoute *routes)
{
  RecurrenceSeam seams[ASSAY_MAX_ROUTES];

  return list_seams (data, unit, seams, routes);
}

static void
join_seam (gpointer data, gsize unit, guint index, gconstpointer bytes)
{
  const RecurrenceTiling *self = data;
  RecurrenceSeam seams[ASSAY_MAX_ROUTES];
  AssayRoute routes[ASSAY_MAX_ROUTES];

  list_seams (self, unit, seams, routes);
  self->merger->join (self->data, &seams[index], bytes);
}

gboolean
recurrence_tiling_merge (const RecurrenceTiling *self, gpointer data, gsize unit,
                         gconstpointer partial, GError **error)
{
  const gsize index = unit % self->tiles_per_plot;
  const RecurrencePlace place = get_place (self, unit);
  RecurrenceSeam seams[ASSAY_MAX_ROUTES];
  AssayRoute routes[ASSAY_MAX_ROUTES];
  const guint n = list_seams (self, unit, seams, routes);

  if (index == 0 && !self->merger->begin (data, error))
    return FALSE;
  self->merger->add (data, &self->task, &place, partial);
  for (guint i = 0; i < n; i++)
    self->merger->join (data, &seams[i], (const char *) partial + routes[i].offset);
  return index + 1 < self->tiles_per_plot || self->merger->end (data, place.plot, NULL, error);
}

static gboolean
merges_apart (const RecurrenceTiling *self)
{
  return self->tiles_per_plot == 1 && self->merger->merge_apart != NULL;
}

static gboolean
merge_tile (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  const RecurrenceTiling *self = data;

  if (merges_apart (self))
    return self->merger->merge_apart (self->data, self, unit, partial, error);
  return recurrence_tiling_merge (self, self->data, unit, partial, error);
}

/* Ranks that all merged every tile of a large plot would spend much of their time on that. */
static gboolean
run_round (RecurrenceTiling *self, AssayJob *job, AssayRound *round, GError **error)
{
  static const AssayRouting routing = { keep_tile, route_tile, join_seam };

  self->ranks = assay_job_count_ranks (job);
  if (self->ranks == 1 || self->n_queries > 1)
    return assay_job_run_round (job, round, error);

  round->routing = &routing;
  return self->merger->begin (self->data, error) && assay_job_run_round (job, round, error)
         && self->merger->end (self->data, 0, job, error);
}

gboolean
recurrence_tiling_run (RecurrenceTiling *self, AssayJob *job, GError **error)
{
  const RecurrenceShape *shape = self->shape;
  AssayRound round = {
    .work = self->work, .merge = merge_tile, .data = self, .portable = TRUE, .spread = TRUE
  };

  g_assert (
      shape->joint == NULL
      || memcmp (&shape->joint->embedding, &shape->space->embedding, sizeof (RecurrenceEmbedding))
             == 0);
  self->task.embedding = shape->space->embedding;
  self->task.n_tests = shape->joint != NULL ? 2 : 1;
  self->task.theiler = MIN (shape->theiler, RECURRENCE_MAX_ROWS);
  self->task.band = shape->band_everywhere ? self->task.theiler : 0;
  self->task.inner = shape->inner_white;

  choose_side (self, job);
  round.cpu_piece =
      count_piece_tiles (self, &cpu_taste, (gsize) 8 * assay_job_count_all_threads (job));
  round.gpu_piece =
      count_piece_tiles (self, &gpu_taste, 2 * (gsize) MAX (assay_job_count_gpus (job), 1));
  round.gpu_piece = MIN (round.gpu_piece, tiles_in_memory (self, job));
  round.units = self->tiles_per_plot * self->n_queries;
  round.partial_size = self->task.partial_size;
  if (merges_apart (self))
    round.merge_threads = (assay_job_get_threads (job) + 1) / 2;

  /* Tiles small enough for the CPU to help with a large plot would cost a GPU more than that gives.
   */
  if (self->side <= cpu_taste.largest)
    round.on_cpu = recurrence_cpu_do_piece;
#ifdef ASSAY_WITH_CUDA
  round.on_gpu = recurrence_gpu_do_piece;
#endif
  return run_round (self, job, &round, error);
}
