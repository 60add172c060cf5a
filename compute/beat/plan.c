#include "beat/plan.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"

typedef double BeatReal;
typedef BeatFactor BeatWeight;
#include "base/shared.h"
#include "beat/butterfly.h"

/* Entries of each table that one thread fills at a time. */
#define BLOCK 16384

/* The least divisor of `bins` from `window` up that has no prime factor above 7, or 0. */
static guint
find_direct_length (guint window, guint bins)
{
  guint best = 0;

  for (guint by_7 = 1; bins % by_7 == 0; by_7 *= 7)
    for (guint by_5 = by_7; bins % by_5 == 0; by_5 *= 5)
      for (guint by_3 = by_5; bins % by_3 == 0; by_3 *= 3)
        for (guint length = by_3; bins % length == 0; length *= 2)
          if (length >= window && (best == 0 || length < best))
            best = length;
  return best;
}

static void
set_passes (BeatTransform *self, guint length, gboolean convolves)
{
  static const guint radices[] = { 8, 4, 2, 3, 5, 7 };
  guint stride = length, n = 0;

  for (gsize r = 0; r < G_N_ELEMENTS (radices); r++)
    for (; stride % radices[r] == 0; stride /= radices[r])
      self->passes[n++] = (BeatPass){ radices[r], stride / radices[r], length / stride };

  for (guint p = 0; convolves && p < n; p++)
    {
      self->passes[n + p] = self->passes[n - 1 - p];
      self->passes[n + p].backward = true;
    }
  self->passes[n - 1].filtered = convolves;
  self->n_passes = convolves ? 2 * n : n;
  self->length = length;
  self->slice_bins = convolves ? length - self->window + 1 : length;
  self->slices = (self->bins - 1) / self->slice_bins + 1;
}

gboolean
beat_plan_convolves (const BeatTransform *self)
{
  return self->passes[self->n_passes - 1].backward;
}

double
beat_plan_get_work (const BeatTransform *transform)
{
  return (double) transform->slices * transform->length * transform->n_passes;
}

BeatTransform
beat_plan_outline (const BeatMethod *method)
{
  BeatTransform self = { method->window, method->bins, method->detrend, method->refine,
                         method->rate };
  guint length = find_direct_length (method->window, method->bins);

  if (length > 0)
    {
      set_passes (&self, length, FALSE);
      return self;
    }

  /* A longer convolution wastes less of itself on the window, but may take another pass. */
  length = 1U << g_bit_storage (2 * method->window - 1);
  set_passes (&self, length, TRUE);
  for (guint longer = 2 * length; longer <= MIN (4 * length, BEAT_MAX_WINDOW); longer *= 2)
    {
      BeatTransform other = self;

      set_passes (&other, longer, TRUE);
      if (beat_plan_get_work (&other) < beat_plan_get_work (&self))
        self = other;
    }
  return self;
}

/* exp(−2πjk/n). The angle is reduced in whole numbers, so that it loses nothing and quarter turns
 * are exact. */
static BeatFactor
get_root (guint64 k, guint64 n)
{
  const guint64 quarters = (8 * (k % n) + n) / (2 * n);
  const double angle = G_PI_2 * ((double) (4 * (k % n)) - (double) (quarters * n)) / (double) n;
  const double c = cos (angle), s = sin (angle);
  const BeatFactor turned[] = { { c, -s }, { -s, -c }, { -c, s }, { s, c } };

  return turned[quarters % 4];
}

typedef struct
{
  const BeatTransform *transform;
  gboolean hann;
  BeatFactor *weights, *roots, *filter;
  guint32 *ranks, *places;
} Tables;

/* With mk = (m² + k² − (m − k)²)/2, a convolution's weights take the k² and its filter the
 * (m − k)². The m² only turns the phase. */
static BeatFactor
get_weight (const Tables *tables, guint64 slice, guint64 k)
{
  const BeatTransform *self = tables->transform;
  const guint64 lowest = self->bins - self->bins / 2; /* The lowest m, modulo F. */
  const double taper = (tables->hann ? 1 - get_root (k, self->window).re : 1) / self->window;
  const BeatFactor shift =
      beat_plan_convolves (self)
          ? get_root (k * (2 * (lowest + slice * self->slice_bins) + k), 2 * (guint64) self->bins)
          : get_root (k * (lowest + slice), self->bins);

  return (BeatFactor){ taper * shift.re, taper * shift.im };
}

static BeatFactor
get_chirp (const BeatTransform *self, guint64 k)
{
  const guint64 lag = k < self->slice_bins ? k : self->length - k;
  const BeatFactor root = get_root (lag * lag, 2 * (guint64) self->bins);

  return (BeatFactor){ root.re / self->length, -root.im / self->length };
}

