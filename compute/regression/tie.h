/* The C and the CUDA code of every method share this header. */
#pragma once

/* Objectives this close, relatively, are equal. The smaller coefficients then win: the slopes in
 * order, then the intercept. */
#define REGRESSION_TIE 1e-10
