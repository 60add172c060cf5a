/* Pictures of layers with too many rows for cairo. Every row in view leaves its mark: lines and
 * bars as their least and greatest value in each pixel column, points from their count in each bin.
 */
#include "figure/detail-private.h"

#define LONE_POINT_ALPHA 0.55
#define LONE_TINTED_POINT_ALPHA 0.8

#define N_LEVELS 256

/* The picture while it is drawn: each pixel holds a level, which becomes a colour at the end. */
typedef struct
{
  const AssayLayer *layer;
  AssayProjection projection; /* Onto the picture's pixels. */
  AssayPicture *picture;
  int thickness;

  const AssayTheme *theme;
  AssayTint *tints; /* For each pixel, or NULL if all rows have one colour. */
  AssayTint pen;
  guint category;

  /* A line that runs upwards is drawn with x and y exchanged. */
  gboolean transposed;

  /* What has been gathered for one column, and is not yet drawn. */
  int column;
  AssayInterval run;
  AssayPoint previous;
} Canvas;

static AssayColour
mean_colour (const AssayTint *sum)
{
  return lround (sum->red / sum->count) << 16 | lround (sum->green / sum->count) << 8
         | lround (sum->blue / sum->count);
}

static void
draw_run (Canvas *self)
{
  const AssayPicture *picture = self->picture;
  const int n_columns = self->transposed ? picture->height : picture->width;
  const int n_rows = self->transposed ? picture->width : picture->height;
  const gsize column_stride = self->transposed ? picture->width : 1;
  const gsize row_stride = self->transposed ? 1 : picture->width;
  const double low = MAX (self->run.min - self->thickness / 2.0, 0);
  const double high = MIN (self->run.max + self->thickness / 2.0, n_rows);
  const int first = self->column - self->thickness / 2;

  if (!(low < high))
    return;

  for (int row = (int) low; row < high; row++)
    {
      const guint32 level = (MIN (row + 1, high) - MAX (row, low)) * (N_LEVELS - 1);

      for (int column = MAX (first, 0); column < MIN (first + self->thickness, n_columns); column++)
        {
          const gsize pixel = row * row_stride + column * column_stride;

          picture->pixels[pixel] = MAX (picture->pixels[pixel], level);
          if (self->tints != NULL)
            assay_tint_add (&self->tints[pixel], self->pen);
        }
    }
}

/* Finishes what is drawn in the last row's colour, and takes up this row's. */
static inline void
take_pen (Canvas *self, const AssaySample *sample)
{
  if (self->tints == NULL)
    return;

  draw_run (self);
  self->run = (AssayInterval){ INFINITY, -INFINITY };
  self->pen = assay_tint_pale (assay_tint_from_colour (assay_theme_get_category (
                                   self->theme, self->layer, sample->category)),
                               assay_tint_from_colour (self->theme->background), sample->weight);
  if (sample->category != self->category)
    self->previous = (AssayPoint){ NAN, NAN };
  self->category = sample->category;
}

static inline void
cover (Canvas *self, int column, double from, double to)
{
  const AssayInterval run = { MIN (from, to), MAX (from, to) };

  if (column == self->column && run.min <= self->run.max && run.max >= self->run.min)
    {
      self->run.min = MIN (self->run.min, run.min);
      self->run.max = MAX (self->run.max, run.max);
      return;
    }
  draw_run (self);
  self->column = column;
  self->run = run;
}

static void
cover_segment (Canvas *self, AssayPoint from, AssayPoint to)
{
  const int last = (int) to.x;
  const int direction = to.x > from.x ? 1 : -1;
  double y = from.y;

  for (int column = (int) from.x; column != last; column += direction)
    {
      const double edge = direction > 0 ? column + 1 : column;
      const double next_y = from.y + (to.y - from.y) * (edge - from.x) / (to.x - from.x);

      cover (self, column, y, next_y);
      y = next_y;
    }
  cover (self, last, y, to.y);
}

static void
draw_line (gpointer data, const AssaySample *samples, gsize n)
{
  Canvas *self = data;

  for (gsize i = 0; i < n; i++)
    {
      take_pen (self, &samples[i]);

      AssayPoint to = assay_sample_place (&samples[i], &self->projection);
      AssayPoint from = isnan (self->previous.x + self->previous.y) ? to : self->previous;

      self->previous = to;
      if (!assay_rect_clip_segment (self->projection.area, &from, &to))
        continue;
      if (self->transposed)
        cover_segment (self, (AssayPoint){ from.y, from.x }, (AssayPoint){ to.y, to.x });
      else
        cover_segment (self, from, to);
    }
}

static void
draw_segments (gpointer data, const AssaySample *samples, gsize n)
{
  Canvas *self = data;

  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    {
      AssayPoint from = assay_sample_place (sample, &self->projection);
      AssayPoint to = assay_sample_anchor (sample, self->layer, &self->projection);

      take_pen (self, sample);
      if (assay_rect_clip_segment (self->projection.area, &from, &to))
        cover_segment (self, from, to);
    }
}

