#include "figure/theme.h"

#include <math.h>

/* The first seven series follow Okabe and Ito's colours, which stay apart in all common colour
 * blindness. Each later one is the farthest, by CIEDE2000, from all before it. */
static const AssayTheme light_theme = {
  .background = 0xffffff,
  .text = 0x1c1c22,
  .faint_text = 0x55555c,
  .frame = 0x9a9aa0,
  .grid = 0xededf0,
  .gap = 0xf9e3c0,
  .ink = 0x1c1c22,
  .muted = 0xb9b9c0,
  .diverging = { 0x17508f, 0x6ba6d2, 0xe9e6e4, 0xe88c6c, 0x9e1528 },
  .series = { 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x55555c, 0x706800,
              0xb80038, 0xa0c838, 0x880888, 0x005830, 0x703808, 0xf8a090, 0x9080f8, 0x00d0d0,
              0x384088, 0x008088, 0xa09868, 0xa87068, 0x509000, 0x806088, 0x98c098, 0xc8b0e8,
              0xf84868, 0xd02080, 0x703848, 0x987040, 0x607850, 0xd8b088, 0x8050c8, 0xb03818 },
};

static const AssayTheme dark_theme = {
  .background = 0x1e1e1e,
  .text = 0xf4f4f6,
  .faint_text = 0xb8b8be,
  .frame = 0x6c6c72,
  .grid = 0x2e2e31,
  .gap = 0x54401f,
  .ink = 0xf4f4f6,
  .muted = 0x5c5c63,
  .diverging = { 0x9fd2ff, 0x3a7cba, 0x38383b, 0xc0533c, 0xffb79c },
  .series = { 0x56b4e9, 0xf5873a, 0x2fc79b, 0xe296c0, 0xf0e442, 0x3d86d8, 0xb8b8be, 0x707800,
              0xd83048, 0x008080, 0x9858d0, 0xb0a878, 0x986848, 0x68f0f8, 0x088848, 0xb0a8f8,
              0xa0f078, 0xa06080, 0xf8b8a8, 0xb08000, 0x68a820, 0xf8b848, 0xf87880, 0x00b0b8,
              0x8080b0, 0xd85830, 0xf048a0, 0xb0d0a8, 0xd878f0, 0x789870, 0xc09878, 0xf0d8a8 },
};

/* Evenly spaced stops of two maps by van der Walt and Smith (CC0). */
#define N_STOPS 9
static const AssayColour viridis[N_STOPS] = {
  0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725,
};
static const AssayColour magma[N_STOPS] = {
  0x000004, 0x1c1044, 0x4f127b, 0x812581, 0xb5367a, 0xe55064, 0xfb8761, 0xfec287, 0xfcfdbf,
};

const AssayTheme *
assay_theme_get (gboolean dark)
{
  return dark ? &dark_theme : &light_theme;
}

const AssayTheme *
assay_theme_intern (const AssayTheme *theme)
{
  static GMutex mutex;
  static GHashTable *known;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  g_autoptr (GBytes) bytes = g_bytes_new (theme, sizeof *theme);

  if (known == NULL)
    known = g_hash_table_new (g_bytes_hash, g_bytes_equal);
  if (!g_hash_table_contains (known, bytes))
    g_hash_table_add (known, g_bytes_ref (bytes));
  return g_bytes_get_data (g_hash_table_lookup (known, bytes), NULL);
}

AssayColour
assay_theme_get_series (const AssayTheme *self, guint index)
{
  if (index == ASSAY_COLOUR_INK)
    return self->ink;
  return index == ASSAY_COLOUR_MUTED ? self->muted : self->series[index % ASSAY_N_SERIES_COLOURS];
}

AssayColour
assay_theme_get_category (const AssayTheme *self, const AssayLayer *layer, guint category)
{
  if (layer->categories == NULL)
    return assay_theme_get_series (self, layer->colour);
  return assay_theme_get_series (self, category > 0 ? category - 1 : ASSAY_COLOUR_MUTED);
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
  static const AssayColourMap own_maps[] = {
    [ASSAY_PALETTE_INK] = ASSAY_COLOUR_MAP_GREY,
    [ASSAY_PALETTE_SEQUENTIAL] = ASSAY_COLOUR_MAP_VIRIDIS,
    [ASSAY_PALETTE_DIVERGING] = ASSAY_COLOUR_MAP_BLUE_RED,
  };
  const AssayColourMap map =
      theme->colour_map != ASSAY_COLOUR_MAP_OWN ? theme->colour_map : own_maps[palette];

  if (map == ASSAY_COLOUR_MAP_GREY)
    return assay_colour_mix (theme->background, theme->text, position);

  const gboolean diverges = map == ASSAY_COLOUR_MAP_BLUE_RED;
  const AssayColour *sequential = map == ASSAY_COLOUR_MAP_MAGMA ? magma : viridis;
  const AssayColour *stops = diverges ? theme->diverging : sequential;
  const int last = (diverges ? (int) G_N_ELEMENTS (theme->diverging) : N_STOPS) - 1;
  const int stop = MIN ((int) (position * last), last - 1);

  return assay_colour_mix (stops[stop], stops[stop + 1], position * last - stop);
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
