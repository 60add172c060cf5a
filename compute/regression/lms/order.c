/* A sample sort: the rows are dealt into buckets, which are sorted on their own. */
#include "regression/lms/order.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/random.h"
#include "regression/lms/sort.h"

#define ROWS_IN_BUCKET 1024
#define LEAST_BUCKETS 8
#define MOST_BUCKETS 512
#define SAMPLES_PER_BUCKET 4
#define SECONDS_PER_ROW 5e-8

typedef struct
{
  const double *x, *y;
  LmsPoint *points;
  gsize buckets;                /* A power of two. */
  LmsPoint least[MOST_BUCKETS]; /* Of each bucket. */
  gsize starts[MOST_BUCKETS + 1];
  guint16 *of_row;
  guint32 *places; /* For each block and bucket: its rows, and then where the next one goes. */
} Order;

/* Adding 0 makes −0 like 0, so that it does not matter which of two copies comes first. */
static inline LmsPoint
get_point (const Order *self, gsize row)
{
  return (LmsPoint){ self->x[row] + 0.0, self->y != NULL ? self->y[row] + 0.0 : 0 };
}

static void
choose_buckets (Order *self, gsize n)
{
  LmsPoint sample[MOST_BUCKETS * SAMPLES_PER_BUCKET];

  for (gsize i = 0; i < self->buckets * SAMPLES_PER_BUCKET; i++)
    sample[i] = get_point (self, assay_random (0, i) % n);
  lms_sort_points (sample, self->buckets * SAMPLES_PER_BUCKET);
  for (gsize bucket = 0; bucket < self->buckets; bucket++)
    self->least[bucket] = sample[bucket * SAMPLES_PER_BUCKET];
}

/* All rows go down one level of the search at a time, so that no step waits for the one before. */
static void
find_buckets (gpointer data, gsize first, gsize end, double *unused)
{
  const Order *self = data;
  guint32 *counts = self->places + first / REGRESSION_BLOCK * self->buckets;

  for (gsize half = self->buckets / 2; half > 0; half /= 2)
    for (gsize row = first; row < end; row++)
      {
        const LmsPoint *least = &self->least[self->of_row[row] + half];
        int above = self->x[row] >= least->x;

        if (G_UNLIKELY (self->y != NULL && self->x[row] == least->x))
          above = self->y[row] >= least->y;
        self->of_row[row] += above * half;
      }
  for (gsize row = first; row < end; row++)
    counts[self->of_row[row]]++;
}

static void
find_places (Order *self, gsize blocks)
{
  guint32 next[MOST_BUCKETS] = { 0 };

  for (guint32 *places = self->places; blocks > 0; blocks--, places += self->buckets)
    for (gsize bucket = 0; bucket < self->buckets; bucket++)
      {
        const guint32 rows = places[bucket];

        places[bucket] = next[bucket];
        next[bucket] += rows;
      }
  for (gsize bucket = 0; bucket < self->buckets; bucket++)
    self->starts[bucket + 1] = self->starts[bucket] + next[bucket];
}

static void
deal_rows (gpointer data, gsize first, gsize end, double *unused)
{
  const Order *self = data;
  guint32 *places = self->places + first / REGRESSION_BLOCK * self->buckets;

  for (gsize row = first; row < end; row++)
    self->points[self->starts[self->of_row[row]] + places[self->of_row[row]]++] =
        get_point (self, row);
}

static double
estimate (gconstpointer data, gsize bucket)
{
  const Order *self = data;

  return SECONDS_PER_ROW * (double) self->starts[self->buckets] / (double) self->buckets;
}

static gboolean
sort_bucket (gpointer data, gsize bucket, const RegressionTeam *team, GError **error)
{
  const Order *self = data;

  lms_sort_points (self->points + self->starts[bucket],
                   self->starts[bucket + 1] - self->starts[bucket]);
  return TRUE;
}

static gboolean
sort_in_buckets (Order *self, gsize n, const RegressionTeam *team, GError **error)
{
  const gsize blocks = regression_count_blocks (n);
  g_autofree guint16 *of_row = self->of_row = assay_new (guint16, n, _ ("the fit"), error);
  g_autofree guint32 *places = self->places =
      of_row != NULL ? assay_new (guint32, (blocks * self->buckets), _ ("the fit"), error) : NULL;

  choose_buckets (self, n);
  if (places == NULL
      || !regression_team_pass (team, &(RegressionPass){ n, find_buckets, self }, NULL, error))
    return FALSE;
  find_places (self, blocks);
  return regression_team_pass (team, &(RegressionPass){ n, deal_rows, self }, NULL, error)
         && regression_team_share (
             team, &(RegressionTasks){ self->buckets, estimate, sort_bucket, self }, error);
}

LmsPoint *
lms_order_points (const double *x, const double *y, gsize n, const RegressionTeam *team,
                  GError **error)
{
  g_autofree LmsPoint *points = assay_alloc_uncleared (n, sizeof *points, _ ("the fit"), error);
  Order self = { x, y, points, 1 };

  if (points == NULL)
    return NULL;
  while (self.buckets < MOST_BUCKETS && self.buckets * ROWS_IN_BUCKET < n)
    self.buckets *= 2;
  if (self.buckets >= LEAST_BUCKETS)
    return sort_in_buckets (&self, n, team, error) ? g_steal_pointer (&points) : NULL;

  for (gsize row = 0; row < n; row++)
    points[row] = get_point (&self, row);
  lms_sort_points (points, n);
  return g_steal_pointer (&points);
}
