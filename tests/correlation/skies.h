/* Seeded catalogues and bins, made to be hard to count. */
#pragma once

#include "correlation/count.h"

typedef enum
{
  SKY_EVEN,
  SKY_CLUMPED,    /* In clumps whose sizes span six powers of ten. */
  SKY_DUPLICATED, /* A few positions, many times each. */
  SKY_LATTICE,    /* Many pairs all but equally far apart, and redshifts in whole steps. */
} SkyLayout;

typedef enum
{
  WEIGHTS_NONE,
  WEIGHTS_EQUAL,  /* All 0.1, so that rounding errors do not cancel. */
  WEIGHTS_GIANTS, /* Near 1, but for the first few, which reach 10⁷⁰. */
  WEIGHTS_SIGNED, /* Of both signs, and of one grade. */
  WEIGHTS_WILD,   /* Of both signs, over twelve powers of ten, and some 0. */
} SkyWeights;

typedef enum
{
  PATCHES_STRIPES, /* The last is empty. */
  PATCHES_SQUARES, /* Of a square number. */
  PATCHES_SCATTERED,
} SkyPatches;

typedef struct
{
  gsize n;
  SkyLayout layout;
  double width; /* In degrees; 360 is the whole sky. */
  SkyWeights weights;
  guint n_patches;
  SkyPatches patches;
} SkyRecipe;

/* Redshifts are from 0 to 1. It is one block of memory, for g_free(). */
CorrelationCatalogue *make_sky (const SkyRecipe *recipe, guint64 seed);

typedef struct
{
  guint n;
  double min, max; /* In degrees. Logarithmic unless `min` is 0. */
  guint n_dz;
  double dz_max;
} BinsRecipe;

/* Likewise one block. With a catalogue, each edge is moved onto the separation of one of its pairs,
 * or to the very next double. */
CorrelationBins *make_bins (const BinsRecipe *recipe, const CorrelationCatalogue *snap_to);
