plugin_modules += shared_module('pca',
  'example.c',
  'figures.c',
  'plugin.c',
  'report.c',
  'study.c',
  dependencies: mining_dep,
  kwargs: plugin_settings,
)
