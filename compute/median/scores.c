/* The image is cut into tiles. For each channel of a tile, rows are blurred across into a ring that
 * stays in the first cache, and the ring is blurred down. Variances are differences of large sums,
 * which is why all is in double. */
#include "median/scores.h"

#include <math.h>

#include "base/shared.h"
#include "base/simd.h"
#include "engine/devices.h"
#include "engine/round.h"

#define SIDE 11
#define MIDDLE 5
#define SIGMA 1.5

#define TILE_WIDTH 64
#define TILE_HEIGHT 256
#define TILES_PER_PIECE 4

/* With the margin that its windows reach into, in whole vectors. */
#define ROW_LENGTH (TILE_WIDTH + 16)

/* What is blurred. The two variances are needed only as their sum. */
enum
{
  X,
  Y,
  SQUARES,
  PRODUCT,
  N_MAPS,
};

typedef struct
{
  const AssayImageShape *shape;
  gconstpointer samples;
} Source;

typedef struct
{
  guint64 absolute, squared;
  double similarity;
} Sums;

typedef struct
{
  Source image, reference;
  gsize tiles_across;
  double weights[MIDDLE + 1]; /* From the edge to the middle. */
  double c1, c2, full_scale;
  MedianScores *scores;
} Scoring;

typedef struct
{
  double row[N_MAPS][ROW_LENGTH];
  double ring[SIDE][N_MAPS][TILE_WIDTH];
  double blurred[N_MAPS][TILE_WIDTH];

  /* A sum for each column, so that the order of adding does not depend on the vectors' width. The
   * first two are whole numbers below 2^53. */
  double absolute[TILE_WIDTH], squared[TILE_WIDTH], similarity[TILE_WIDTH];
} Tile;

ASSAY_BODY void
load_strided (double *restrict row, const Source *source, gsize first, gsize count, guint stride)
{
  const guint8 *narrow = (const guint8 *) source->samples + first;
  const guint16 *wide = (const guint16 *) source->samples + (source->shape->depth == 8 ? 0 : first);

  if (source->shape->depth == 8)
    for (gsize i = 0; i < count; i++)
      row[i] = narrow[i * stride];
  else
    for (gsize i = 0; i < count; i++)
      row[i] = wide[i * stride];
}

/* The stride is a constant in each call, which lets it be vectorised. */
ASSAY_BODY void
load_row (double *restrict row, const Source *source, gsize pixel, guint channel, gsize count)
{
  const guint channels = source->shape->channels;
  const gsize first = pixel * channels + channel;

  if (channels == 1)
    load_strided (row, source, first, count, 1);
  else if (channels == 3)
    load_strided (row, source, first, count, 3);
  else
    load_strided (row, source, first, count, channels);
}

ASSAY_BODY void
add_differences (Tile *tile)
{
  for (int i = 0; i < TILE_WIDTH; i++)
    {
      const double difference = tile->row[X][i] - tile->row[Y][i];

      tile->absolute[i] += fabs (difference);
      tile->squared[i] += difference * difference;
    }
}

ASSAY_BODY void
blur (double *restrict out, const double *const *taps, const double *weights)
{
  for (gsize i = 0; i < TILE_WIDTH; i++)
    {
      double sum = weights[MIDDLE] * taps[MIDDLE][i];

      for (int k = 0; k < MIDDLE; k++)
        sum += weights[k] * (taps[k][i] + taps[SIDE - 1 - k][i]);
      out[i] = sum;
    }
}

ASSAY_BODY void
blur_across (Tile *tile, gsize y, const double *weights)
{
  const double *taps[SIDE];

  for (int i = 0; i < ROW_LENGTH; i++)
    {
      tile->row[SQUARES][i] = tile->row[X][i] * tile->row[X][i] + tile->row[Y][i] * tile->row[Y][i];
      tile->row[PRODUCT][i] = tile->row[X][i] * tile->row[Y][i];
    }
  for (int map = 0; map < N_MAPS; map++)
    {
      for (int k = 0; k < SIDE; k++)
        taps[k] = tile->row[map] + k;
      blur (tile->ring[y % SIDE][map], taps, weights);
    }
}

/* Of the windows that end in row `y`. */
ASSAY_BODY void
add_similarity (Tile *tile, gsize y, const Scoring *self)
{
  const double *taps[SIDE], c1 = self->c1, c2 = self->c2;

  for (int map = 0; map < N_MAPS; map++)
    {
      for (int k = 0; k < SIDE; k++)
        taps[k] = tile->ring[(y + 1 + k) % SIDE][map];
      blur (tile->blurred[map], taps, self->weights);
    }
  for (int i = 0; i < TILE_WIDTH; i++)
    {
      const double a = tile->blurred[X][i], b = tile->blurred[Y][i];
      const double product = a * b, squares = a * a + b * b;

      tile->similarity[i] += (2 * product + c1) * (2 * (tile->blurred[PRODUCT][i] - product) + c2)
                             / ((squares + c1) * (tile->blurred[SQUARES][i] - squares + c2));
    }
}

