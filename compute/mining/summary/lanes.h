/* Four doubles at a time, in code that is compiled both portably and for AVX2. */
#pragma once

#include <glib.h>
#include <math.h>

#include "base/simd.h"
#include "engine/devices.h"

#define LANES 4
typedef double Doubles __attribute__ ((vector_size (8 * LANES), aligned (8), may_alias));
typedef gint64 Masks __attribute__ ((vector_size (8 * LANES)));
typedef gint32 Indices __attribute__ ((vector_size (4 * LANES), aligned (4), may_alias));

#define CHOOSE(mask, a, b) ((Doubles) (((mask) & (Masks) (a)) | (~(mask) & (Masks) (b))))
#define PRESENT(x) ((x) >= -INFINITY)
#define ALL(x) ((Doubles){ (x), (x), (x), (x) })

/* From index `i` of `n` values, with gaps beyond their end. Asks for what comes later. */
#define CELL_OR_GAP(values, i, n) ((i) < (n) ? (values)[i] : NAN)
#define LOAD(values, i, n)                                                                         \
  (G_LIKELY ((i) + LANES <= (n))                                                                   \
       ? (__builtin_prefetch ((values) + (i) + RUN), *(const Doubles *) ((values) + (i)))          \
       : (Doubles){ CELL_OR_GAP (values, i, n), CELL_OR_GAP (values, (i) + 1, n),                  \
                    CELL_OR_GAP (values, (i) + 2, n), NAN })

/* Defines `name` as a call of name##_body, in the version that suits the processor. The choice
 * takes time, so a body should do a whole stretch. */
#define DEFINE_FOR_EACH_SIMD(name, parameters, arguments)                                          \
  ASSAY_AVX2 static void name##_avx2 parameters { name##_body arguments; }                         \
  static void name parameters                                                                      \
  {                                                                                                \
    if (assay_devices_get_simd () >= ASSAY_SIMD_AVX2)                                              \
      name##_avx2 arguments;                                                                       \
    else                                                                                           \
      name##_body arguments;                                                                       \
  }

/* Values whose indices are worked out together, before they are counted one by one. */
#define RUN 512
