test('cli',
  executable('test-cli', 'test-cli.c', dependencies: test_support_dep),
  depends: [assay_cli, format_modules, plugin_modules, stale_plugin],
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)
