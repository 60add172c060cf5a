# Everything but main(), so that the tests can drive the real window.
window_lib = static_library('assay-window',
  'application.c',
  'batch-window.c',
  'command-line.c',
  'definition-list.c',
  'devices/actions.c',
  'export/exporting.c',
  'help-window.c',
  'offers.c',
  'pages.c',
  'project/actions.c',
  'run-bar.c',
  'runs/actions.c',
  'selection/actions.c',
  'shaping-bar.c',
  'shaping-words.c',
  'sidebar.c',
  'sources/opening.c',
  'sources/reading-window.c',
  'sources/source-list.c',
  'sources/welcome.c',
  'window-actions.c',
  'window.c',
  dependencies: [model_dep, widgets_dep],
)

window_dep = declare_dependency(
  link_with: window_lib,
  include_directories: include_directories('.'),
  dependencies: [model_dep, widgets_dep],
)

assay_program = executable('assay', 'main.c',
  dependencies: window_dep,
  install: true,
  install_rpath: program_rpath,
)
