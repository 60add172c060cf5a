# Plugins as a third party writes them, with only the installed headers in sight.
outside = {
  'name_prefix': '',
  'include_directories': api_include,
  'link_with': libassay,
  'dependencies': math_dep,
  'gnu_symbol_visibility': 'hidden',
}

outside_plugins = [
  shared_module('stale', 'stale-plugin.c', name_prefix: '', dependencies: assay_dep),
  shared_module('autocorrelation', '../../examples/plugin/autocorrelation.c', kwargs: outside),
  shared_module('misdeclared', 'misdeclared-plugin.c', kwargs: outside),
  shared_module('probe', 'probe-plugin.c', kwargs: outside),
]
foreach flaw : ['later-version', 'missing-symbol', 'no-entry', 'no-version']
  outside_plugins += shared_module(flaw, 'flawed-plugin.c',
    c_args: '-D' + flaw.underscorify().to_upper(),
    kwargs: outside,
  )
endforeach

foreach name : ['adapter', 'loading']
  test('plugins-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: cli_program,
      dependencies: test_support_dep),
    depends: [assay_cli, plugin_modules, outside_plugins],
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

test('plugins-example', find_program('check-example'),
  args: meson.project_build_root(),
  depends: [installed_targets, outside_plugins],
  env: test_env,
  suite: 'unsanitized',
  timeout: 300,
)
