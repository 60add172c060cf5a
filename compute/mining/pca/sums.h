/* The order in which every product of PCA is summed, on any device. A chain is PCA_CHAIN fused
 * multiply-adds from 0, and chains are added one after another. A covariance does so for each slab,
 * and adds the slabs with compensation. */
#pragma once

#define PCA_CHAIN 128
#define PCA_SLAB 4096
