compute_sources += files(
  'cpu-sort.c',
  'cpu-values.c',
  'cpu.c',
  'medians.c',
  'nearest.c',
  'reference.c',
  'search.c',
  'slopes.c',
)

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-pick.cu', 'gpu-sort.cu')
endif
