test_support_dep = declare_dependency(
  link_with: static_library('test-support', 'backends.c', 'files.c', 'images.c', 'ranks.c', 'runs.c',
    dependencies: assay_dep),
  include_directories: include_directories('..'),
  dependencies: assay_dep,
)

test_tools_dep = declare_dependency(
  link_with: static_library('test-tools', 'tools.c', dependencies: gio_dep),
  include_directories: include_directories('..'),
)
