compute_sources += files(
  'count.c',
  'cpu-classify.c',
  'cpu-lines.c',
  'cpu.c',
  'delay.c',
  'dimension.c',
  'distances.c',
  'estimate.c',
  'join.c',
  'levels.c',
  'measures.c',
  'neighbours.c',
  'picture.c',
  'reference.c',
  'select.c',
  'series.c',
  'space.c',
  'tiling.c',
)

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-cells.cu', 'gpu-lines.cu', 'gpu-products.cu')
endif
