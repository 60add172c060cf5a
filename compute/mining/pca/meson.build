compute_sources += files(
  'band.c',
  'cpu-kernels.c',
  'cpu.c',
  'eigen.c',
  'estimate.c',
  'loadings.c',
  'pca.c',
  'products.c',
  'reference.c',
  'triangle.c',
  'tridiagonal.c',
)

if nvcc.found()
  compute_sources += files('gpu.c')
  compute_cuda_sources += files('gpu-kernels.cu')
endif

subdir('lapack')
