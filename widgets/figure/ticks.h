/* Round ticks whose labels neither overlap nor leave their axis. */
#pragma once

#include "figure/text.h"

#define ASSAY_MAX_TICKS 48

/* How far a label may reach beyond the end of its axis. */
#define ASSAY_TICK_OVERHANG 5

typedef struct
{
  double value;
  char text[64]; /* Dates may have a second line. */
  guint exponent_start;

  /* Along the axis from its minimum, in pixels. Labels at the ends are moved inwards. */
  double place, label_place;
  AssayPoint label_size;
} AssayTick;

typedef struct
{
  AssayTick ticks[ASSAY_MAX_TICKS];
  guint n;
  gboolean decades; /* One at every power of ten, so 2 to 9 can be marked between them. */
} AssayTicks;

/* An axis as it stands on the page. */
typedef struct
{
  const AssayAxis *axis;
  AssayInterval range;
  double length;
  gboolean vertical;
  PangoContext *fonts;
  double end_clearance; /* Kept free of labels at the maximum, for a neighbour's sake. */
} AssayRuler;

void assay_ticks_choose (AssayTicks *self, const AssayRuler *ruler);

/* For a raster's upright colour bar, following its palette. */
void assay_ticks_choose_for_palette (AssayTicks *self, const AssayRasterInfo *info, double length,
                                     PangoContext *fonts);

AssayLabel assay_tick_get_label (const AssayTick *tick, gboolean vertical);

/* The width of the widest label and the height of the tallest. */
AssayPoint assay_ticks_get_label_size (const AssayTicks *self);
