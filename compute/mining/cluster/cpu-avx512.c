#include <immintrin.h>

#include "base/simd.h"

#define TARGET ASSAY_AVX512

typedef float Floats __attribute__ ((vector_size (64), aligned (4)));
typedef int Ints __attribute__ ((vector_size (64), aligned (4)));
typedef double Doubles __attribute__ ((vector_size (64), aligned (8)));

#define lesser _mm512_min_ps
#define greater _mm512_max_ps
#define later(a, b) ((Ints) _mm512_max_epi32 ((__m512i) (a), (__m512i) (b)))
#define look_up(table, at) _mm512_i32gather_ps ((__m512i) (at), table, sizeof (float))
#define to_mask(a) _mm512_movepi32_mask ((__m512i) (a))
#define multiply_add _mm512_fmadd_ps

#include "mining/cluster/cpu-loops.h"

const ClusterLoops cluster_loops_avx512 = CLUSTER_LOOPS;
