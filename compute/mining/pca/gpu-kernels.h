/* A matrix product on the GPU, summed in the order of sums.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C"
{
#endif

  /* Centred lines in device memory, with no gaps between them; see operand.h. */
  typedef struct
  {
    const double *cells;
    size_t width;
    bool across;
  } PcaDeviceOperand;

  typedef struct
  {
    PcaDeviceOperand a, b;
    size_t depth;

    /* C[i][j] is at i * stride + j. If `in_units`, C is instead the lower triangle of a square,
     * laid out as the partial results of products.h with tiles of `stride`. */
    double *sums;
    size_t stride;
    bool in_units;

    size_t cleared_bytes; /* Of `sums`, before the product is added to them. */
  } PcaDeviceProduct;

  /* Gives a cudaError_t. */
  int pca_launch_product (const PcaDeviceProduct *product, void *stream);

#ifdef __cplusplus
}
#endif
