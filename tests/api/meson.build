third_party_plugin = shared_module('third-party', 'third-party-plugin.c',
  name_prefix: '',
  dependencies: assay_dep,
)
third_party_folder = meson.current_build_dir()

test('api', find_program('env'),
  args: [
    'ASSAY_PLUGIN_PATH=' + third_party_folder,
    executable('test-api', 'test-api.c', include_directories: api_include, dependencies: assay_dep),
  ],
  depends: [plugin_modules, third_party_plugin],
  env: test_env,
  protocol: 'tap',
)
