/* Patches with equal shares of the randoms, by cutting again and again across the widest axis.
 *
 * A region goes by the number of its first patch, and each point's `patches` entry is the region
 * that it is in so far. All regions of a level are cut at once, in passes over the points: a
 * histogram finds the few points near each cut, and only those are ranked. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/select.h"
#include "study.h"

/* A thread's histogram, in which a region has a bucket or more for each of its patches. */
#define BUCKETS ((gsize) 4 * CORRELATION_MAX_PATCHES)

typedef struct
{
  Range ranges[3];
} Box;

typedef struct
{
  guint patches; /* 0 where no region starts. One with 1 is cut no further. */
  int axis;
  double low, scale; /* From the coordinate to a bucket. */
  guint buckets, first_bucket;

  /* The bucket that holds the cut, where its points are gathered, and the cut's rank among them. */
  guint bucket;
  gsize first, count, rank;
  atomic_size_t gathered;
  double cut;
} Region;

typedef struct
{
  AssayJob *job;
  guint n, threads;
  Region *regions;
  Catalogue *catalogue; /* Of the current pass. */
  Box *boxes;           /* [threads][n] */
  guint32 *histograms;  /* [threads][BUCKETS] */
  double *near;
} Cutting;

static gboolean
pass (Cutting *self, AssayEachFunc func, GError **error)
{
  return assay_job_for_each (self->job, count_blocks (self->catalogue->n), 0, func, self, error);
}

static gboolean
bound_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Cutting *self = data;
  const Catalogue *catalogue = self->catalogue;
  Box *boxes = self->boxes + (gsize) thread * self->n;

  for (gsize i = block * BLOCK_ROWS; i < get_block_end (block, catalogue->n); i++)
    for (int axis = 0; axis < 3; axis++)
      {
        Range *range = &boxes[catalogue->patches[i]].ranges[axis];

        if (catalogue->vectors[axis][i] < range->low)
          range->low = catalogue->vectors[axis][i];
        if (catalogue->vectors[axis][i] > range->high)
          range->high = catalogue->vectors[axis][i];
      }
  return TRUE;
}

static void
choose_axis (const Cutting *self, guint r)
{
  Region *region = &self->regions[r];
  double widest = -1;

  for (int axis = 0; axis < 3; axis++)
    {
      double low = INFINITY, high = -INFINITY;

      for (gsize thread = 0; thread < self->threads; thread++)
        {
          low = MIN (low, self->boxes[thread * self->n + r].ranges[axis].low);
          high = MAX (high, self->boxes[thread * self->n + r].ranges[axis].high);
        }
      if (high - low > widest)
        {
          widest = high - low;
          region->axis = axis;
          region->low = low;
        }
    }
  region->first_bucket = r * (BUCKETS / self->n);
  region->buckets = region->patches * (BUCKETS / self->n);
  region->scale = widest > 1e-300 ? region->buckets / widest : 0;
}

static gboolean
choose_axes (Cutting *self, GError **error)
{
  const Range none = { INFINITY, -INFINITY };

  for (gsize thread = 0; thread < self->threads; thread++)
    for (guint r = 0; r < self->n; r += self->regions[r].patches)
      self->boxes[thread * self->n + r] = (Box){ { none, none, none } };
  if (!pass (self, bound_block, error))
    return FALSE;
  for (guint r = 0; r < self->n; r += self->regions[r].patches)
    choose_axis (self, r);
  return TRUE;
}

static inline guint
find_bucket (const Region *region, double coordinate)
{
  const guint bucket = (guint) ((coordinate - region->low) * region->scale);

  return region->first_bucket + MIN (bucket, region->buckets - 1);
}

static gboolean
tally_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Cutting *self = data;
  const Catalogue *catalogue = self->catalogue;
  guint32 *histogram = self->histograms + (gsize) thread * BUCKETS;

  for (gsize i = block * BLOCK_ROWS; i < get_block_end (block, catalogue->n); i++)
    {
      const Region *region = &self->regions[catalogue->patches[i]];

      histogram[find_bucket (region, catalogue->vectors[region->axis][i])]++;
    }
  return TRUE;
}

static void
choose_bucket (Region *region, const guint32 *histogram)
{
  gsize points = 0;

  for (guint b = 0; b < region->buckets; b++)
    points += histogram[region->first_bucket + b];

  region->rank = points * (region->patches / 2) / region->patches;
  region->bucket = region->first_bucket;
  while (points > 0 && region->rank >= histogram[region->bucket])
    region->rank -= histogram[region->bucket++];
  region->count = histogram[region->bucket];
  region->gathered = 0;
}

