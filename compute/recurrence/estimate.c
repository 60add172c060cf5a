/* What plots should take, on one thread with AVX2 and on an H200. */
#include "recurrence/plot.h"
#include "recurrence/products.h"

AssayCost
recurrence_estimate (const RecurrenceEmbedding *embedding, double side, double plots,
                     gboolean cross, gboolean selects)
{
  const double components = recurrence_components (embedding);
  const double cells = plots * side * side * (cross ? 1 : 0.5);
  const double passes = selects ? 3 : 1;
  const double gpu_filter = recurrence_product_steps (embedding) > 0
                                ? 0.14e-12 + components * 0.011e-12
                                : 0.12e-12 + components * 0.08e-12;

  /* The host joins the edges of a large plot's tiles, but takes many small plots at once. */
  const double gpu_host =
      plots > 1 && side <= 4096 ? passes * (3e-6 + side * 5e-9) : (passes + 1) * side * 30e-9;

  /* Each pass measures every cell, and the last also reads the lines. */
  return (AssayCost){
    .cpu_seconds =
        cells * (passes * (components + 2) * 0.03e-9 + 0.4e-9) + plots * side * passes * 140e-9,
    .gpu_seconds = cells * (passes * gpu_filter + 0.34e-12) + passes * 0.13e-3 + plots * gpu_host,
  };
}
