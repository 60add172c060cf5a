compute_sources += files(
  'bisect.c',
  'cluster.c',
  'cpu-block.c',
  'cpu-portable.c',
  'cpu-tasks.c',
  'cpu.c',
  'distinct.c',
  'draws.c',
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
  compute_sources += files('cpu-avx2.c')
endif

# The plan is plain arithmetic, and is tested without a GPU too.
compute_sources += files('gpu-plan.c')

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-assign.cu', 'gpu-fuzzy.cu', 'gpu-seed.cu')
endif
