/* What a fit should take. The rates are from the benchmark, on an H200 and on one thread of two
 * processors with AVX-512. */
#include <math.h>

#include "mining/cluster/problem.h"

typedef struct
{
  double n, d;
  double k;             /* Of a usual run. */
  double runs;          /* That go through the rows together. */
  double fits;          /* One after another, */
  double tables;        /* which between them hold the table so many times. */
  double passes, steps; /* Of a run's iterations, and of its seeding. */
  gboolean fuzzy, powers;
} Load;

static Load
get_load (gsize n, gsize d, const ClusterRequest *request)
{
  const gboolean drawn = request->start == CLUSTER_START_PLUS_PLUS;
  const gboolean splits = request->method == CLUSTER_BISECTING;
  const gboolean fuzzy = request->method == CLUSTER_FUZZY;
  const double first = (double) request->k_first, last = (double) request->k_last;
  const double k = splits ? 2 : (first + last) / 2;

  /* With a tolerance, k-means settles sooner in few columns. */
  const double settled = fuzzy || request->tolerance == 0 ? INFINITY : 18 + (double) d;

  return (Load){
    .n = (double) n,
    .d = (double) d,
    .k = k,
    .runs = (drawn ? (double) request->restarts : 1) * (splits ? 1 : last - first + 1),
    .fits = splits ? MAX (last - 1, 1) : 1,
    .tables = splits ? MAX (log2 (last), 1) : 1,
    .passes = MIN (cluster_expect_passes (request), settled),
    .steps = drawn ? k : 0,
    .fuzzy = fuzzy,
    .powers = fuzzy && request->fuzziness != 2,
  };
}

static double
estimate_cpu (const Load *self)
{
  const double width = self->d + 5, centres = self->k * self->d;
  const double centre = width * (self->fuzzy ? 2.1e-10 : 1.4e-11) + self->powers * 5e-9;
  const double row =
      self->passes * (width * 4e-10 + self->k * centre) + self->steps * width * 9e-10;

  return self->n * self->tables * (width * 3e-9 + self->runs * row)
         + self->fits * self->runs * (self->passes * (1e-6 + centres * 2e-8) + centres * 1e-7);
}

static double
estimate_gpu (const Load *self)
{
  const double centre =
      self->fuzzy ? (self->d + 5) * (self->powers ? 1.3e-12 : 9e-13) : 6e-13 + self->d * 2.2e-14;
  const double reading = 4e-11 + self->d * 1e-12, trips = self->passes + 2 * self->steps;
  const double row = trips * reading + self->passes * self->k * centre;

  /* On the host: the rows' statistics and upload, the results, and each pass's centres. */
  const double moving = self->d * 3e-10 + 1.2e-9 + self->fuzzy * self->k * 3.5e-10;
  const double fit = 7e-4 + trips * (3e-5 + self->d * 3.5e-7 + self->runs * 3e-6)
                     + self->runs * self->k * self->d * (self->passes * 4e-9 + 5e-8);

  return self->n * self->tables * (moving + self->runs * row) + self->fits * fit;
}

AssayCost
cluster_estimate (gsize n, gsize d, const ClusterRequest *request)
{
  const Load load = get_load (n, d, request);

  return (AssayCost){ estimate_cpu (&load), estimate_gpu (&load) };
}
