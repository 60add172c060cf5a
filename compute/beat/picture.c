#include "beat/picture.h"

#include "base/select.h"
#include "beat/cpu.h"

/* A column of pixels shows at most this many windows, and fewer if their work would exceed this. */
#define MOST_WINDOWS_SHOWN 8
#define COLUMN_WORK (1 << 17)

/* Positions are even if none is further than this many steps from its even place. Uneven ones get
 * more cells than windows, so that crowded windows can be told apart. */
#define EVEN_ENOUGH 0.1
#define UNEVEN_CELLS 16

/* Far below any colour bar, for no power at all. */
#define SILENCE_DB (-4000)

/* The noise is judged from this many windows, and this many bins of each. */
#define NOISE_WINDOWS 12
#define NOISE_BINS 128

typedef struct
{
  const BeatSignal *signal;
  gsize starts[NOISE_WINDOWS], windows;
  double powers[NOISE_WINDOWS * NOISE_BINS];
} Noise;

static void
sample_noise (gpointer data, const BeatSpectra *spectra)
{
  Noise *self = data;
  const BeatTransform *transform = &self->signal->plan->transform;

  for (gsize lane = 0; lane < spectra->n; lane++)
    for (gsize k = 0; k < NOISE_BINS; k++)
      {
        const gsize place = transform->places[k * transform->bins / NOISE_BINS];

        self->powers[(spectra->first + lane) * NOISE_BINS + k] =
            spectra->powers[place * spectra->lanes + lane];
      }
}

static gboolean
do_noise_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  Noise *self = data;
  const BeatSignal *signal = self->signal;
  const gsize window = signal->sweeps->window;
  const BeatBlock block = { self->starts, self->windows, window, self->windows * window };

  return beat_cpu_transform (&signal->plan->transform, signal->i, signal->q, &block, worker,
                             sample_noise, self, error);
}

gboolean
beat_estimate_noise (const BeatSignal *signal, gsize windows, AssayJob *job, double *power,
                     GError **error)
{
  const gboolean is_heavy = beat_plan_get_work (&signal->plan->transform) > COLUMN_WORK;
  Noise noise = { signal, .windows = is_heavy ? BEAT_MAX_LANES : NOISE_WINDOWS };
  const AssayRound round = { .units = 1, .on_cpu = do_noise_piece, .data = &noise };
  const gsize n = noise.windows * NOISE_BINS;

  for (gsize k = 0; k < noise.windows; k++)
    beat_sweeps_list_starts (signal->sweeps, (2 * k + 1) * windows / (2 * noise.windows), 1,
                             &noise.starts[k]);
  if (!assay_job_run_round (job, &round, error))
    return FALSE;
  *power = assay_select (noise.powers, n, n / 2);
  return TRUE;
}

typedef struct
{
  BeatPlan *plan;
  AssayColumn *i, *q, *positions;
  gsize first_row, step, windows;
  gboolean falling;
  double x_min, cell_width;
} Picture;

typedef struct
{
  const Picture *picture;
  const AssayRegion *region;
  gsize shown; /* Windows in a column of pixels, at most. */
  float *values;
} Rendering;

/* Here windows are counted from the left. */
static double
get_position (const Picture *self, gsize index)
{
  return assay_column_peek (self->positions)[self->falling ? self->windows - 1 - index : index];
}

