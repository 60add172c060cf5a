cli_lib = static_library('cli',
  'analyse.c',
  'bench.c',
  'help.c',
  'output.c',
  'program.c',
  'replay.c',
  'report.c',
  'save.c',
  'task.c',
  'verbs.c',
  'waiter.c',
  dependencies: model_dep,
)

cli_dep = declare_dependency(link_with: cli_lib, dependencies: model_dep)

assay_cli = executable('assay-cli',
  'main.c',
  dependencies: cli_dep,
  install: true,
  install_rpath: program_rpath,
)
