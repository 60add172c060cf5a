compute_sources += files('error.c', 'format.c', 'format-exact.cpp', 'memory.c', 'paths.c',
  'select.cpp')