/* Also makes room for the points of the chosen buckets. */
static gboolean
choose_buckets (Cutting *self, GError **error)
{
  gsize near = 0;

  memset (self->histograms, 0, (gsize) self->threads * BUCKETS * sizeof (guint32));
  if (!pass (self, tally_block, error))
    return FALSE;
  for (gsize thread = 1; thread < self->threads; thread++)
    for (gsize k = 0; k < BUCKETS; k++)
      self->histograms[k] += self->histograms[thread * BUCKETS + k];

  for (guint r = 0; r < self->n; r += self->regions[r].patches)
    {
      choose_bucket (&self->regions[r], self->histograms);
      self->regions[r].first = near;
      near += self->regions[r].count;
    }
  g_free (self->near);
  self->near = assay_new (double, near, _ ("the patches"), error);
  return self->near != NULL;
}

static gboolean
gather_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Cutting *self = data;
  const Catalogue *catalogue = self->catalogue;

  for (gsize i = block * BLOCK_ROWS; i < get_block_end (block, catalogue->n); i++)
    {
      Region *region = &self->regions[catalogue->patches[i]];
      const double coordinate = catalogue->vectors[region->axis][i];

      if (find_bucket (region, coordinate) == region->bucket)
        self->near[region->first + region->gathered++] = coordinate;
    }
  return TRUE;
}

static gboolean
place_cuts (gpointer data, gsize piece, guint thread, GError **error)
{
  const Cutting *self = data;

  for (gsize r = piece; r < self->n; r += self->threads)
    {
      Region *region = &self->regions[r];

      /* Equal coordinates can leave a region without randoms. Any cut will do there. */
      if (region->patches > 1 && region->count > 0)
        region->cut = assay_select (self->near + region->first, region->count, region->rank);
    }
  return TRUE;
}

static gboolean
follow_block (gpointer data, gsize block, guint thread, GError **error)
{
  const Cutting *self = data;
  const Catalogue *catalogue = self->catalogue;

  for (gsize i = block * BLOCK_ROWS; i < get_block_end (block, catalogue->n); i++)
    {
      const Region *region = &self->regions[catalogue->patches[i]];

      catalogue->patches[i] +=
          (catalogue->vectors[region->axis][i] >= region->cut) * (region->patches / 2);
    }
  return TRUE;
}

static gboolean
cut_level (Cutting *self, const Study *study, GError **error)
{
  self->catalogue = study->catalogues[SLOT_RANDOMS];
  if (!choose_axes (self, error) || !choose_buckets (self, error)
      || !pass (self, gather_block, error)
      || !assay_job_for_each (self->job, self->threads, 0, place_cuts, self, error))
    return FALSE;

  for (Slot slot = 0; slot < N_SLOTS; slot++)
    {
      self->catalogue = study->catalogues[slot];
      if (self->catalogue != NULL && !pass (self, follow_block, error))
        return FALSE;
    }

  for (guint r = 0, patches; r < self->n; r += patches)
    {
      patches = self->regions[r].patches;
      self->regions[r].patches = patches / 2;
      self->regions[r + patches / 2].patches = patches - patches / 2;
    }
  return TRUE;
}

gboolean
patches_cut (Study *study, GError **error)
{
  const guint n = study->params->patches, threads = assay_job_get_threads (study->job);

  if (n > study->catalogues[SLOT_RANDOMS]->n)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--patches is %u, but there are only %zu randoms to share among them."),
                       n, study->catalogues[SLOT_RANDOMS]->n);

  g_autofree Region *regions = g_new0 (Region, n);
  g_autofree Box *boxes = g_new (Box, (gsize) threads * n);
  g_autofree guint32 *histograms = g_new (guint32, (gsize) threads * BUCKETS);
  Cutting cutting = { study->job, n, threads, regions, NULL, boxes, histograms };
  gboolean done = TRUE;

  regions[0].patches = n;
  for (guint reach = 1; reach < n && done; reach *= 2)
    done = cut_level (&cutting, study, error);
  g_free (cutting.near);

  study->n_patches = n;
  study->patch_labels = g_new (double, n);
  for (guint patch = 0; patch < n; patch++)
    study->patch_labels[patch] = patch;
  return done;
}
