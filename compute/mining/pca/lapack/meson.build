lapack_module = shared_module('lapack', 'module.c',
  name_prefix: '',
  dependencies: dependency('lapack', include_type: 'system'),
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'assay',
)
