#include "base/simd.h"

#define TARGET

typedef float Floats __attribute__ ((vector_size (16), aligned (4)));
typedef int Ints __attribute__ ((vector_size (16), aligned (4)));
typedef double Doubles __attribute__ ((vector_size (16), aligned (8)));

#define choose(mask, a, b) (((mask) & (Ints) (a)) | (~(mask) & (Ints) (b)))
#define lesser(a, b) ((Floats) choose ((a) < (b), a, b))
#define greater(a, b) ((Floats) choose ((a) > (b), a, b))
#define later(a, b) choose ((a) > (b), a, b)
#define look_up(table, at)                                                                         \
  ((Floats){ (table)[(at)[0]], (table)[(at)[1]], (table)[(at)[2]], (table)[(at)[3]] })
#define to_mask(a) (((a)[0] & 1) | ((a)[1] & 2) | ((a)[2] & 4) | ((a)[3] & 8))
#define multiply_add(a, b, c) ((a) * (b) + (c))

#include "mining/cluster/cpu-loops.h"

const ClusterLoops cluster_loops_portable = CLUSTER_LOOPS;
