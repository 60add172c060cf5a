launch = find_program('launch')

test_team = executable('test-team', 'test-team.c', dependencies: team_dep)
foreach name, variables : {
  'team': [],
  'team-in-small-calls': ['ASSAY_TINY_PIECES=1'],
  'team-without-windows': ['OMPI_MCA_osc=^sm,rdma,pt2pt,ucx'],
}
  test('mpi-' + name, launch,
    args: ['3', 'env', variables, test_team],
    env: leaky_env,
    suite: 'mpi',
    timeout: 120,
  )
endforeach

echo_plugin = shared_module('echo', 'echo-plugin.c', name_prefix: '', dependencies: assay_dep)

programs_dep = declare_dependency(
  link_with: static_library('programs', 'programs.c',
    dependencies: [test_support_dep, data_support_dep, dependency('netcdf', include_type: 'system')]),
  dependencies: [test_support_dep, data_support_dep, dependency('netcdf', include_type: 'system')],
)

foreach name : ['failures', 'results']
  test('mpi-' + name, find_program('env'),
    args: [
      'LAUNCH=' + launch.full_path(),
      'ASSAY_CLI=' + assay_cli.full_path(),
      'ASSAY_MPI=' + assay_mpi.full_path(),
      'ASSAY_PLUGIN_PATH=' + meson.current_build_dir(),
      executable('test-mpi-' + name, 'test-@0@.c'.format(name), dependencies: programs_dep),
    ],
    depends: [assay_cli, assay_mpi, echo_plugin, format_modules, plugin_modules],
    env: leaky_env,
    protocol: 'tap',
    suite: 'mpi',
    timeout: 600,
  )
endforeach
