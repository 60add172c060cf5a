/* A map that suits a field of the sky. Angles are in degrees. */
#pragma once

#include "catalogue.h"

typedef enum
{
  MAP_PLAIN,   /* RA and Dec themselves, for a small field near the equator. */
  MAP_LAMBERT, /* Azimuthal and equal-area, about the field's centre or its pole. */
  MAP_HAMMER,  /* Equal-area, for the whole sky. */
} MapKind;

typedef struct
{
  MapKind kind;
  Range ra, dec; /* Of the field. RA rises past 360 rather than wrap. */
  double centre_ra, centre_dec;
} SkyMap;

/* Frames these positions, whose RAs it rearranges. */
SkyMap sky_map_frame (double *ra, const double *dec, gsize n);

/* x rises eastwards. */
void sky_map_project (const SkyMap *self, double ra, double dec, double *x, double *y);

/* A figure's first panel, with axes or a graticule. */
void sky_map_add_panel (const SkyMap *self, AssayFigure *figure);

/* An RA from 0 up to 360. */
double sky_map_wrap (double ra);
