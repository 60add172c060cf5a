mpi_dep = dependency('mpi', language: 'c', include_type: 'system', required: get_option('mpi'))
pnetcdf_dep = dependency('pnetcdf', include_type: 'system', required: get_option('mpi'))
with_mpi = mpi_dep.found() and pnetcdf_dep.found()
summary('MPI', with_mpi, bool_yn: true)
if not with_mpi
  subdir_done()
endif

team_lib = static_library('team',
  'calls.c',
  'exchanges.c',
  'team.c',
  'tickets.c',
  dependencies: [assay_dep, mpi_dep],
)

team_dep = declare_dependency(
  link_with: team_lib,
  include_directories: include_directories('..'),
  dependencies: [assay_dep, mpi_dep],
)

assay_mpi = executable('assay-mpi',
  'draft.c',
  'files.c',
  'main.c',
  'output.c',
  'parts.c',
  'sameness.c',
  'work.c',
  'write-netcdf.c',
  'write-streams.c',
  dependencies: [cli_dep, team_dep, pnetcdf_dep],
  install: true,
  install_rpath: program_rpath,
)