static guint
get_rank (const BeatTransform *self, guint place)
{
  if (beat_plan_convolves (self))
    return place;

  /* Forward passes leave the terms with their digits reversed. */
  const guint radix = self->passes[self->n_passes - 1].radix, butterflies = self->length / radix;
  const guint at = place % butterflies * radix + place % self->length / butterflies;
  guint term = 0;

  for (const BeatPass *pass = self->passes; pass < self->passes + self->n_passes; pass++)
    term += at / pass->stride % pass->radix * pass->root_step;
  return term * self->slices + place / self->length;
}

static gboolean
fill_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Tables *tables = data;
  const BeatTransform *self = tables->transform;
  const gsize first = block * BLOCK, end = first + BLOCK;

  for (gsize i = first; i < MIN (end, (gsize) self->slices * self->window); i++)
    tables->weights[i] = get_weight (tables, i / self->window, i % self->window);
  for (gsize i = first; i < MIN (end, self->length); i++)
    {
      tables->roots[i] = get_root (i, self->length);
      if (beat_plan_convolves (self))
        tables->filter[i] = get_chirp (self, i);
    }
  for (gsize i = first; i < MIN (end, self->bins); i++)
    {
      tables->ranks[i] = get_rank (self, i);
      tables->places[tables->ranks[i]] = i;
    }
  return TRUE;
}

BEAT_BODY void
pass_over_filter (guint radix, const Tables *tables, const BeatPass *pass)
{
  for (guint b = 0; b < tables->transform->length / radix; b++)
    {
      const guint offset = b % pass->stride, at = (b - offset) * radix + offset;
      BeatFactor *values = tables->filter + at;
      BeatComplex v[BEAT_MAX_RADIX];

      for (gsize t = 0; t < radix; t++)
        v[t] = (BeatComplex){ values[t * pass->stride].re, values[t * pass->stride].im };
      beat_butterfly (radix, pass, tables->roots, values, offset, v);
      for (gsize t = 0; t < radix; t++)
        values[t * pass->stride] = (BeatFactor){ v[t].re, v[t].im };
    }
}

/* The filter is the chirp after the forward passes. */
static gboolean
transform_chirp (const Tables *tables, const AssayJob *job, GError **error)
{
  for (guint p = 0; p < tables->transform->n_passes / 2; p++)
    {
      BeatPass pass = tables->transform->passes[p];

      if (!assay_job_check (job, error))
        return FALSE;
      pass.filtered = false;
      BEAT_WITH_RADIX (pass.radix, pass_over_filter, tables, &pass);
    }
  return TRUE;
}

static gsize
count_factors (const BeatTransform *self)
{
  return (gsize) self->slices * self->window
         + (gsize) self->length * (1 + beat_plan_convolves (self));
}

static Tables
lay_out (const BeatTransform *self, gpointer memory)
{
  Tables tables = { self, .weights = memory };

  tables.roots = tables.weights + (gsize) self->slices * self->window;
  tables.filter = tables.roots + self->length;
  tables.ranks = (guint32 *) (tables.weights + count_factors (self));
  tables.places = tables.ranks + self->bins;
  return tables;
}

BeatTransform
beat_plan_relocate (const BeatPlan *self, gconstpointer tables)
{
  const Tables there = lay_out (&self->transform, (gpointer) tables);
  BeatTransform transform = self->transform;

  transform.weights = there.weights;
  transform.roots = there.roots;
  transform.filter = there.filter;
  transform.ranks = there.ranks;
  transform.places = there.places;
  return transform;
}

BeatPlan *
beat_plan_new (const BeatMethod *method, AssayJob *job, GError **error)
{
  g_autoptr (BeatPlan) self = g_atomic_rc_box_new0 (BeatPlan);
  const BeatTransform *transform = &self->transform;

  self->transform = beat_plan_outline (method);
  self->tables_size =
      count_factors (transform) * sizeof (BeatFactor) + 2 * sizeof (guint32) * transform->bins;
  self->tables = assay_alloc (self->tables_size, 1, _ ("the Fourier transform"), error);
  if (self->tables == NULL)
    return NULL;
  self->transform = beat_plan_relocate (self, self->tables);

  /* No table is longer than the slices together. */
  const gsize blocks = assay_divide_up ((gsize) transform->slices * transform->length, BLOCK);
  Tables tables = lay_out (transform, self->tables);

  tables.hann = method->hann;
  if (!assay_job_for_each (job, blocks, 0, fill_block, &tables, error)
      || (beat_plan_convolves (transform) && !transform_chirp (&tables, job, error)))
    return NULL;
  return g_steal_pointer (&self);
}

BeatPlan *
beat_plan_ref (const BeatPlan *self)
{
  return g_atomic_rc_box_acquire ((BeatPlan *) self);
}

static void
clear (gpointer data)
{
  g_free (((BeatPlan *) data)->tables);
}

void
beat_plan_unref (BeatPlan *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
