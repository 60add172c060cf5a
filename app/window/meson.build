# Everything but main(), so that the tests can drive the real window.
window_lib = static_library('assay-window',
  'application.c',
  'batch-window.c',
  'command-line.c',
  'help-window.c',
  'model/document-runs.c',
  'model/document-sources.c',
  'model/document.c',
  'model/export-job.c',
  'model/opener.c',
  'model/order.c',
  'model/runner.c',
  'model/source.c',
  'offers.c',
  'pages.c',
  'reading-window.c',
  'run-bar.c',
  'sidebar.c',
  'source-list.c',
  'welcome.c',
  'window-actions.c',
  'window-files.c',
  'window.c',
  dependencies: [common_dep, widgets_dep],
)

window_dep = declare_dependency(
  link_with: window_lib,
  include_directories: include_directories('.'),
  dependencies: [common_dep, widgets_dep],
)

assay_program = executable('assay', 'main.c',
  dependencies: window_dep,
  install: true,
  install_rpath: program_rpath,
)
