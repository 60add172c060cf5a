compute_sources += files(
  'cpu.c',
  'peaks.c',
  'picture.c',
  'plan.c',
  'reference.c',
  'sweeps.c',
)

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-kernels.cu')
endif
