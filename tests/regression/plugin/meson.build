test('regression-plugin',
  executable('test-regression-plugin', 'test-plugin.c', dependencies: test_support_dep),
  depends: plugin_modules,
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)
