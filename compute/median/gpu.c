/* The GPU's round. A tile is a strip of whole rows where memory allows. It travels packed, with the
 * margin that several passes need. Its rows are filtered in steps as they arrive, each through all
 * passes, while those before them travel back. */
#include <string.h>

#include "median/gpu-kernels.h"
#include "median/sweep.h"

/* A tile has as many pixels as take this many distances, within the next two. The least is for
 * tiles that several devices share. */
#define TILE_WORK ((gsize) 1 << 32)
#define LEAST_TILE_PIXELS (1 << 21)
#define MOST_TILE_PIXELS (1 << 23)

/* The width of a tile where the image is high enough to fill it, and the most where it is not. */
#define USUAL_WIDTH 8192
#define MOST_WIDTH ((int) (ASSAY_MAX_GRAIN / 8))

/* A step fills a large GPU, is much higher than its margin, and has no more blocks than a grid. */
#define STEP_PIXELS (1 << 20)
#define STEP_MARGINS 64
#define MOST_STEP_ROWS 32768

/* Beyond this margin, filtering it again and again costs more than another trip does. */
#define MOST_MARGIN 24

/* Few enough for a CPU thread, and not so few that their margin is most of its work. */
#define STRIP_ROWS 16

enum
{
  SOURCE,
  ORIGINAL,
  TARGET,
  EVEN_PASS,
  ODD_PASS,
  PADDED,
  KEYS,
  COUNTS,
  N_BUFFERS
};

static int
get_margin (const MedianSweep *sweep)
{
  return (int) sweep->passes * sweep->plan->radius;
}

/* The most in a step. */
static int
count_step_rows (const MedianSweep *sweep)
{
  const int wanted = MAX (STEP_PIXELS / sweep->tile_width, STEP_MARGINS * get_margin (sweep));

  return MIN (assay_tiny_pieces () ? 4 : MIN (wanted, MOST_STEP_ROWS),
              sweep->tile_height * (int) sweep->gpu_tiles);
}

static guint64
get_sizes (const MedianSweep *sweep, gsize *sizes)
{
  const AssayImageShape *shape = &sweep->plan->shape;
  const gsize rim = 2 * (gsize) sweep->plan->radius, margins = 2 * (gsize) get_margin (sweep);
  const gsize width = MIN (sweep->tile_width + margins, shape->width);
  const gsize height = MIN ((gsize) sweep->tile_height * sweep->gpu_tiles + margins, shape->height);
  const gsize step = MIN (count_step_rows (sweep) + margins, shape->height);
  const gsize row_bytes = width * assay_shape_pixel_bytes (shape);
  guint64 total = 0;

  sizes[SOURCE] = sizes[ORIGINAL] = sizes[TARGET] = height * row_bytes;
  sizes[EVEN_PASS] = sweep->passes > 1 ? step * row_bytes : 0;
  sizes[ODD_PASS] = sweep->passes > 2 ? step * row_bytes : 0;
  sizes[PADDED] = (width + rim) * (step + rim) * shape->depth / 2;
  sizes[KEYS] = width * step * sizeof (guint64);
  sizes[COUNTS] = sizeof (MedianCounts);
  for (int b = 0; b < N_BUFFERS; b++)
    total += sizes[b];
  return total;
}

/* A rectangle of an image on the host. */
typedef struct
{
  guchar *first;
  gsize row_bytes, stride;
} Rows;

static Rows
get_rows (const MedianSweep *sweep, const guchar *image, MedianRect rect)
{
  return (Rows){ (guchar *) image + median_sweep_locate (sweep, rect),
                 rect.width * assay_shape_pixel_bytes (&sweep->plan->shape),
                 assay_shape_row_bytes (&sweep->plan->shape) };
}

