test('regression-pairs',
  executable('test-regression-pairs', 'test-pairs.c', dependencies: test_support_dep),
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)
