compute_sources += files(
  'answer.c',
  'buckets.c',
  'cost.c',
  'count.c',
  'cpu-portable.c',
  'cpu.c',
  'estimate.c',
  'grades.c',
  'reference.c',
  'sky.c',
  'split.c',
  'total.c',
  'tree.c',
  'walk.c',
  'wave.c',
)

if host_machine.cpu_family() == 'x86_64'
  compute_sources += files('cpu-avx2.c')
endif

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-pairs.cu', 'gpu-roughen.cu', 'gpu-triangles.cu')
endif
