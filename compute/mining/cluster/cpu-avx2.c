#include <immintrin.h>

#include "base/simd.h"

#define TARGET ASSAY_AVX2

typedef float Floats __attribute__ ((vector_size (32), aligned (4)));
typedef int Ints __attribute__ ((vector_size (32), aligned (4)));
typedef double Doubles __attribute__ ((vector_size (32), aligned (8)));

#define lesser _mm256_min_ps
#define greater _mm256_max_ps
#define later(a, b) ((Ints) _mm256_max_epi32 ((__m256i) (a), (__m256i) (b)))
#define look_up(table, at) _mm256_i32gather_ps (table, (__m256i) (at), sizeof (float))
#define to_mask(a) _mm256_movemask_ps ((__m256) (a))
#define multiply_add _mm256_fmadd_ps

#include "mining/cluster/cpu-loops.h"

const ClusterLoops cluster_loops_avx2 = CLUSTER_LOOPS;
