/* The black and the white point: the sample values that are shown darkest and brightest. */
#pragma once

#include "data/image/image.h"

typedef struct
{
  guint black, white;
} AssayLevels;

/* The range of all but the darkest and the brightest thousandth of the colour samples, hot pixels
 * aside. Full scale if that range is empty. */
AssayLevels assay_levels_measure (const AssayImage *image);

/* `measured` for a dim image, which is one that stays under a quarter of `full`; else 0 to that. */
AssayLevels assay_levels_suggest (AssayLevels measured, guint full);

/* The shade from 0 to 255 of every sample value. Free it with g_free(). */
guint8 *assay_levels_make_table (AssayLevels self, guint depth);
