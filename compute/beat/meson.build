compute_sources += files(
  'cpu-portable.c',
  'cpu.c',
  'peaks.c',
  'picture.c',
  'plan.c',
  'reference.c',
  'sweeps.c',
)

if host_machine.cpu_family() == 'x86_64'
  compute_sources += files('cpu-avx2.c')
endif

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-exact.cu', 'gpu-probes.cu', 'gpu-search.cu')
endif
