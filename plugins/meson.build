# Each folder appends its module here, for the tests to depend on.
plugin_modules = [lapack_module]

plugin_settings = {
  'name_prefix': '',
  'gnu_symbol_visibility': 'hidden',
  'install': true,
  'install_dir': get_option('libdir') / 'assay' / 'plugins',
  'install_rpath': '$ORIGIN/../..',
}

subdir('mining')

subdir('beat')
subdir('median-filter')
subdir('correlation')
subdir('pca')
subdir('cluster')
subdir('recurrence')
subdir('regression')
subdir('summary')
