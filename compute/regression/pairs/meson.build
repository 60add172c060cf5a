compute_sources += files('cpu.c', 'pairs.c', 'reference.c', 'sketch.c')

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-search.cu')
endif
