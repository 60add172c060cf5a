/* The sweep of one slab of slopes. The C and the CUDA code share it, and so their rounding.
 *
 * The points stand in the order of y - slope x. As the slope rises, neighbours change places at
 * their pair slope, the earliest first, and each swap changes at most two windows of h points. A
 * pair swaps only while the smaller x comes first, so at most once, and whatever rounding does to
 * nearly equal slopes, every window is a true set of h points. */
#pragma once

#include <string.h>

#include "regression/lts/moments.h"

/* A place in the order fits in the low bits of an event, under its slope. */
#define LTS_PLACES 2048
#define LTS_NO_EVENT UINT64_MAX

/* Sums that have been this much larger hold too much of that time's rounding. */
#define LTS_STALE 1024

typedef struct
{
  double x, y;
} LtsPoint;

typedef struct
{
  const LtsPoint *points; /* By falling x, then rising y. */
  uint32_t n, h;
  double noise;
  double low, high; /* Either may be infinite. */
} LtsSlab;

typedef struct
{
  LtsMoments sums;
  double peak_xx, peak_yy;
} LtsWindow;

typedef struct
{
  LtsSlab slab;
  uint16_t *order;
  LtsWindow *windows; /* By their first place. */
  uint64_t *events;   /* A tournament. Leaf k + 1 is the swap of places k and k + 1. */
  uint32_t leaves;
  double origin; /* The slab's slope nearest 0, from which events count. */
  LtsChoice choice;
} LtsSweep;

ASSAY_SHARED_BODY uint32_t
lts_count_leaves (uint32_t n)
{
  uint32_t leaves = 4;

  while (leaves <= n)
    leaves *= 2;
  return leaves;
}

/* The bytes that a sweep works in. They begin with the order. */
ASSAY_SHARED_BODY size_t
lts_sweep_size (uint32_t n, uint32_t h)
{
  return lts_count_leaves (n) * (sizeof (uint16_t) + 2 * sizeof (uint64_t))
         + (n - h + 1) * sizeof (LtsWindow);
}

/* The sweep begins with the points in the order of these keys, and of their indices if equal. */
ASSAY_SHARED_BODY LtsWide
lts_get_sort_key (const LtsSlab *slab, uint32_t index)
{
  const LtsPoint point = slab->points[index];

  if (slab->low == -INFINITY)
    return lts_wide_from (point.x);
  return lts_wide_add (lts_wide_from (point.y), lts_wide_product (-slab->low, point.x));
}

ASSAY_SHARED_BODY bool
lts_sorts_before (LtsWide a, uint32_t index_a, LtsWide b, uint32_t index_b)
{
  if (a.hi != b.hi)
    return a.hi < b.hi;
  return a.lo != b.lo ? a.lo < b.lo : index_a < index_b;
}

ASSAY_SHARED_BODY LtsPoint
lts_sweep_get_point (const LtsSweep *self, uint32_t place)
{
  return self->slab.points[self->order[place]];
}

ASSAY_SHARED_BODY uint64_t
lts_sweep_get_event (const LtsSweep *self, uint32_t leaf)
{
  if (leaf == 0 || leaf >= self->slab.n)
    return LTS_NO_EVENT;

  const LtsPoint a = lts_sweep_get_point (self, leaf - 1), b = lts_sweep_get_point (self, leaf);
  const double slope = (b.y - a.y) / (b.x - a.x), distance = slope - self->origin;
  const uint64_t missed = !(a.x < b.x) | !(slope < self->slab.high);
  uint64_t bits;

  memcpy (&bits, &distance, sizeof bits);
  bits ^= (0 - (bits >> 63)) | (uint64_t) 1 << 63;
  return (bits / LTS_PLACES * LTS_PLACES + leaf - 1) | (0 - missed);
}

ASSAY_SHARED_BODY uint64_t
lts_earlier (uint64_t a, uint64_t b)
{
  return a < b ? a : b;
}

/* A swap changes three leaves in a row, which have two parents in a row. */
ASSAY_SHARED_BODY void
lts_sweep_reschedule (LtsSweep *self, uint32_t place)
{
  uint64_t *events = self->events;
  size_t node = self->leaves + place;

  events[node] = lts_sweep_get_event (self, place);
  events[node + 1] = LTS_NO_EVENT;
  events[node + 2] = lts_sweep_get_event (self, place + 2);

  uint64_t left = lts_earlier (events[node], events[node ^ 1]);
  uint64_t right = lts_earlier (events[node + 2], events[(node + 2) ^ 1]);
  for (node /= 2;; node /= 2)
    {
      events[node] = left;
      events[node + 1] = right;
      if (node % 2 == 0)
        break;
      left = lts_earlier (left, events[node - 1]);
      right = lts_earlier (right, events[node + 2]);
    }
  left = lts_earlier (left, right);
  for (node /= 2; node > 1; node /= 2)
    {
      events[node] = left;
      left = lts_earlier (left, events[node ^ 1]);
    }
  events[1] = left;
}

