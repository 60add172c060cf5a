/* The CPU's round: pads each tile, hands it to the lanes, and counts what changed. */
#include <string.h>

#include "base/shared.h"
#include "base/simd.h"
#include "engine/devices.h"
#include "median/cpu-tile.h"
#include "median/sweep.h"

#define WIDEST_VECTOR 32

static MedianTileFunc
choose_lanes (gboolean narrow)
{
#ifdef __x86_64__
  if (assay_devices_get_simd () == ASSAY_SIMD_AVX2)
    return narrow ? median_narrow_avx2 : median_wide_avx2;
#endif
  return narrow ? median_narrow_portable : median_wide_portable;
}

static gboolean
reserve (MedianTile *tile, gboolean narrow, GError **error)
{
  const gsize radius = tile->plan->radius, rows = tile->rect.height + 2 * radius;
  const gsize side = 4 * radius + 2;

  tile->padded_stride = (tile->rect.width + 2 * radius) * tile->pixel_bytes;
  /* An odd number of cache lines, so that the rows of a window fall in different sets. */
  tile->stride = (tile->rect.width + 6 * radius + 16 + 31) / 32 * 32 + 16;

  const gsize padded = assay_round_up (rows * tile->padded_stride + MEDIAN_SLACK, 64);
  const gsize flags = assay_round_up (rows * tile->stride, 64);
  const gsize array = flags * (narrow ? sizeof (float) : sizeof (double));
  guchar *next = assay_worker_get_scratch (
      tile->worker, 2 * padded + 2 * flags + 6 * array + side * side * WIDEST_VECTOR, error);

  if (next == NULL)
    return FALSE;
  for (int c = 0; c < 4; c++, next += array)
    tile->planes[c] = next;
  tile->least = next;
  tile->winners = next += array;
  tile->padded = next += array;
  tile->shifted = next += padded;
  tile->impulses = next += padded;
  tile->wanted = next += flags;
  tile->table = next + flags;
  return TRUE;
}

static void
pad (MedianTile *tile, const guchar *source)
{
  const MedianPlan *plan = tile->plan;
  const int width = (int) plan->shape.width, radius = plan->radius;
  const int first = tile->rect.x - radius, end = tile->rect.x + tile->rect.width + radius;
  const MedianRect inside = median_grow (&plan->shape, tile->rect, radius);
  const gsize step = tile->pixel_bytes;

  for (int y = 0; y < tile->rect.height + 2 * radius; y++)
    {
      const int row = median_fold (plan->border, tile->rect.y - radius + y, plan->shape.height);
      const guchar *from = source + row * tile->target_stride;
      guchar *to = tile->padded + y * tile->padded_stride;

      memcpy (to + (inside.x - first) * step, from + inside.x * step, inside.width * step);
      for (int x = first; x < 0; x++)
        memcpy (to + (x - first) * step, from + median_fold (plan->border, x, width) * step, step);
      for (int x = width; x < end; x++)
        memcpy (to + (x - first) * step, from + median_fold (plan->border, x, width) * step, step);
    }
}

static gboolean
run_lanes (MedianTile *tile, const guchar *source, gboolean narrow, GError **error)
{
  if (!reserve (tile, narrow, error))
    return FALSE;
  pad (tile, source);
  tile->n_impulses = 0;
  return choose_lanes (narrow) (tile, error);
}

static void
restore_alpha (const MedianTile *tile, const guchar *source)
{
  const gsize bytes = tile->plan->shape.depth / 8;

  for (int y = 0; y < tile->rect.height; y++)
    for (int x = 1; x <= tile->rect.width; x++)
      {
        const gsize end = y * tile->target_stride + x * tile->pixel_bytes;

        tile->target[end - bytes] = source[end - bytes];
        tile->target[end - 1] = source[end - 1];
      }
}

