compute_sources += files('error.c', 'format.c', 'format-exact.cpp', 'json.c', 'memory.c',
  'paths.c', 'select.cpp')