/* Bars, error bars, boxes and bands. */
static void
draw_uprights (gpointer data, const AssaySample *samples, gsize n)
{
  Canvas *self = data;
  const double width = self->projection.area.width;

  for (const AssaySample *sample = samples; sample < samples + n; sample++)
    {
      AssayInterval across, down;
      const gboolean has_place =
          assay_sample_span (sample, self->layer, &self->projection, &across, &down);

      take_pen (self, sample);
      if (self->layer->kind == ASSAY_LAYER_BAND)
        across.min = fmin (self->previous.x, across.max);
      self->previous.x = has_place ? across.max : NAN;
      if (!has_place || across.max < 0 || across.min > width)
        continue;
      for (int column = across.min > 0 ? (int) across.min : 0; column <= MIN (across.max, width);
           column++)
        cover (self, column, down.min, down.max);
    }
}

static void
counts_to_levels (guint32 *pixels, gsize n)
{
  guint32 most = 4;

  for (gsize i = 0; i < n; i++)
    most = MAX (most, pixels[i]);

  const double levels_per_log = (N_LEVELS - 2) / log (most);

  for (gsize i = 0; i < n; i++)
    if (pixels[i] > 0)
      pixels[i] = 1 + (guint32) (log (pixels[i]) * levels_per_log);
}

static guint32
pixel_of_level (const Canvas *self, AssayColour colour, double level)
{
  const AssayLayer *layer = self->layer;

  if (layer->kind != ASSAY_LAYER_POINTS)
    return assay_colour_to_pixel (colour,
                                  level * (layer->kind == ASSAY_LAYER_BAND ? ASSAY_BAND_ALPHA : 1));

  /* Crowding first fills the colour in, then deepens it: only a little where the colour itself says
   * something. */
  const double deepening = self->tints != NULL || layer->colour == ASSAY_COLOUR_MUTED ? 0.4 : 1.25;
  const double lone = self->tints != NULL ? LONE_TINTED_POINT_ALPHA : LONE_POINT_ALPHA;

  if (level < 0.4)
    return assay_colour_to_pixel (colour, lone + (1 - lone) * level / 0.4);
  return assay_colour_to_pixel (
      assay_colour_mix (colour, self->theme->text, (level - 0.4) * deepening), 1);
}

static void
levels_to_colours (const Canvas *self, guint32 *pixels, gsize n_pixels)
{
  const AssayColour plain = assay_theme_get_series (self->theme, self->layer->colour);
  guint32 colours[N_LEVELS] = { 0 };

  for (int i = 1; i < N_LEVELS; i++)
    colours[i] = pixel_of_level (self, plain, i / (N_LEVELS - 1.0));
  for (gsize i = 0; i < n_pixels; i++)
    if (self->tints != NULL && pixels[i] > 0)
      pixels[i] =
          pixel_of_level (self, mean_colour (&self->tints[i]), pixels[i] / (N_LEVELS - 1.0));
    else
      pixels[i] = colours[pixels[i]];
}

void
assay_counts_to_pixels (const AssayLayer *layer, const AssayTheme *theme, AssayTint *tints,
                        guint32 *counts, gsize n)
{
  counts_to_levels (counts, n);
  levels_to_colours (&(Canvas){ .layer = layer, .theme = theme, .tints = tints }, counts, n);
}

/* Whether the line moves further across than up from row to row, as one that runs upwards does. */
static gboolean
runs_upwards (const Canvas *self, const GArray *samples)
{
  double excess = 0;

  for (guint i = 1; i < samples->len; i++)
    {
      const AssayPoint from =
          assay_sample_place (&g_array_index (samples, AssaySample, i - 1), &self->projection);
      const AssayPoint to =
          assay_sample_place (&g_array_index (samples, AssaySample, i), &self->projection);
      const double step = fabs (to.x - from.x) - fabs (to.y - from.y);

      if (!isnan (step))
        excess += step;
    }
  return excess > 0;
}

gboolean
assay_detail_draw_dense (AssayDetail *self, const AssayLayer *layer, GCancellable *cancellable,
                         GError **error)
{
  const AssayProjection *view = &self->request.projection;
  const double scale = self->request.scale;
  const int width = (int) ceil (view->area.width * scale);
  const int height = (int) ceil (view->area.height * scale);
  const gsize n_pixels = (gsize) width * height;
  g_autofree AssayTint *tints = assay_layer_is_tinted (layer) ? g_new0 (AssayTint, n_pixels) : NULL;
  Canvas canvas = {
    .layer = layer,
    /* Pictures are never reversed: painting does that. */
    .projection = { view->x, view->y, view->log_x, view->log_y, { 0, 0, width, height } },
    .theme = self->request.theme,
    .tints = tints,
    .picture = &self->picture,
    .thickness = MAX ((int) scale, 1),
    .run = { INFINITY, -INFINITY },
    .previous = { NAN, NAN },
  };
  AssaySamplesFunc draw = draw_uprights;

  self->picture = (AssayPicture){ view->x, view->y, width, height, g_new0 (guint32, n_pixels) };
  if (layer->kind == ASSAY_LAYER_SEGMENTS)
    draw = draw_segments;
  if (layer->kind == ASSAY_LAYER_LINE)
    {
      draw = draw_line;
      canvas.transposed = runs_upwards (&canvas, self->samples);
    }
  if (!assay_layer_scan (layer, draw, &canvas, cancellable, error))
    return FALSE;

  draw_run (&canvas);
  levels_to_colours (&canvas, self->picture.pixels, n_pixels);
  return TRUE;
}
