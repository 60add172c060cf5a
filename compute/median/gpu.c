/* The GPU's round. A tile is a strip of whole rows where memory allows. It travels packed, with the
 * margin that several passes need, and stays on the device through them all. */
#include <string.h>

#include "median/gpu-kernels.h"
#include "median/sweep.h"

/* Enough to fill a large GPU, and few enough that copies overlap within an ordinary photograph. */
#define TILE_PIXELS (1 << 21)

/* These keep a tile's rows within the staging, and its blocks within a grid. */
#define LONGEST_SIDE 8192

/* Beyond this margin, filtering it again and again costs more than another trip does. */
#define MOST_MARGIN 24

/* Few enough for a CPU thread, and not so few that their margin is most of its work. */
#define STRIP_ROWS 16

enum
{
  SOURCE,
  EVEN_PASS,
  ODD_PASS,
  PADDED,
  KEYS,
  COUNTS,
  N_BUFFERS
};

static guint64
get_sizes (const MedianSweep *sweep, gsize *sizes)
{
  const MedianPlan *plan = sweep->plan;
  const gsize rim = 2 * (gsize) plan->radius, margin = rim * sweep->passes;
  const gsize width = MIN (sweep->tile_width + margin, plan->shape.width);
  const gsize height =
      MIN ((gsize) sweep->tile_height * sweep->gpu_tiles + margin, plan->shape.height);
  guint64 total = 0;

  sizes[SOURCE] = sizes[EVEN_PASS] = width * height * assay_shape_pixel_bytes (&plan->shape);
  sizes[ODD_PASS] = sweep->passes > 1 ? sizes[SOURCE] : 0;
  sizes[PADDED] = (width + rim) * (height + rim) * plan->shape.depth / 2;
  sizes[KEYS] = plan->by_channel ? 0 : width * height * sizeof (guint64);
  sizes[COUNTS] = sizeof (AssayMedianCounts);
  for (int b = 0; b < N_BUFFERS; b++)
    total += sizes[b];
  /* The original's tile, for counting changes, lies after the source's. */
  sizes[SOURCE] += sizes[EVEN_PASS];
  return total + sizes[EVEN_PASS];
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

static gboolean
gather_rows (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  const Rows *rows = data;

  for (gsize done = 0; done < bytes; done += rows->row_bytes)
    memcpy ((guchar *) staging + done,
            rows->first + (offset + done) / rows->row_bytes * rows->stride, rows->row_bytes);
  return TRUE;
}

static gboolean
scatter_rows (gpointer data, gsize offset, gsize bytes, gpointer staging, GError **error)
{
  const Rows *rows = data;

  for (gsize done = 0; done < bytes; done += rows->row_bytes)
    memcpy (rows->first + (offset + done) / rows->row_bytes * rows->stride,
            (guchar *) staging + done, rows->row_bytes);
  return TRUE;
}

static gboolean
upload (const MedianSweep *sweep, AssayWorker *worker, const guchar *image, MedianPatch patch,
        GError **error)
{
  Rows rows = get_rows (sweep, image, patch.rect);

  return assay_worker_upload_with (worker, patch.samples, patch.rect.height * rows.row_bytes,
                                   rows.row_bytes, gather_rows, &rows, error);
}

static gboolean
download (const MedianSweep *sweep, AssayWorker *worker, MedianPatch patch, GError **error)
{
  Rows rows = get_rows (sweep, sweep->target, patch.rect);

  return assay_worker_download_with (worker, patch.samples, patch.rect.height * rows.row_bytes,
                                     rows.row_bytes, scatter_rows, &rows, error);
}

static MedianRect
join_tiles (const MedianSweep *sweep, const AssayPiece *piece)
{
  MedianRect rect = median_sweep_get_tile (sweep, piece->first);
  const MedianRect last = median_sweep_get_tile (sweep, piece->first + piece->count - 1);

  rect.height = last.y + last.height - rect.y;
  return rect;
}

/* The counts of all its tiles are given as those of the first. */
gboolean
median_gpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const MedianSweep *sweep = data;
  const MedianPlan *plan = sweep->plan;
  const MedianRect rect = join_tiles (sweep, piece);
  gpointer buffers[N_BUFFERS];
  gsize sizes[N_BUFFERS];

  memset (piece->partials, 0, piece->count * sizeof (AssayMedianCounts));
  get_sizes (sweep, sizes);
  if (!assay_worker_reserve (worker, N_BUFFERS, sizes, buffers, error))
    return FALSE;

  MedianPatch source = { buffers[SOURCE],
                         median_grow (&plan->shape, rect, (int) sweep->passes * plan->radius) };
  MedianPatch original = sweep->original == sweep->source ? source : (MedianPatch){ NULL };

  if (sweep->original != NULL && original.samples == NULL)
    {
      original = (MedianPatch){ (guchar *) buffers[SOURCE] + sizes[EVEN_PASS], rect };
      if (!upload (sweep, worker, sweep->original, original, error))
        return FALSE;
    }
  if (!upload (sweep, worker, sweep->source, source, error))
    return FALSE;

  for (int i = 0, left = (int) sweep->passes - 1; left >= 0; i++, left--)
    {
      const MedianPass pass = {
        .source = source,
        .target = { buffers[EVEN_PASS + i % 2],
                    median_grow (&plan->shape, rect, left * plan->radius) },
        .original = left == 0 ? original : (MedianPatch){ NULL },
        .own = rect,
        .padded = buffers[PADDED],
        .keys = buffers[KEYS],
        .counts = buffers[COUNTS],
      };
      const int status = median_launch_pass (plan, &pass, i == 0, assay_worker_get_stream (worker));

      if (!assay_worker_check_launch (worker, status, error))
        return FALSE;
      source = pass.target;
    }
  return download (sweep, worker, source, error)
         && assay_worker_download (worker, piece->partials, buffers[COUNTS], sizes[COUNTS], error);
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
    {
      const int width = (int) MIN (sweep->plan->shape.width, LONGEST_SIDE);

      median_sweep_cut (sweep, width, MIN (TILE_PIXELS / width, LONGEST_SIDE));
    }

  /* With too little memory even for one pixel, reserving it says so. */
  while (get_sizes (sweep, sizes) > budget && sweep->tile_width * sweep->tile_height > 1)
    {
      const int margin = 2 * radius * (int) sweep->passes;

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
