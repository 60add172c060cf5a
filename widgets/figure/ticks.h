/* Round ticks whose labels neither overlap nor leave their axis. */
#pragma once

#include "figure/text.h"

#define ASSAY_MAX_TICKS 64

/* How far a label may reach beyond the end of its axis. */
#define ASSAY_TICK_OVERHANG 5

typedef struct
{
  double value;
  char text[128]; /* Dates may have a second line. */
  guint exponent_start;

  /* Along the axis from the left or the bottom, in pixels. Labels at the ends are moved inwards. */
  double place, label_place;
  AssayPoint label_size;

  /* Names wrap at this length, if it is not 0, and may stand upright. */
  double max_length;
  int max_lines;
  gboolean upright;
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
  double name_room;     /* How far from the axis names may reach. */
} AssayRuler;

void assay_ticks_choose (AssayTicks *self, const AssayRuler *ruler);

/* For a raster's upright colour bar, following its palette. */
void assay_ticks_choose_for_palette (AssayTicks *self, const AssayRasterInfo *info, double length,
                                     PangoContext *fonts);

AssayLabel assay_tick_get_label (const AssayTick *tick, gboolean vertical);

/* The width of the widest label and the height of the tallest. */
AssayPoint assay_ticks_get_label_size (const AssayTicks *self);