/* False if the sums have gone stale, as when a far outlier leaves. */
ASSAY_SHARED_BODY bool
lts_window_exchange (LtsWindow *self, LtsPoint leaving, LtsPoint entering)
{
  lts_moments_add (&self->sums, leaving.x, leaving.y, -1);
  lts_moments_add (&self->sums, entering.x, entering.y, 1);
  self->peak_xx = self->sums.xx.hi > self->peak_xx ? self->sums.xx.hi : self->peak_xx;
  self->peak_yy = self->sums.yy.hi > self->peak_yy ? self->sums.yy.hi : self->peak_yy;
  return self->peak_xx <= LTS_STALE * self->sums.xx.hi
         && self->peak_yy <= LTS_STALE * self->sums.yy.hi;
}

/* Takes a window's sums from one of its neighbours below `known` if that can be done, so that an
 * outlier passing through all the windows does not have each of them summed afresh. */
ASSAY_SHARED_BODY LtsWindow
lts_sweep_sum_window (const LtsSweep *self, uint32_t first, uint32_t known)
{
  const uint32_t end = first + self->slab.h;
  LtsWindow window;

  if (first > 0)
    {
      window = self->windows[first - 1];
      if (lts_window_exchange (&window, lts_sweep_get_point (self, first - 1),
                               lts_sweep_get_point (self, end - 1)))
        return window;
    }
  if (first + 1 < known)
    {
      window = self->windows[first + 1];
      if (lts_window_exchange (&window, lts_sweep_get_point (self, end),
                               lts_sweep_get_point (self, first)))
        return window;
    }

  memset (&window, 0, sizeof window);
  for (uint32_t place = first; place < end; place++)
    {
      const LtsPoint point = lts_sweep_get_point (self, place);

      lts_moments_add (&window.sums, point.x, point.y, 1);
    }
  window.peak_xx = window.sums.xx.hi;
  window.peak_yy = window.sums.yy.hi;
  return window;
}

ASSAY_SHARED_BODY void
lts_sweep_keep_window (LtsSweep *self, uint32_t first, const LtsWindow *window)
{
  self->windows[first] = *window;
  if (!lts_moments_exceed (&window->sums, self->slab.h, lts_tie_limit (self->choice.least)))
    {
      const LtsLine line = lts_moments_fit (&window->sums, self->slab.h, self->slab.noise);

      lts_choice_offer (&self->choice, &line);
    }
}

ASSAY_SHARED_BODY void
lts_sweep_update_window (LtsSweep *self, uint32_t first, LtsPoint leaving, LtsPoint entering)
{
  LtsWindow window = self->windows[first];

  if (!lts_window_exchange (&window, leaving, entering))
    window = lts_sweep_sum_window (self, first, self->slab.n - self->slab.h + 1);
  lts_sweep_keep_window (self, first, &window);
}

ASSAY_SHARED_BODY void
lts_sweep_swap (LtsSweep *self, uint32_t place)
{
  const uint16_t rising = self->order[place], falling = self->order[place + 1];
  const LtsPoint up = self->slab.points[rising], down = self->slab.points[falling];

  self->order[place] = falling;
  self->order[place + 1] = rising;
  lts_sweep_reschedule (self, place);
  if (place + self->slab.h < self->slab.n)
    lts_sweep_update_window (self, place + 1, down, up);
  if (place + 1 >= self->slab.h)
    lts_sweep_update_window (self, place + 1 - self->slab.h, up, down);
}

/* The best line of any window within the slab. `space` begins with the order at its low end, and
 * is left with that at its high end. */
ASSAY_SHARED_BODY LtsLine
lts_sweep (const LtsSlab *slab, void *space)
{
  LtsSweep self;

  self.slab = *slab;
  self.leaves = lts_count_leaves (slab->n);
  self.order = (uint16_t *) space;
  self.events = (uint64_t *) (self.order + self.leaves);
  self.windows = (LtsWindow *) (self.events + 2 * (size_t) self.leaves);
  self.origin = fmax (slab->low, fmin (slab->high, 0.0));
  self.choice = lts_choice_new ();

  for (uint32_t leaf = 0; leaf < self.leaves; leaf++)
    self.events[self.leaves + leaf] = lts_sweep_get_event (&self, leaf);
  for (size_t node = self.leaves - 1; node > 0; node--)
    self.events[node] = lts_earlier (self.events[2 * node], self.events[2 * node + 1]);
  for (uint32_t first = 0; first + slab->h <= slab->n; first++)
    {
      const LtsWindow window = lts_sweep_sum_window (&self, first, first);

      lts_sweep_keep_window (&self, first, &window);
    }

  while (self.events[1] != LTS_NO_EVENT)
    lts_sweep_swap (&self, self.events[1] % LTS_PLACES);
  return self.choice.line;
}
