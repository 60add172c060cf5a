common_lib = static_library('common',
  'command.c',
  'export.c',
  'second-reading.c',
  dependencies: [assay_dep, figure_dep],
)

common_dep = declare_dependency(
  link_with: common_lib,
  include_directories: include_directories('..'),
  dependencies: [assay_dep, figure_dep],
)