static void
copy_rows (const Rows *rows, gsize offset, gsize bytes, guchar *staging, gboolean into_image)
{
  const gsize run = rows->row_bytes == rows->stride ? bytes : rows->row_bytes;
  guchar *row = rows->first + offset / rows->row_bytes * rows->stride;

  for (guchar *flat = staging; flat < staging + bytes; flat += run, row += rows->stride)
    memcpy (into_image ? row : flat, into_image ? flat : row, run);
}

static gboolean
gather_rows (gpointer rows, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  copy_rows (rows, offset, bytes, staging, FALSE);
  return TRUE;
}

static gboolean
scatter_rows (gpointer rows, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  copy_rows (rows, offset, bytes, staging, TRUE);
  return TRUE;
}

static AssayCopy
describe_copy (MedianPatch patch, Rows *rows, AssaySpanFunc func)
{
  return (AssayCopy){ patch.samples, patch.rect.height * rows->row_bytes, rows->row_bytes, func,
                      rows };
}

static MedianRect
join_tiles (const MedianSweep *sweep, const AssayPiece *piece)
{
  MedianRect rect = median_sweep_get_tile (sweep, piece->first);
  const MedianRect last = median_sweep_get_tile (sweep, piece->first + piece->count - 1);

  rect.height = last.y + last.height - rect.y;
  return rect;
}

typedef struct
{
  const MedianSweep *sweep;
  AssayWorker *worker;
  gpointer buffers[N_BUFFERS];
  MedianPatch source, target, original;
  int rows_done;
} Tile;

static gsize
get_row_bytes (const Tile *self, MedianPatch patch)
{
  return patch.rect.width * assay_shape_pixel_bytes (&self->sweep->plan->shape);
}

static gboolean
launch_step (Tile *self, int rows, GError **error)
{
  const MedianPlan *plan = self->sweep->plan;
  const MedianRect whole = self->target.rect;
  MedianPass pass = { .target = self->source,
                      .own = { whole.x, whole.y + self->rows_done, whole.width, rows },
                      .padded = self->buffers[PADDED],
                      .keys = self->buffers[KEYS],
                      .counts = self->buffers[COUNTS] };

  for (int i = 0, left = (int) self->sweep->passes - 1; left >= 0; i++, left--)
    {
      pass.source = pass.target;
      pass.target = (MedianPatch){ self->buffers[EVEN_PASS + i % 2],
                                   median_grow (&plan->shape, pass.own, left * plan->radius) };
      if (left == 0)
        {
          pass.target.samples = (guchar *) self->target.samples
                                + self->rows_done * get_row_bytes (self, self->target);
          pass.original = self->original;
        }

      const int status = median_launch_pass (plan, &pass, i == 0 && self->rows_done == 0,
                                             assay_worker_get_stream (self->worker));
      if (!assay_gpu_check (status, error))
        return FALSE;
    }
  self->rows_done += rows;
  return TRUE;
}

static gboolean
launch_steps (gpointer data, gsize arrived, gsize *ready, GError **error)
{
  Tile *self = data;
  const MedianRect from = self->source.rect, to = self->target.rect;
  const int have = (int) (arrived / get_row_bytes (self, self->source));
  const int end = have == from.height ? to.height : from.y + have - get_margin (self->sweep) - to.y;
  const int most = count_step_rows (self->sweep), least = end == to.height ? 1 : MAX (most / 4, 1);

  while (end - self->rows_done >= least)
    if (!launch_step (self, MIN (end - self->rows_done, most), error))
      return FALSE;
  *ready = self->rows_done * get_row_bytes (self, self->target);
  return TRUE;
}

static gboolean
supply_original (Tile *self, GError **error)
{
  const MedianSweep *sweep = self->sweep;

  if (sweep->original == sweep->source)
    self->original = self->source;
  if (sweep->original == sweep->source || sweep->original == NULL)
    return TRUE;

  Rows rows = get_rows (sweep, sweep->original, self->target.rect);

  self->original = (MedianPatch){ self->buffers[ORIGINAL], self->target.rect };
  return assay_worker_upload_with (self->worker, self->original.samples,
                                   self->target.rect.height * rows.row_bytes, rows.row_bytes,
                                   gather_rows, &rows, error);
}

