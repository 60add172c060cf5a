/* The colours of figures. */
#pragma once

#include <cairo.h>

#include "engine/figure.h"

/* 0xRRGGBB */
typedef guint32 AssayColour;

#define ASSAY_N_SERIES_COLOURS 32

/* What a raster's values are shown in. */
typedef enum
{
  ASSAY_COLOUR_MAP_OWN, /* Whichever it asks for. */
  ASSAY_COLOUR_MAP_VIRIDIS,
  ASSAY_COLOUR_MAP_MAGMA,
  ASSAY_COLOUR_MAP_GREY,
  ASSAY_COLOUR_MAP_BLUE_RED,
} AssayColourMap;

typedef struct
{
  AssayColour background, text, faint_text, frame, grid;
  AssayColour gap; /* Missing cells of a raster. */
  AssayColour ink, muted;
  AssayColourMap colour_map;
  AssayColour diverging[5];
  AssayColour series[ASSAY_N_SERIES_COLOURS];
} AssayTheme;

const AssayTheme *assay_theme_get (gboolean dark);

/* A copy that is never freed, and is the same for equal themes, so that pointers compare. */
const AssayTheme *assay_theme_intern (const AssayTheme *theme);

AssayColour assay_theme_get_series (const AssayTheme *self, guint index);

/* The colour of a layer's rows in this category, before any weight pales it. */
AssayColour assay_theme_get_category (const AssayTheme *self, const AssayLayer *layer,
                                      guint category);

/* How much of its colour a row of this weight keeps; the rest is the background's. */
static inline float
assay_weight_strength (float weight)
{
  return 0.2f + 0.8f * weight;
}

/* How far along its colour bar a raster's value lies, from 0 to 1, and the colour there. */
double assay_palette_position (const AssayRasterInfo *info, double value);
AssayColour assay_palette_colour (AssayPalette palette, const AssayTheme *theme, double position);

AssayColour assay_colour_mix (AssayColour from, AssayColour to, double share);

/* A pixel of a CAIRO_FORMAT_ARGB32 surface. */
guint32 assay_colour_to_pixel (AssayColour colour, double alpha);
void assay_set_colour (cairo_t *cr, AssayColour colour, double alpha);