static gsize
count_left_of (const Picture *self, double x)
{
  gsize low = 0, high = self->windows;

  while (low < high)
    {
      const gsize middle = (low + high) / 2;

      if (get_position (self, middle) < x)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static double
get_edge (const Rendering *self, gsize pixel)
{
  const gsize cell = self->region->column + pixel * self->region->columns / self->region->width;

  return self->picture->x_min + (double) cell * self->picture->cell_width;
}

/* Lists the rising starts of the windows that a column of pixels shows, and gives their number. */
static gsize
choose_windows (const Rendering *self, gsize pixel, gsize *starts)
{
  const Picture *picture = self->picture;
  const double left = get_edge (self, pixel), right = get_edge (self, pixel + 1);
  gsize first = count_left_of (picture, left), count = count_left_of (picture, right) - first;

  if (count == 0)
    {
      /* The nearer of the two beside it. */
      if (first == picture->windows
          || (first > 0
              && left - get_position (picture, first - 1) < get_position (picture, first) - right))
        first--;
      count = 1;
    }
  if (picture->falling)
    first = picture->windows - first - count;

  const gsize n = MIN (count, self->shown);

  for (gsize k = 0; k < n; k++)
    starts[k] = picture->first_row + (first + (2 * k + 1) * count / (2 * n)) * picture->step;
  return n;
}

/* The windows of some columns of pixels. */
typedef struct
{
  const Rendering *rendering;
  gsize starts[BEAT_MAX_LANES * MOST_WINDOWS_SHOWN];
  gsize pixels[BEAT_MAX_LANES * MOST_WINDOWS_SHOWN];
} Strip;

static void
paint_spectra (gpointer data, const BeatSpectra *spectra)
{
  const Strip *strip = data;
  const AssayRegion *region = strip->rendering->region;
  const BeatTransform *transform = &strip->rendering->picture->plan->transform;

  for (gsize y = 0; y < region->height; y++)
    {
      const gsize first = region->row + y * region->rows / region->height;
      const gsize end = region->row + (y + 1) * region->rows / region->height;
      double highest[BEAT_MAX_LANES] = { 0 };

      for (gsize row = first; row < end; row++)
        {
          const gsize place = transform->places[row < transform->bins ? row : 0];

          for (gsize lane = 0; lane < spectra->n; lane++)
            highest[lane] = MAX (highest[lane], spectra->powers[place * spectra->lanes + lane]);
        }

      for (gsize lane = 0; lane < spectra->n; lane++)
        {
          float *value =
              &strip->rendering->values[y * region->width + strip->pixels[spectra->first + lane]];
          const float decibels = 10 * log10 (highest[lane]);

          *value = MAX (*value, decibels);
        }
    }
}

static gboolean
render_piece (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Rendering *self = data;
  const Picture *picture = self->picture;
  const BeatTransform *transform = &picture->plan->transform;
  const gsize end = piece->first + piece->count;

  for (gsize first = piece->first; first < end; first += BEAT_MAX_LANES)
    {
      const gsize n = MIN (BEAT_MAX_LANES, end - first);
      Strip strip = { self };
      BeatBlock block = { strip.starts, 0, transform->window };

      for (gsize k = 0; k < n; k++)
        {
          const gsize pixel = picture->falling ? first + n - 1 - k : first + k;

          for (gsize added = choose_windows (self, pixel, strip.starts + block.n); added > 0;
               added--)
            strip.pixels[block.n++] = pixel;
        }
      block.capacity = block.n * block.window;
      if (!beat_cpu_transform (transform, picture->i, picture->q, &block, worker, paint_spectra,
                               &strip, error))
        return FALSE;
    }
  return TRUE;
}

/* So few windows are not worth a trip to the GPU. */
static gboolean
render (gconstpointer data, const AssayRegion *region, float *values, AssayJob *job, GError **error)
{
  const Picture *picture = data;
  const BeatTransform *transform = &picture->plan->transform;
  const gsize shown = CLAMP (COLUMN_WORK / beat_plan_get_work (transform), 1, MOST_WINDOWS_SHOWN);
  const AssayRound round = {
    .units = region->width,
    .cpu_piece = beat_cpu_choose_piece (transform, job, region->width, shown),
    .on_cpu = render_piece,
    .data = &(Rendering){ picture, region, shown, values },
  };

  for (gsize k = 0; k < (gsize) region->width * region->height; k++)
    values[k] = SILENCE_DB;
  return assay_job_run_round (job, &round, error);
}

static void
picture_free (gpointer data)
{
  Picture *self = data;

  beat_plan_unref (self->plan);
  assay_column_unref (self->i);
  assay_column_unref (self->q);
  assay_column_unref (self->positions);
  g_free (self);
}

static void
lay_out_columns (const Picture *self, AssayRasterInfo *info)
{
  const double left = get_position (self, 0), right = get_position (self, self->windows - 1);
  const double lone_width = left != 0 ? fabs (left) / 8 : 1;
  const double step =
      self->windows > 1 ? (right - left) / (double) (self->windows - 1) : lone_width;
  gboolean even = TRUE;

  for (gsize k = 0; k < self->windows && even; k++)
    even = fabs (get_position (self, k) - left - (double) k * step) <= EVEN_ENOUGH * step;
  info->columns = self->windows * (even ? 1 : UNEVEN_CELLS);
  info->x_min = left - step / 2;
  info->x_max = right + step / 2;
}

AssayRaster *
beat_raster_new (AssayRasterInfo info, const AssayJob *job, const BeatSignal *signal,
                 const BeatSweep *sweep, const AssayColumn *positions, double hertz_per_unit)
{
  const BeatTransform *transform = &signal->plan->transform;
  const double bin_height = transform->rate / transform->bins / hertz_per_unit;
  const double *x = assay_column_peek (positions);
  const guint negative_bins = transform->bins / 2;
  Picture *self = g_new (Picture, 1);

  *self = (Picture){
    .plan = beat_plan_ref (signal->plan),
    .i = assay_column_ref (signal->i),
    .q = assay_column_ref (signal->q),
    .positions = assay_column_ref (positions),
    .first_row = sweep->first_row,
    .step = signal->sweeps->step,
    .windows = sweep->windows,
    .falling = x[sweep->windows - 1] < x[0],
  };
  lay_out_columns (self, &info);
  self->x_min = info.x_min;
  self->cell_width = (info.x_max - info.x_min) / (double) info.columns;

  /* With an even F the bin at −fs/2 is also the one at fs/2, and is shown at both edges. */
  info.rows = 2 * negative_bins + 1;
  info.y_min = -(negative_bins + 0.5) * bin_height;
  info.y_max = -info.y_min;
  info.first_column = info.first_row = 1;
  return assay_raster_new (&info, job, render, self, picture_free);
}
