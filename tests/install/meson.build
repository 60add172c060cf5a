test('install', find_program('check-install'),
  # One of the modules is LAPACK, and the others are analyses.
  args: [meson.project_build_root(), third_party_folder, (plugin_modules.length() - 1).to_string()],
  depends: [installed_targets, third_party_plugin, german_locale],
  env: test_env,
  suite: 'unsanitized',
  timeout: 300,
)
