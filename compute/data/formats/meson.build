compute_sources += files('formats.c', 'gzip.c', 'json.c', 'npy-header.c', 'npy.c', 'text.c')
compute_deps += [
  dependency('zlib', include_type: 'system'),
  dependency('libcjson', include_type: 'system'),
  cc.find_library('dl'),
]
