compute_sources += files(
  'balance.c',
  'bisect.c',
  'cluster.c',
  'cpu-block.c',
  'cpu-portable.c',
  'cpu-tasks.c',
  'cpu.c',
  'devices.c',
  'distinct.c',
  'draws.c',
  'estimate.c',
  'farthest.c',
  'filter.c',
  'iterate.c',
  'pass.c',
  'per-row.c',
  'reference.c',
  'refill.c',
  'seed.c',
  'solve.c',
  'sums.c',
)

if host_machine.cpu_family() == 'x86_64'
  compute_sources += files('cpu-avx2.c', 'cpu-avx512.c')
endif

# The host's side of the GPUs' passes calls no CUDA but the launchers.
compute_sources += files('gpu-plan.c', 'gpu.c')

if nvcc.found()
  compute_cuda_sources += files('gpu-assign.cu', 'gpu-fuzzy.cu', 'gpu-halves.cu', 'gpu-seed.cu')
else
  compute_sources += files('gpu-none.c')
endif
