plugin_modules += shared_module('median-filter',
  'example.c',
  'plugin.c',
  'report.c',
  'study.c',
  'trial.c',
  dependencies: assay_dep,
  kwargs: plugin_settings,
)
