#include "composition.h"

#include <math.h>

#include "engine/crew.h"
#include "sampler.h"
#include "samples.h"

/* In the interface's pixels. */
#define PANE_GAP 6
#define CHECK_SIZE 8

/* Less is not worth another thread. */
#define PIXELS_IN_BAND 400000

/* How strongly a pixel of the map is marked if the least part of it has changed. */
#define FAINTEST_MARK 0.55

#define OPAQUE 0xFF000000U

typedef struct
{
  const AssayComposition *composition;
  guint32 *pixels;
  guint8 *shades;        /* Of each sample value. */
  guint8 strengths[256]; /* Of the mark, for each share of changed pixels. */
  int first_row, end_row;
  int n_bands;
} Painting;

/* Some columns of a pane, and what they show. */
typedef struct
{
  const AssayPyramid *image, *marks; /* There may be no marks. */
  int pane, first, end;
} Strip;

gboolean
assay_composition_shows (const AssayComposition *self, AssayImageMode mode)
{
  return self->comparison != NULL && self->comparison->after != NULL && self->mode == mode;
}

void
assay_composition_lay_out (AssayComposition *self)
{
  const int width = assay_composition_shows (self, ASSAY_IMAGE_SIDE_BY_SIDE)
                        ? MAX (self->width - PANE_GAP * self->scale, 0) / 2
                        : self->width;

  if (self->comparison != NULL)
    assay_image_viewport_set_image (&self->viewport, self->comparison->shape.width,
                                    self->comparison->shape.height);
  assay_image_viewport_set_pane (&self->viewport, width, self->height);
}

int
assay_composition_find_pane (const AssayComposition *self, double x)
{
  return x >= self->width / 2.0 ? self->width - self->viewport.x.pane : 0;
}

int
assay_composition_get_divider (const AssayComposition *self)
{
  int first, end;

  assay_image_axis_get_span (&self->viewport.x, self->viewport.zoom, &first, &end);
  return first + (int) lround (self->divider * (end - first));
}

void
assay_composition_move_divider (AssayComposition *self, double x)
{
  int first, end;

  assay_image_axis_get_span (&self->viewport.x, self->viewport.zoom, &first, &end);
  self->divider = CLAMP ((x - first) / MAX (end - first, 1), 0, 1);
}

guint32
assay_composition_get_mark (const AssayComposition *self)
{
  return self->dark ? 0xFFFFA82E : 0xFFC8102E;
}

/* `share` of `over` and the rest of `under`, from 0 to 255. Red and blue are mixed in one word. */
static inline guint32
mix (guint32 under, guint32 over, guint share)
{
  const guint part = share + share / 128, rest = 256 - part;
  const guint32 red_blue = ((under & 0xFF00FF) * rest + (over & 0xFF00FF) * part) >> 8;
  const guint32 green = ((under & 0xFF00) * rest + (over & 0xFF00) * part) >> 8;

  return OPAQUE | (red_blue & 0xFF00FF) | (green & 0xFF00);
}

static void
shade_row (const Painting *painting, const AssayPixel *pixels, gsize n, guint32 *out)
{
  const guint8 *shades = painting->shades;

  if (painting->composition->comparison->shape.channels < 3)
    for (gsize i = 0; i < n; i++)
      out[i] = OPAQUE | shades[pixels[i][0]] * 0x010101U;
  else
    for (gsize i = 0; i < n; i++)
      out[i] = OPAQUE | (guint32) shades[pixels[i][0]] << 16 | (guint32) shades[pixels[i][1]] << 8
               | shades[pixels[i][2]];
}

/* Lays a shaded row, which begins at (x, y) of the pane, over a checkerboard. */
static void
apply_alpha (const AssayComposition *self, const AssayPixel *pixels, gsize n, int x, int y,
             guint32 *out)
{
  static const guint32 checks[2][2] = { { 0xFFFFFF, 0xCCCCCC }, { 0x666666, 0x444444 } };
  const AssayImageShape *shape = &self->comparison->shape;
  const int size = CHECK_SIZE * self->scale, opaque = (int) assay_depth_full_scale (shape->depth);

  for (gsize i = 0; i < n; i++)
    {
      const int alpha = pixels[i][shape->channels - 1];

      if (alpha < opaque)
        out[i] = mix (checks[self->dark != FALSE][((x + (int) i) / size + y / size) % 2], out[i],
                      (guint) alpha >> (shape->depth - 8));
    }
}

