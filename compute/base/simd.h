/* For code that is compiled twice: portably, and for the processors of ASSAY_SIMD_AVX2. */
#pragma once

#ifdef __x86_64__
#define ASSAY_AVX2 __attribute__ ((target ("avx2,fma,bmi,bmi2,popcnt")))
#define ASSAY_AVX512 __attribute__ ((target ("avx512f,avx512dq,avx512vl,fma,bmi,bmi2,popcnt")))
#else
#define ASSAY_AVX2
#endif

/* For a body that is compiled once more inside each ASSAY_AVX2 caller. */
#define ASSAY_BODY static inline __attribute__ ((always_inline))
