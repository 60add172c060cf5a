/* Tiles are taken to lie as far apart as the sample's rows do, and to be as wide as its closest
 * pairs suggest. That tells how many edges pass between them, which is what costs time. */
#include "correlation/estimate.h"

#include <math.h>

#include "correlation/tile.h"
#include "engine/devices.h"

/* The closest of a sample's pairs are too few to go by, and are taken to fill a disc evenly. */
#define CLOSE_PAIRS 40

#define SHELLS 128

/* The separations between two tiles spread so many of their widths to either side, and those
 * between a tile and a group so many. */
#define TILE_SPREAD 1.3
#define GROUP_SPREAD 4.3

#define SORT_SECONDS_PER_ROW 120e-9
#define SERIAL_ROWS 12000 /* Fewer are sorted by one thread. */
#define UPLOAD_SECONDS_PER_ROW 2e-9
#define RUN_SECONDS 150e-6

/* Foreseeing the work of triangles, and starting on it, up to so many rows. */
#define TRIANGLE_START_SECONDS_PER_ROW 70e-9
#define TRIANGLE_START_ROWS 1e5

/* Seconds for two or three tiles, and factors for weights. */
typedef struct
{
  double boxes, edge, dz_edge, each_pair, weighted_pairs;
  double link, margin, overlap, each_triangle, weighted_triangles;
} Rates;

/* Fitted to a core with AVX2, and to an H200. */
static const Rates cpu_rates = { 1e-8, 9e-8, 9e-8, 1.4e-6, 1.5, 5e-8, 2.8e-8, 1.1e-7, 7.7e-6, 7.8 };
static const Rates gpu_rates = {
  7e-11, 1.4e-10, 1e-10, 3.7e-9, 2.5, 1.7e-9, 5e-11, 3.7e-10, 5e-8, 7
};

/* Shares of all pairs of tiles. */
typedef struct
{
  double near, mixed; /* In range, and also with an edge between them. */
  double edges;       /* For those that are near, on average. */
  double seconds;     /* Of their pairs of points. */
} Encounters;

/* How many of some rising values are below the limit. */
static gsize
count_below (const double *values, gsize n, double limit)
{
  gsize below = 0;

  for (gsize left = n + 1; left > 1; left -= left / 2)
    below += values[below + left / 2 - 1] < limit ? left / 2 : 0;
  return below;
}

static double
get_share_closer (const CorrelationSample *sample, double chord)
{
  const double close = sample->chords[CLOSE_PAIRS];

  return (chord < close ? CLOSE_PAIRS * pow (chord / close, 2)
                        : (double) count_below (sample->chords, sample->n, chord))
         / (double) sample->n;
}

static double
get_range (const CorrelationBins *bins)
{
  return sqrt (MIN (bins->edges[bins->n], 4));
}

static double
count_tiles (gsize rows)
{
  return (double) rows / CORRELATION_TILE + 1;
}

/* Redshift, scaled as the sorting does, is a third dimension unless the field is too shallow. */
static double
get_tile_width (const CorrelationBins *bins, const CorrelationSample *sample, gsize rows)
{
  const double area = G_PI * pow (sample->chords[CLOSE_PAIRS], 2) * (double) sample->n / CLOSE_PAIRS
                      / count_tiles (rows);

  return MAX (sqrt (area),
              bins->n_dz > 0 ? cbrt (area * 2 * get_range (bins) / sample->dz_share) : 0);
}

static Encounters
meet (const Rates *rates, const CorrelationBins *bins, const CorrelationSample *sample,
      double width, double spread)
{
  const double range = get_range (bins), reach = width * spread;
  const double step = MIN (range + reach, sample->chords[sample->n - 1] * 1.01) / SHELLS;
  const double dz_near = bins->n_dz > 0 ? fmin (sample->dz_share * (1 + width / range), 1) : 1;
  const double dz_edges = bins->n_dz * fmin (2 * width / range, 1);
  Encounters self = { 0 };

  for (int shell = 0; shell < SHELLS; shell++)
    {
      const double share = dz_near
                           * (get_share_closer (sample, (shell + 1) * step)
                              - get_share_closer (sample, shell * step));
      const double nearest = MAX ((shell + 0.5) * step - reach, 1e-30),
                   farthest = (shell + 0.5) * step + reach;
      const double edges = (double) count_below (bins->edges, bins->n + 1, farthest * farthest)
                           - (double) count_below (bins->edges, bins->n + 1, nearest * nearest);

      self.near += share;
      self.mixed += edges + dz_edges > 0 ? share : 0;
      self.edges += share * edges;
      self.seconds +=
          share * MIN (rates->edge * edges + rates->dz_edge * dz_edges, rates->each_pair);
    }
  self.edges = self.near > 0 ? self.edges / self.near : 0;
  return self;
}

/* The share of triples that are all near, if this share of pairs is. */
static double
get_triple_share (double near)
{
  return near * near * (0.6 + 0.4 * near);
}

static double
time_count (const Rates *rates, CorrelationShape shape, const CorrelationBins *bins,
            const CorrelationSample *sample, gsize n_first, gsize n_second, gboolean weighted)
{
  const gsize n_last = n_second > 0 ? n_second : n_first;
  const double width =
      (get_tile_width (bins, sample, n_first) + get_tile_width (bins, sample, n_last)) / 2;
  const Encounters tiles = meet (rates, bins, sample, width, TILE_SPREAD);
  const Encounters groups = meet (rates, bins, sample, width, GROUP_SPREAD);
  const double pairs = count_tiles (n_first) * count_tiles (n_last) / (n_second > 0 ? 1 : 2);

  if (shape == CORRELATION_PAIRS || tiles.near == 0)
    return pairs * (rates->boxes * groups.mixed + tiles.seconds)
           * (weighted ? rates->weighted_pairs : 1);

  const double layers = pow (1 + tiles.edges, 2);
  const double each =
      rates->margin * layers
      + pow (tiles.mixed / tiles.near, 3) * MIN (rates->overlap * layers, rates->each_triangle);

  return pairs * count_tiles (n_first) / (n_second > 0 ? 2 : 3)
         * (get_triple_share (groups.near) * rates->link / CORRELATION_TILE
            + get_triple_share (tiles.near) * each * (weighted ? rates->weighted_triangles : 1));
}

AssayCost
correlation_estimate (CorrelationShape shape, const CorrelationBins *bins,
                      const CorrelationSample *sample, gsize n_first, gsize n_second,
                      gboolean weighted)
{
  const double rows = (double) (n_first + n_second);
  const double start = shape == CORRELATION_TRIANGLES
                           ? TRIANGLE_START_SECONDS_PER_ROW * MIN (rows, TRIANGLE_START_ROWS)
                           : 0;
  AssayCost cost = { start, start + UPLOAD_SECONDS_PER_ROW * rows };

  if (sample->n > CLOSE_PAIRS)
    {
      cost.cpu_seconds += time_count (&cpu_rates, shape, bins, sample, n_first, n_second, weighted);
      cost.gpu_seconds += time_count (&gpu_rates, shape, bins, sample, n_first, n_second, weighted);
    }
  return cost;
}

AssayCost
correlation_estimate_sorting (gsize rows)
{
  const double shared = (double) rows / assay_devices_get_cpu ()->threads;

  return (AssayCost){ RUN_SECONDS + SORT_SECONDS_PER_ROW * (double) rows,
                      RUN_SECONDS
                          + SORT_SECONDS_PER_ROW * (shared + (double) MIN (rows, SERIAL_ROWS)) };
}