static void
apply_marks (const Painting *painting, const AssayPixel *shares, gsize n, guint32 *out)
{
  const guint32 mark = assay_composition_get_mark (painting->composition);
  const guint lift = painting->composition->dark ? 16 : 176;

  for (gsize i = 0; i < n; i++)
    {
      const guint sum = (out[i] >> 16 & 0xFF) + 2 * (out[i] >> 8 & 0xFF) + (out[i] & 0xFF);

      out[i] = mix ((lift + sum * 5 / 64) * 0x010101U, mark, painting->strengths[shares[i][0]]);
    }
}

static void
paint_strip (const Painting *painting, Strip strip, int first_row, int end_row)
{
  const AssayComposition *self = painting->composition;

  if (strip.first >= strip.end)
    return;

  const gsize n = (gsize) (strip.end - strip.first);
  g_autoptr (AssaySampler) image =
      assay_sampler_new (strip.image, &self->viewport, strip.first, strip.end);
  g_autoptr (AssaySampler) marks =
      strip.marks != NULL ? assay_sampler_new (strip.marks, &self->viewport, strip.first, strip.end)
                          : NULL;

  for (int y = first_row; y < end_row; y++)
    {
      const AssayPixel *pixels = assay_sampler_read (image, y);
      guint32 *out = painting->pixels + (gsize) y * (gsize) self->width + strip.pane + strip.first;

      shade_row (painting, pixels, n, out);
      if (self->comparison->shape.channels % 2 == 0)
        apply_alpha (self, pixels, n, strip.first, y, out);
      if (marks != NULL)
        apply_marks (painting, assay_sampler_read (marks, y), n, out);
    }
}

static gboolean
paint_band (gpointer data, gsize band, GError **error)
{
  const Painting *painting = data;
  const AssayComposition *self = painting->composition;
  const AssayComparison *images = self->comparison;
  const int rows = painting->end_row - painting->first_row;
  const int top = painting->first_row + rows * (int) band / painting->n_bands;
  const int bottom = painting->first_row + rows * ((int) band + 1) / painting->n_bands;
  Strip before = { images->before };

  assay_image_axis_get_span (&self->viewport.x, self->viewport.zoom, &before.first, &before.end);

  Strip after = { images->after, NULL, 0, before.first, before.end };

  if (images->after == NULL)
    after.end = after.first;
  else if (self->mode == ASSAY_IMAGE_DIVIDED)
    before.end = after.first = assay_composition_get_divider (self);
  else if (self->mode == ASSAY_IMAGE_SIDE_BY_SIDE)
    after.pane = assay_composition_find_pane (self, self->width);
  else
    {
      before.end = before.first;
      after.marks = images->changes;
    }
  paint_strip (painting, before, top, bottom);
  paint_strip (painting, after, top, bottom);
  return TRUE;
}

guint32 *
assay_composition_paint (const AssayComposition *self)
{
  const gsize area = (gsize) self->width * (gsize) self->height;
  g_autofree guint8 *shades = assay_levels_make_table (self->levels, self->comparison->shape.depth);
  Painting painting = { self, g_new0 (guint32, area), shades };
  const guint threads = g_get_num_processors ();

  for (int share = 1; share < 256; share++)
    painting.strengths[share] = (guint8) lround (255 * FAINTEST_MARK + share * (1 - FAINTEST_MARK));
  assay_image_axis_get_span (&self->viewport.y, self->viewport.zoom, &painting.first_row,
                             &painting.end_row);
  painting.n_bands = (int) (area / PIXELS_IN_BAND + 1);
  assay_crew_share ((gsize) painting.n_bands, threads, paint_band, &painting, NULL);
  return painting.pixels;
}