/* The counts of all its tiles are given as those of the first. */
gboolean
median_gpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const MedianSweep *sweep = data;
  const MedianRect rect = join_tiles (sweep, piece);
  Tile tile = { sweep, worker };
  gsize sizes[N_BUFFERS];

  memset (piece->partials, 0, piece->count * sizeof (MedianCounts));
  get_sizes (sweep, sizes);
  if (!assay_worker_reserve (worker, N_BUFFERS, sizes, tile.buffers, error))
    return FALSE;
  tile.source = (MedianPatch){ tile.buffers[SOURCE],
                               median_grow (&sweep->plan->shape, rect, get_margin (sweep)) };
  tile.target = (MedianPatch){ tile.buffers[TARGET], rect };

  Rows from = get_rows (sweep, sweep->source, tile.source.rect);
  Rows to = get_rows (sweep, sweep->target, rect);
  const AssayCopy input = describe_copy (tile.source, &from, gather_rows);
  const AssayCopy output = describe_copy (tile.target, &to, scatter_rows);

  return supply_original (&tile, error)
         && assay_worker_relay (worker, &input, &output, launch_steps, &tile, error)
         && assay_worker_download (worker, piece->partials, tile.buffers[COUNTS], sizes[COUNTS],
                                   error);
}

static void
cut_freely (MedianSweep *sweep, gboolean shared)
{
  const AssayImageShape *shape = &sweep->plan->shape;
  const gsize side = 4 * (gsize) sweep->plan->radius + 1;
  const gsize by_work = shared ? 0 : TILE_WORK / (side * side * sweep->passes);
  const int pixels = (int) CLAMP (by_work, LEAST_TILE_PIXELS, MOST_TILE_PIXELS);
  const int widest =
      CLAMP (pixels / (int) shape->height, USUAL_WIDTH, MOST_WIDTH - 2 * MOST_MARGIN);
  const int width = MIN ((int) shape->width, widest);

  median_sweep_cut (sweep, width, pixels / width);
}

void
median_gpu_cut (MedianSweep *sweep, guint64 budget, gboolean shared)
{
  const int radius = sweep->plan->radius;
  gsize sizes[N_BUFFERS];

  sweep->gpu_tiles = 1;
  sweep->passes = MIN (sweep->passes, MAX (assay_tiny_pieces () ? 2 : MOST_MARGIN / radius, 1));
  if (assay_tiny_pieces ())
    median_sweep_cut (sweep, 37, 9);
  else
    cut_freely (sweep, shared);

  /* With too little memory even for one pixel, reserving it says so. */
  while (get_sizes (sweep, sizes) > budget && sweep->tile_width * sweep->tile_height > 1)
    {
      const int margin = 2 * get_margin (sweep);

      if (sweep->passes > 1 && MAX (sweep->tile_width, sweep->tile_height) < 4 * margin)
        sweep->passes--;
      else if (sweep->tile_height > MIN (4 * margin, sweep->tile_width - 1)
               && sweep->tile_height > 1)
        median_sweep_cut (sweep, sweep->tile_width, (sweep->tile_height + 1) / 2);
      else
        median_sweep_cut (sweep, (sweep->tile_width + 1) / 2, sweep->tile_height);
    }

  if (shared && sweep->passes == 1 && sweep->tile_width == (int) sweep->plan->shape.width
      && sweep->tile_height > STRIP_ROWS)
    {
      const guint strips = (guint) sweep->tile_height / STRIP_ROWS;

      /* Rounding up, for as many pieces as before, must not pass the budget. */
      sweep->tile_height = (sweep->tile_height - 1) / (int) strips + 1;
      sweep->gpu_tiles = strips;
      if (get_sizes (sweep, sizes) > budget)
        sweep->tile_height--;
    }
}
