test('r', find_program('check-package'),
  args: [meson.project_build_root(), get_option('libdir'), third_party_folder],
  depends: [installed_targets, third_party_plugin],
  env: test_env,
  suite: 'unsanitized',
  timeout: 900,
)
