compute_sources += files(
  'exact-bound.c',
  'exact-cpu.c',
  'exact-reference.c',
  'exact.c',
  'fast-cpu.c',
  'fast-reference.c',
  'fast-rows.c',
  'fast.c',
  'lts.c',
  'ties.c',
)

if nvcc.found()
  compute_sources += files('exact-gpu.c', 'fast-gpu.c')
  compute_cuda_sources += files('gpu-steps.cu', 'gpu-sweep.cu')
endif
