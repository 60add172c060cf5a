# It runs "meson install", and so needs all that is installed.
installed_targets = [assay_cli, format_modules, plugin_modules, catalogues]
if with_mpi
  installed_targets += assay_mpi
endif
if adwaita_dep.found()
  installed_targets += [assay_program, window_schemas, desktop_file]
endif

test('r', find_program('check-package'),
  args: [meson.project_build_root(), get_option('prefix') / get_option('libdir'), third_party_folder],
  depends: [installed_targets, third_party_plugin],
  env: test_env,
  suite: 'unsanitized',
  timeout: 900,
)