/* A tile counts its own pixels, and the windows whose top left corner is one of them. */
ASSAY_BODY Sums
score_tile (const Scoring *self, gsize index, Tile *tile)
{
  const AssayImageShape *shape = self->image.shape;
  const gsize left = index % self->tiles_across * TILE_WIDTH, width = shape->width - left;
  const gsize top = index / self->tiles_across * TILE_HEIGHT;
  const gsize rows = MIN (TILE_HEIGHT + SIDE - 1, shape->height - top);
  Sums sums = { 0 };

  *tile = (Tile){ 0 };
  for (guint channel = 0; channel < assay_shape_colours (shape); channel++)
    for (gsize y = 0; y < rows; y++)
      {
        const gsize pixel = (top + y) * shape->width + left;

        load_row (tile->row[X], &self->image, pixel, channel, MIN (width, ROW_LENGTH));
        load_row (tile->row[Y], &self->reference, pixel, channel, MIN (width, ROW_LENGTH));
        if (y < TILE_HEIGHT)
          add_differences (tile);
        if (width >= SIDE)
          blur_across (tile, y, self->weights);
        if (width >= SIDE && y >= SIDE - 1)
          add_similarity (tile, y, self);
      }

  for (gsize i = 0; i < TILE_WIDTH; i++)
    {
      sums.absolute += (guint64) tile->absolute[i];
      sums.squared += (guint64) tile->squared[i];
      sums.similarity += i + SIDE <= width ? tile->similarity[i] : 0;
    }
  return sums;
}

static Sums
score_tile_portably (const Scoring *self, gsize index, Tile *tile)
{
  return score_tile (self, index, tile);
}

ASSAY_AVX2 static Sums
score_tile_avx2 (const Scoring *self, gsize index, Tile *tile)
{
  return score_tile (self, index, tile);
}

static gboolean
score_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  Tile *tile = assay_worker_get_scratch (worker, sizeof (Tile), error);
  Sums *sums = piece->partials;

  for (gsize i = 0; tile != NULL && i < piece->count; i++)
    sums[i] = assay_devices_get_simd () == ASSAY_SIMD_AVX2
                  ? score_tile_avx2 (data, piece->first + i, tile)
                  : score_tile_portably (data, piece->first + i, tile);
  return tile != NULL;
}

static gboolean
merge_tile (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  const Scoring *self = data;
  const Sums *sums = partial;

  self->scores->absolute += (double) sums->absolute;
  self->scores->squared += (double) sums->squared / (self->full_scale * self->full_scale);
  self->scores->similarity += sums->similarity;
  return TRUE;
}

static void
make_weights (double *weights)
{
  double total = 0;

  for (int k = 0; k <= MIDDLE; k++)
    {
      weights[k] = exp (-(MIDDLE - k) * (MIDDLE - k) / (2 * SIGMA * SIGMA));
      total += k < MIDDLE ? 2 * weights[k] : weights[k];
    }
  for (int k = 0; k <= MIDDLE; k++)
    weights[k] /= total;
}

gboolean
median_score (const AssayImage *image, const AssayImage *reference, guint full_scale,
              MedianScores *scores, double work, AssayJob *job, GError **error)
{
  const AssayImageShape *shape = assay_image_get_shape (image);
  const double colours = assay_shape_colours (shape);
  Scoring self = {
    .image = { shape, assay_image_peek (image) },
    .reference = { assay_image_get_shape (reference), assay_image_peek (reference) },
    .tiles_across = assay_divide_up (shape->width, TILE_WIDTH),
    .c1 = pow (0.01 * full_scale, 2),
    .c2 = pow (0.03 * full_scale, 2),
    .full_scale = full_scale,
    .scores = scores,
  };
  const AssayRound round = { .units =
                                 self.tiles_across * assay_divide_up (shape->height, TILE_HEIGHT),
                             .work = work,
                             .cpu_piece = TILES_PER_PIECE,
                             .on_cpu = score_piece,
                             .merge = merge_tile,
                             .partial_size = sizeof (Sums),
                             .data = &self };

  make_weights (self.weights);
  scores->samples += colours * (double) assay_shape_pixels (shape);
  if (shape->width >= SIDE && shape->height >= SIDE)
    scores->windows += colours * (shape->width - SIDE + 1) * (shape->height - SIDE + 1);
  return assay_job_run_round (job, &round, error);
}

double
median_get_psnr (const MedianScores *scores)
{
  return scores->squared > 0 ? 10 * log10 (scores->samples / scores->squared) : NAN;
}

double
median_get_mae (const MedianScores *scores)
{
  return scores->samples > 0 ? scores->absolute / scores->samples : NAN;
}

double
median_get_ssim (const MedianScores *scores)
{
  return scores->windows > 0 ? scores->similarity / scores->windows : NAN;
}
