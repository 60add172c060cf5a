compute_sources += files('cloud.c', 'cpu.c', 'lms.c', 'reference.c', 'search.c', 'sort.cpp')

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-boxes.cu')
endif
