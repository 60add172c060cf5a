#include "figure/theme.h"

#include <math.h>

/* The series follow Okabe and Ito's colours, which stay apart in all common colour blindness. */
static const AssayTheme light_theme = {
  .background = 0xffffff,
  .text = 0x1c1c22,
  .faint_text = 0x55555c,
  .frame = 0x9a9aa0,
  .grid = 0xededf0,
  .gap = 0xf9e3c0,
  .series = { 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x55555c },
};

static const AssayTheme dark_theme = {
  .background = 0x1e1e1e,
  .text = 0xf4f4f6,
  .faint_text = 0xb8b8be,
  .frame = 0x6c6c72,
  .grid = 0x2e2e31,
  .gap = 0x54401f,
  .series = { 0x56b4e9, 0xf5873a, 0x2fc79b, 0xe296c0, 0xf0e442, 0x3d86d8, 0xb8b8be },
};

/* Evenly spaced stops of viridis, by van der Walt and Smith (CC0). */
static const AssayColour sequential_stops[] = {
  0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725,
};

const AssayTheme *
assay_theme_get (gboolean dark)
{
  return dark ? &dark_theme : &light_theme;
}

AssayColour
assay_theme_get_series (const AssayTheme *self, guint index)
{
  return self->series[index % ASSAY_N_SERIES_COLOURS];
}

double
assay_palette_position (const AssayRasterInfo *info, double value)
{
  const double share = (value - info->low) / (info->high - info->low);

  if (!(share > 0))
    return 0;
  if (share >= 1)
    return 1;
  return info->palette == ASSAY_PALETTE_INK ? sqrt (share) : share;
}

AssayColour
assay_palette_colour (AssayPalette palette, const AssayTheme *theme, double position)
{
  if (palette == ASSAY_PALETTE_INK)
    return assay_colour_mix (theme->background, theme->text, position);

  const int last = G_N_ELEMENTS (sequential_stops) - 1;
  const int stop = MIN ((int) (position * last), last - 1);

  return assay_colour_mix (sequential_stops[stop], sequential_stops[stop + 1],
                           position * last - stop);
}

AssayColour
assay_colour_mix (AssayColour from, AssayColour to, double share)
{
  AssayColour mixed = 0;

  for (int shift = 0; shift < 24; shift += 8)
    {
      const double channel = (from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share;

      mixed |= (AssayColour) lround (channel) << shift;
    }
  return mixed;
}

guint32
assay_colour_to_pixel (AssayColour colour, double alpha)
{
  return (guint32) lround (alpha * 255) << 24 | assay_colour_mix (0, colour, alpha);
}

void
assay_set_colour (cairo_t *cr, AssayColour colour, double alpha)
{
  cairo_set_source_rgba (cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
                         (colour & 0xff) / 255.0, alpha);
}
