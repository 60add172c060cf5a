/* The inner loops of cpu.c. Each sum is one lane, so its order is that of sums.h whatever the
 * vector width. */
#pragma once

#include "mining/pca/cpu.h"

/* So many vectors are projected on with no packing. */
#define PCA_FEW 4

typedef struct
{
  const double *cells[PCA_STRIP];
  double centres[PCA_STRIP];
} PcaLines;

/* Cells that will soon be wanted: a chain asks for `pace` of them with each of its terms. */
typedef struct
{
  const double *cells;
  gsize pace;
} PcaAhead;

/* Up to a strip of lines, with the weight of each in a few sums. */
typedef struct
{
  PcaLines lines;
  const double *ahead[PCA_STRIP]; /* The lines that come next. */
  double weights[PCA_STRIP][PCA_FEW];
  gsize depth, n_sums;
} PcaBlend;

typedef struct
{
  /* Fills a strip from PCA_STRIP lines. */
  void (*interleave) (const double *const *lines, const double *centres, gsize depth,
                      double *strip);

  /* Deals as many lines out to all the strips. */
  void (*deal) (const PcaLines *lines, gsize width, double *cells, gsize strip_size);

  /* Adds one chain of `height` lanes of a strip times a strip to `sums`. */
  void (*add_chain) (const double *a, const double *b, gsize depth, double *sums, gsize stride,
                     PcaAhead ahead);
  gsize height;

  /* Carries on `width` chains of each sum, a multiple of PCA_STRIP. May be NULL. */
  void (*blend) (const PcaBlend *blend, gsize width, double *chains, gsize stride);
} PcaKernels;

/* The best for this processor. */
PcaKernels pca_kernels_choose (void);
