/* The products on a GPU. */
#pragma once

#include "mining/pca/products.h"

/* Plans the device's memory. May narrow the products' tile, which changes no result. */
PcaGpu *pca_gpu_new (PcaProducts *products);
void pca_gpu_free (PcaGpu *self);

/* These give a round its GPU side, and return the units in a bundle. */
gsize pca_gpu_join_square (const PcaProducts *products, AssayRound *round);
gsize pca_gpu_join_projection (const PcaProducts *products, AssayRound *round);
