/* A filter worked out for one image, in the form that the CPU path and the kernels share.
 *
 * Both find vector medians the same way. A pixel meets only those within 2R of it. Its distances to
 * them make a table of side 4R + 1, and its sum in any window that holds it is the sum over a few
 * boxes of that table, each four entries of the summed-area table. So the work for a pixel grows as
 * R², where the definition's grows as R⁴. */
#pragma once

#include <stdint.h>

#include "base/shared.h"
#include "data/image/shape.h"
#include "median/definition.h"

#define MEDIAN_MAX_SPAN (2 * MEDIAN_MAX_RADIUS + 1)

/* So many 8-bit euclidean distances add up within 32 bits. */
#define MEDIAN_NARROW_TERMS 514

/* The fuzzy weights are 0 from here on. */
#define MEDIAN_FUZZY_END 272

typedef struct
{
  int x, y, width, height;
} MedianRect;

/* Rows of the window that are equally long, and no more than MEDIAN_NARROW_TERMS pixels. */
typedef struct
{
  int top, bottom; /* From the centre, both included. */
  int reach;       /* To either side. */
} MedianBox;

typedef struct
{
  AssayImageShape shape;
  MedianMethod method;
  MedianNorm norm;
  MedianBorder border;
  int radius;
  int disc;
  int components; /* The channels that are filtered. A last one beyond them is copied. */
  int by_channel; /* Whether the median of each channel will do, as it does for grey. */
  int size;       /* Of the window. */
  int extra;      /* How many times more than once the centre counts. */

  int n_boxes;
  MedianBox boxes[MEDIAN_MAX_SPAN];

  uint32_t peer_distance;
  int peers;

  /* A distance D has the weight at 64 D div `spread`. D × `steps` is that or one less. */
  uint64_t spread;
  float steps;
  uint16_t weights[MEDIAN_FUZZY_END + 2];
} MedianPlan;

/* How far a row of the window reaches to either side. */
#ifdef __CUDACC__
constexpr
#endif
    ASSAY_SHARED int
    median_reach (int radius, int disc, int row)
{
  int reach = radius;

  while (disc && reach * reach + row * row > radius * radius + 1)
    reach--;
  return reach;
}

/* Whether one thread of a GPU can hold all the sums of a pixel. */
ASSAY_SHARED int
median_fits_registers (const MedianPlan *plan)
{
  return plan->shape.depth == 8 && plan->radius <= (plan->disc ? 2 : 3);
}

/* The position in the image that stands at any `position` along a side. */
ASSAY_SHARED int
median_fold (MedianBorder border, int position, int length)
{
  if (position >= 0 && position < length)
    return position;
  if (border == ASSAY_BORDER_NEAREST || length == 1)
    return position < 0 ? 0 : length - 1;

  const int repeats_edge = border == ASSAY_BORDER_REFLECT;

  while (position < 0 || position >= length)
    position =
        position < 0 ? -position - repeats_edge : length - 2 + repeats_edge - (position - length);
  return position;
}

/* `rect` with a margin, as far as the image goes. */
ASSAY_SHARED MedianRect
median_grow (const AssayImageShape *shape, MedianRect rect, int margin)
{
  const int left = rect.x < margin ? rect.x : margin, top = rect.y < margin ? rect.y : margin;
  const int right = (int) shape->width - rect.x - rect.width;
  const int bottom = (int) shape->height - rect.y - rect.height;
  const MedianRect grown = { rect.x - left, rect.y - top,
                             left + rect.width + (right < margin ? right : margin),
                             top + rect.height + (bottom < margin ? bottom : margin) };

  return grown;
}
