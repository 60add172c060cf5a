compute_sources += files(
  'cloud.c',
  'cpu-lists.c',
  'cpu.c',
  'frontier.c',
  'lms.c',
  'order.c',
  'reference.c',
  'search.c',
  'settle.c',
  'sketch.c',
  'sort.cpp',
)

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-boxes.cu')
endif
