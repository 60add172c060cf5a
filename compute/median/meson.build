compute_sources += files(
  'cpu-narrow-portable.c',
  'cpu-wide-portable.c',
  'cpu.c',
  'filter.c',
  'noise.c',
  'reference.c',
  'scores.c',
  'sweep.c',
)

if host_machine.cpu_family() == 'x86_64'
  compute_sources += files('cpu-narrow-avx2.c', 'cpu-wide-avx2.c')
endif

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-marginal.cu', 'gpu-pass.cu', 'gpu-registers.cu', 'gpu-tables.cu')
endif
