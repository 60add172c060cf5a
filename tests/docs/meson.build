manual_programs = with_mpi ? [assay_cli, assay_mpi] : [assay_cli]

test('manual', find_program('check-manual'),
  args: [meson.project_source_root(), manual_programs],
  depends: [format_modules, plugin_modules],
  env: test_env,
  protocol: 'tap',
  suite: 'unsanitized',
  timeout: 300,
)
