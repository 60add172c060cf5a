/* What components should take. */
#include "engine/devices.h"
#include "mining/pca/pca.h"

/* Rough rates, for the choice of a device. */
#define AVX512_MULTIPLY_ADDS 2.5e10
#define CPU_MULTIPLY_ADDS 1.5e10
#define CPU_CELLS 8e8
#define GPU_MULTIPLY_ADDS 1e12
#define GPU_CELLS 3.6e9 /* What the host's memory and the bus can give it. */
#define GPU_LEAST_SECONDS 3.5e-4

double
pca_estimate_products (gsize n, gsize d, gsize k)
{
  return (double) n * (double) d * ((double) (MIN (n, d) + 1) / 2 + (double) k * (d > n ? 2 : 1));
}

AssayCost
pca_estimate (gsize n, gsize d, gsize k, gboolean fits)
{
  const double cells = (double) n * (double) (d + 2 * k); /* Scores go to fresh memory. */
  const double rate = assay_devices_has_avx512 () ? AVX512_MULTIPLY_ADDS : CPU_MULTIPLY_ADDS;
  const double work = fits ? pca_estimate_products (n, d, k) : (double) n * (double) (d * k);

  return (AssayCost){ work / rate + cells / CPU_CELLS,
                      work / GPU_MULTIPLY_ADDS + cells / GPU_CELLS + GPU_LEAST_SECONDS };
}