ASSAY_BODY guint64
count_changed_of (const MedianTile *tile, const guchar *original, gsize step)
{
  guint64 changed = 0;

  for (int y = 0; y < tile->rect.height; y++)
    {
      const guchar *a = original + y * tile->target_stride;
      const guchar *b = tile->target + y * tile->target_stride;

      for (int x = 0; x < tile->rect.width; x++, a += step, b += step)
        {
          guchar bits = 0;

          for (gsize i = 0; i < step; i++)
            bits |= a[i] ^ b[i];
          changed += bits != 0;
        }
    }
  return changed;
}

ASSAY_BODY guint64
count_changed_portable (const MedianTile *tile, const guchar *original)
{
  switch (tile->pixel_bytes)
    {
    case 1:
      return count_changed_of (tile, original, 1);
    case 2:
      return count_changed_of (tile, original, 2);
    case 3:
      return count_changed_of (tile, original, 3);
    case 4:
      return count_changed_of (tile, original, 4);
    case 6:
      return count_changed_of (tile, original, 6);
    default:
      return count_changed_of (tile, original, 8);
    }
}

ASSAY_AVX2 static guint64
count_changed_avx2 (const MedianTile *tile, const guchar *original)
{
  return count_changed_portable (tile, original);
}

static gboolean
do_rect (const MedianSweep *sweep, AssayWorker *worker, MedianRect rect, MedianCounts *counts,
         GError **error)
{
  const MedianPlan *plan = sweep->plan;
  const gsize start = median_sweep_locate (sweep, rect);
  MedianTile tile = { plan,
                      worker,
                      rect,
                      assay_shape_pixel_bytes (&plan->shape),
                      .target = sweep->target + start,
                      .target_stride = assay_shape_row_bytes (&plan->shape) };
  const gboolean narrow = plan->shape.depth == 8 && plan->extra <= MEDIAN_NARROW_TERMS;

  if (!run_lanes (&tile, sweep->source, narrow, error)
      || (tile.overflowed && !run_lanes (&tile, sweep->source, FALSE, error)))
    return FALSE;
  if (plan->components < (int) plan->shape.channels)
    restore_alpha (&tile, sweep->source + start);

  counts->impulses += tile.n_impulses;
  if (sweep->original != NULL)
    counts->changed += assay_devices_get_simd () == ASSAY_SIMD_AVX2
                           ? count_changed_avx2 (&tile, sweep->original + start)
                           : count_changed_portable (&tile, sweep->original + start);
  return TRUE;
}

/* The largest rectangle that stays in a processor's cache. */
static MedianRect
get_largest (const MedianPlan *plan)
{
  return (MedianRect){ 0, 0, plan->radius <= 4 ? 256 : 512, 48 + 12 * plan->radius };
}

/* A tile that was cut for a GPU is done in parts. */
gboolean
median_cpu_do_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const MedianSweep *sweep = data;
  const MedianRect tile = median_sweep_get_tile (sweep, piece->first);
  const MedianRect most = get_largest (sweep->plan);
  MedianCounts *counts = piece->partials;

  *counts = (MedianCounts){ 0 };
  for (int y = 0; y < tile.height; y += most.height)
    for (int x = 0; x < tile.width; x += most.width)
      {
        const MedianRect part = { tile.x + x, tile.y + y, MIN (most.width, tile.width - x),
                                  MIN (most.height, tile.height - y) };

        if (!assay_worker_check (worker, error) || !do_rect (sweep, worker, part, counts, error))
          return FALSE;
      }
  return TRUE;
}

void
median_cpu_cut (MedianSweep *sweep, guint threads)
{
  const MedianRect most = get_largest (sweep->plan);

  /* The margins are work done twice, but every thread should have tiles. */
  const gsize share = assay_shape_pixels (&sweep->plan->shape) / most.width / threads / 2;

  sweep->passes = 1;
  if (assay_tiny_pieces ())
    median_sweep_cut (sweep, 11, 5);
  else
    median_sweep_cut (sweep, most.width, (int) CLAMP (share, 16, (gsize) most.height));
}
