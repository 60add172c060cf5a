plugin_modules += shared_module('summary',
  'benchmark.c',
  'examples.c',
  'figures.c',
  'plugin.c',
  'study.c',
  dependencies: mining_dep,
  kwargs: plugin_settings,
)
