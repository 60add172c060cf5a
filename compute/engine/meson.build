compute_sources += files(
  'arguments.c',
  'background.c',
  'batch.c',
  'compare.c',
  'crew.c',
  'devices.c',
  'document.c',
  'figure.c',
  'job.c',
  'named-files.c',
  'option.c',
  'placement.c',
  'progress.c',
  'raster.c',
  'registry.c',
  'result.c',
  'run.c',
  'scheduler.c',
  'settings.c',
  'transfer.c',
  'worker.c',
  nvcc.found() ? 'gpu-cuda.c' : 'gpu-none.c',
)

compute_deps += [
  dependency('gmodule-no-export-2.0', include_type: 'system'),
  dependency('libcjson', include_type: 'system'),
]
